import { changedPaths, type HookEvent, Json, type Verdict } from '#contracts';
import type { BacktestDto, BacktestExampleDto, BacktestExamplesDto } from './backtests.dto.js';

const EXAMPLES_OF_EACH = 5;
const MAX_QUOTED = 2000;
const QUOTED_BEFORE_CHANGE = 200;
const MAX_PATHS = 20;
const PARTS = ['data', 'metadata', 'reply'] as const;

/** What a hook would have done with one stored event that its filter matched, or failed on. */
export interface SimulatedEvent {
  before: HookEvent;
  after: HookEvent;
  verdict: Verdict | null;
  reason: string | null;
  error: string | null;
  delivered: boolean;
}

export function emptyReport(warnings: string[]): BacktestDto {
  return {
    scanned: 0,
    matched: 0,
    verdicts: { allow: 0, mute: 0, ask: 0, block: 0 },
    changed: 0,
    failed: 0,
    different: 0,
    delivered: 0,
    examples: { allow: [], mute: [], ask: [], block: [], changed: [], failed: [], different: [], delivered: [] },
    warnings,
    nextCursor: null,
  };
}

export function addToReport(report: BacktestDto, simulated: SimulatedEvent): void {
  const { before, after, verdict, error, delivered } = simulated;
  const changed = PARTS.some((part) => before[part]?.text !== after[part]?.text);
  const found = {
    changed,
    failed: error !== null,
    different: verdict !== null && verdict !== before.verdict,
    delivered,
  };
  let example: BacktestExampleDto | undefined;
  const show = (group: keyof BacktestExamplesDto): void => {
    const examples = report.examples[group];
    if (examples.length < EXAMPLES_OF_EACH) examples.push((example ??= toExample(simulated, changed)));
  };
  if (verdict) {
    report.verdicts[verdict]++;
    show(verdict);
  }
  for (const group of ['changed', 'failed', 'different', 'delivered'] as const) {
    if (!found[group]) continue;
    report[group]++;
    show(group);
  }
}

function toExample({ before, after, verdict, reason, error }: SimulatedEvent, changed: boolean): BacktestExampleDto {
  const paths = PARTS.flatMap((part) => changedPaths(before[part] ?? Json.NULL, after[part] ?? Json.NULL, part));
  return {
    eventId: before.id,
    type: before.type,
    storedVerdict: before.verdict as Verdict,
    verdict,
    reason: reason && excerpt(reason, 0),
    error: error && excerpt(error, 0),
    paths: paths.slice(0, MAX_PATHS),
    before: quote(before, after),
    after: changed ? quote(after, before) : null,
  };
}

/** A long part is quoted from just before it first differs from the other event's. */
function quote(event: HookEvent, other: HookEvent): Json {
  const parts = PARTS.map((name) => {
    const part = event[name] ?? Json.NULL;
    if (part.text.length <= MAX_QUOTED) return [name, part];
    const from = firstDifference(part.text, other[name]?.text ?? '') - QUOTED_BEFORE_CHANGE;
    return [name, excerpt(part.text, Math.max(0, from))];
  });
  return Json.of(Object.fromEntries(parts));
}

function firstDifference(text: string, other: string): number {
  if (text === other) return 0;
  let at = 0;
  while (text[at] === other[at]) at++;
  return at;
}

function excerpt(text: string, from: number): string {
  const to = from + MAX_QUOTED;
  return `${from > 0 ? '…' : ''}${text.slice(from, to).toWellFormed()}${to < text.length ? '…' : ''}`;
}
