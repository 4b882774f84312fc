import type { FeedEntry, Plan } from '#agent';
import { Json } from '#contracts';
import type { RecordMask } from '../../tenancy/index.js';
import type { NumberedEntry } from './run-watch.store.js';
import type { RunDto } from './runs.dto.js';

/**
 * Applies `recordOnly` masks to a run. A plan that waits for confirmation stays unmasked for a reader who `mayApprove`,
 * since they must see what they confirm.
 */
export async function maskRun(run: RunDto, mask: RecordMask, mayApprove: boolean): Promise<RunDto> {
  const awaitsConfirming = run.status === 'waiting' && run.approvalId === null;
  const toolCalls: RunDto['toolCalls'] = [];
  for (const call of run.toolCalls)
    toolCalls.push({ ...call, input: await mask.json(call.input), output: await mask.text(call.output) });
  return {
    ...run,
    response: await mask.text(run.response),
    error: await mask.text(run.error),
    toolCalls,
    plan: run.plan && !(mayApprove && awaitsConfirming) ? await maskPlan(run.plan as Plan, mask) : run.plan,
  };
}

/** Masks a run's feed. Give it the feed from the start, since a match can span several pieces of streamed text. */
export class FeedMasker {
  private pending?: NumberedEntry & { entry: { text: string } };

  constructor(private readonly mask: RecordMask) {}

  /**
   * A text is held back until it is whole, and then has the number of its last piece. The last text of a run that did
   * not succeed is never given, since it may end in the middle of a match.
   */
  async push(entries: NumberedEntry[], hasSucceeded: boolean): Promise<NumberedEntry[]> {
    const whole: NumberedEntry[] = [];
    for (const { number, entry } of entries) {
      // Another worker has taken over. Only what comes next shows whether the text was finished.
      if (this.pending && entry.type === 'status' && entry.status === 'running') continue;
      const before = this.pending?.entry.type === entry.type ? this.pending.entry.text : undefined;
      // Text that a reset discards is dropped, since it may end in the middle of a match.
      if (this.pending && before === undefined && entry.type !== 'reset') whole.push(this.pending);
      this.pending = 'text' in entry ? { number, entry: { ...entry, text: (before ?? '') + entry.text } } : undefined;
      if (!this.pending) whole.push({ number, entry });
    }
    if (hasSucceeded && this.pending) whole.push(this.pending);
    const masked: NumberedEntry[] = [];
    for (const { number, entry } of whole) masked.push({ number, entry: await maskEntry(entry, this.mask) });
    return masked;
  }
}

async function maskEntry(entry: FeedEntry, mask: RecordMask): Promise<FeedEntry> {
  const maskInput = async (input: string): Promise<string> => (await mask.json(Json.trusted(input))).text;
  switch (entry.type) {
    case 'text':
    case 'thinking':
      return { ...entry, text: await mask.text(entry.text) };
    case 'reset':
      return { ...entry, reason: await mask.text(entry.reason) };
    case 'tool_start':
      return { ...entry, input: await maskInput(entry.input) };
    case 'tool_end':
      return { ...entry, input: await maskInput(entry.input), output: await mask.text(entry.output) };
    case 'plan':
      return { ...entry, plan: await maskPlan(entry.plan, mask) };
    case 'status':
      return entry;
  }
}

function maskPlan(plan: Plan, mask: RecordMask): Promise<Plan> {
  return redactPlan(plan, async (texts) => {
    const masked: string[] = [];
    for (const text of texts) masked.push(await mask.text(text));
    return masked;
  });
}

/** Passes the plan's goal, titles and descriptions through `redact`, in one call. */
export async function redactPlan({ goal, steps }: Plan, redact: (texts: string[]) => Promise<string[]>): Promise<Plan> {
  const texts = (await redact([goal, ...steps.flatMap(({ title, description }) => [title, description])])).values();
  const next = (): string => texts.next().value as string;
  return { goal: next(), steps: steps.map((step) => ({ ...step, title: next(), description: next() })) };
}
