import { against, find, type Round } from '../compare/report.js';
import { type Figure, type Result, summarise, type Target } from '../figures.js';

const FIRST_TOKEN = 'first-token: median';
const ADDED = 'first-token: added at the median';

/** With no rival, the bound is on Hookline's own figure. */
const TARGETS: [figure: string, target: Target, rival?: string][] = [
  ['plain: requests', { atLeast: 5 }, 'litellm'],
  ['streamed: requests', { atLeast: 5 }, 'litellm'],
  ['plain: requests', { atLeast: 1 }, 'portkey'],
  ['streamed: requests', { atLeast: 1 }, 'portkey'],
  [ADDED, { atMost: 5 }],
  ['growing: cost against one turn', { atMost: 3 }],
  ['unseen: cost against one turn', { atMost: 3 }],
  ['open-streams: peak memory', { atMost: 400 }],
];

/** A proxy's figures in a round, with the time that it adds to the model's in that round. */
function figuresOf(round: Round, contestant: string): Figure[] | undefined {
  const [own, direct] = [find(round, contestant, FIRST_TOKEN), find(round, 'direct', FIRST_TOKEN)];
  if (!own || !direct || own === direct) return round[contestant];
  return [...round[contestant]!, { name: ADDED, unit: 'ms', value: own.value - direct.value }];
}

/** Each figure's median over the rounds that have it. */
export function resultsOf(rounds: Round[], contestant: string): Result[] {
  const all = rounds.flatMap((round) => figuresOf(round, contestant) ?? []);
  const names = new Set(all.map(({ name }) => name));
  return [...names].flatMap((name) => summarise(all.filter((each) => each.name === name).map((each) => [each])));
}

/** The targets for which all that they need was measured. */
export function judge(rounds: Round[]): Result[] {
  const own = resultsOf(rounds, 'hookline');
  return TARGETS.flatMap(([name, target, rival]) => {
    if (!rival) return summarise([own.filter((each) => each.name === name).map((each) => ({ ...each, target }))]);
    const result = against(rounds, 'hookline', name, rival, target);
    return result ? [{ ...result, name: `${name}, against ${rival}` }] : [];
  });
}
