import type { HookEvent, Limits } from '#contracts';
import { Pacer } from './pace.js';
import { type EventRecord, type Mask, masked, MaskFailure, WITHHELD, withheld } from './record.js';
import { EventTexts } from './redaction/texts.js';
import type { RuleHook } from './standing-rules.js';

/** `use`: for a model, a tool or the caller. `record`: to store or show to readers, so `recordOnly` patterns count too. */
export type Purpose = 'use' | 'record';

export interface RedactionRequest {
  /** Those that apply: their filters are not judged here. */
  rules: readonly RuleHook[];
  purpose: Purpose;
  limits: Limits;
}

/** Applies the rules' patterns, and none of their answers. What cannot be redacted is withheld. */
export async function redactEvent(event: HookEvent, request: RedactionRequest): Promise<HookEvent> {
  const record = { event, reason: null, context: [], trace: [] };
  const result = await redact(record, 'owed', request);
  return (result instanceof MaskFailure ? withheld(record, result) : result).event;
}

/** The same for texts that go with an event, which itself is left alone. */
export async function redactTexts(texts: string[], about: HookEvent, request: RedactionRequest): Promise<string[]> {
  const result = await redact({ event: about, reason: null, context: texts, trace: [] }, 'applied', request);
  return result instanceof MaskFailure ? texts.map(() => WITHHELD) : result.context;
}

function redact(
  record: EventRecord,
  state: 'owed' | 'applied',
  { rules, purpose, limits }: RedactionRequest,
): Promise<EventRecord | MaskFailure<RuleHook>> {
  const masksOf = (sort: 'redactor' | 'mask'): Mask<RuleHook>[] =>
    rules.flatMap((hook) => (hook.policy?.[sort] ? [{ hook, redactor: hook.policy[sort], state }] : []));
  const masks = purpose === 'record' ? [...masksOf('redactor'), ...masksOf('mask')] : masksOf('redactor');
  return masked(record, masks, new EventTexts(), limits, new Pacer());
}
