import type { FeedEntry, Plan } from '#agent';
import { Json } from '#contracts';
import type { RecordMask } from '../../tenancy/index.js';
import { redactedPlan } from './redacted-plan.js';
import type { RunDto } from './runs.dto.js';

export interface NumberedEntry {
  number: number;
  entry: FeedEntry;
}

/** `mayApprove`: the reader is the one to confirm a waiting plan, and must see what they confirm. */
export async function maskedRun(run: RunDto, mask: RecordMask, mayApprove: boolean): Promise<RunDto> {
  const awaitsConfirming = run.status === 'waiting' && run.approvalId === null;
  const toolCalls: RunDto['toolCalls'] = [];
  for (const call of run.toolCalls)
    toolCalls.push({ ...call, input: await mask.json(call.input), output: await mask.text(call.output) });
  return {
    ...run,
    response: await mask.text(run.response),
    error: await mask.text(run.error),
    toolCalls,
    plan: run.plan && !(mayApprove && awaitsConfirming) ? await maskedPlan(run.plan as Plan, mask) : run.plan,
  };
}

/** Masks a run's feed, which it must be given from the start: a match can span the pieces of a streamed text. */
export class MaskedFeed {
  private held?: NumberedEntry & { entry: { text: string } };

  constructor(private readonly mask: RecordMask) {}

  /** A text is held back until it is whole, and then has the number of its last piece. */
  async take(entries: NumberedEntry[], ended: boolean): Promise<NumberedEntry[]> {
    const whole: NumberedEntry[] = [];
    for (const { number, entry } of entries) {
      const before = this.held?.entry.type === entry.type ? this.held.entry.text : undefined;
      // What a reset voids may end in the middle of a match.
      if (this.held && before === undefined && entry.type !== 'reset') whole.push(this.held);
      this.held = 'text' in entry ? { number, entry: { ...entry, text: (before ?? '') + entry.text } } : undefined;
      if (!this.held) whole.push({ number, entry });
    }
    if (ended && this.held) whole.push(this.held);
    const masked: NumberedEntry[] = [];
    for (const { number, entry } of whole) masked.push({ number, entry: await maskedEntry(entry, this.mask) });
    return masked;
  }
}

async function maskedEntry(entry: FeedEntry, mask: RecordMask): Promise<FeedEntry> {
  const maskedInput = async (input: string): Promise<string> => (await mask.json(Json.trusted(input))).text;
  switch (entry.type) {
    case 'text':
    case 'thinking':
      return { ...entry, text: await mask.text(entry.text) };
    case 'reset':
      return { ...entry, reason: await mask.text(entry.reason) };
    case 'tool_start':
      return { ...entry, input: await maskedInput(entry.input) };
    case 'tool_end':
      return { ...entry, input: await maskedInput(entry.input), output: await mask.text(entry.output) };
    case 'plan':
      return { ...entry, plan: await maskedPlan(entry.plan, mask) };
    case 'status':
      return entry;
  }
}

function maskedPlan(plan: Plan, mask: RecordMask): Promise<Plan> {
  return redactedPlan(plan, async (texts) => {
    const masked: string[] = [];
    for (const text of texts) masked.push(await mask.text(text));
    return masked;
  });
}
