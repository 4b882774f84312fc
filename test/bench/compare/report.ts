import { columns, type Figure, type Result, rounded, summarise, type Target } from '../figures.js';
import { median } from '../measures.js';

/** Each contestant's figures in one round. One that failed in it is absent. */
export type Round = Record<string, Figure[]>;

const BASELINE = 'textbook';
const BEST_PEER = 'the best peer';

const TARGETS: [contestant: string, figure: string, against: string, target: Target][] = [
  ['hookline', 'single: deliveries', BEST_PEER, { atLeast: 3 }],
  ['hookline', 'fanout: deliveries', BEST_PEER, { atLeast: 3 }],
  ['hookline', 'customers: deliveries', BEST_PEER, { atLeast: 2 }],
  ['hookline', 'single: deliveries', BASELINE, { atLeast: 4 }],
  ['hookline', 'fanout: deliveries', BASELINE, { atLeast: 5 }],
  ['split', 'single: deliveries', BASELINE, { atLeast: 4 }],
  ['split', 'fanout: deliveries', BASELINE, { atLeast: 4.5 }],
  ['hookline', 'latency: arrival, median', BASELINE, { atMost: 0.8 }],
  ['hookline', 'latency: arrival, p99', BASELINE, { atMost: 1.25 }],
  ['split', 'latency: arrival, median', BASELINE, { atMost: 1.5 }],
  ['split', 'latency: arrival, p99', BASELINE, { atMost: 2 }],
  ['hookline', 'blocking: answer, median', BASELINE, { atMost: 1.1 }],
  ['hookline', 'blocking: answer, p99', BASELINE, { atMost: 1.25 }],
];

export const find = (round: Round, contestant: string, name: string) =>
  round[contestant]?.find((each) => each.name === name);

/** Over the rounds in which both have the figure. */
export function against(rounds: Round[], contestant: string, name: string, other: string, target?: Target) {
  const pairs = rounds.flatMap((round) => {
    const [own, theirs] = [find(round, contestant, name), find(round, other, name)];
    return own && theirs?.value ? [[{ ...own, baseline: theirs.value, target }]] : [];
  });
  return pairs.length > 0 ? summarise(pairs)[0] : undefined;
}

/** A contestant's medians, with its ratios to the textbook design where that has the same figure. */
export function resultsOf(rounds: Round[], contestant: string): Result[] {
  const own = rounds.map((round) => round[contestant]).filter((figures) => figures !== undefined);
  if (own.length === 0) return [];
  if (contestant === BASELINE) return summarise(own);
  return summarise(own).map((result) => against(rounds, contestant, result.name, BASELINE) ?? result);
}

/** The targets for which both sides were measured. The best peer is the one with the highest median. */
export function judge(rounds: Round[], peers: string[]): Result[] {
  return TARGETS.flatMap(([contestant, name, rival, target]) => {
    const medianOf = (peer: string) => {
      const values = rounds.flatMap((round) => find(round, peer, name)?.value ?? []);
      return values.length > 0 ? median(values) : 0;
    };
    const other = rival === BEST_PEER ? peers.toSorted((a, b) => medianOf(b) - medianOf(a))[0] : rival;
    const result = other && against(rounds, contestant, name, other, target);
    return result ? [{ ...result, name: `${contestant} against ${other}, ${name}` }] : [];
  });
}

/** A row for each figure, and a column for each contestant. */
export function sideBySide(results: Record<string, Result[]>): string {
  const lists = Object.values(results);
  const all = lists.toSorted((a, b) => b.length - a.length).flat();
  const units = new Map(all.map(({ name, unit }) => [name, unit]));
  const group = (name: string) => all.findIndex((each) => each.name.split(':')[0] === name.split(':')[0]);
  const cell = (result?: Result) =>
    result ? rounded(result.value) + (result.ratio === undefined ? '' : ` (${result.ratio.toFixed(2)}×)`) : '';
  const rows = [...units]
    .toSorted(([a], [b]) => group(a) - group(b))
    .map(([name, unit]) => [name, unit, ...lists.map((list) => cell(list.find((each) => each.name === name)))]);
  return columns([['', '', ...Object.keys(results)], ...rows]);
}
