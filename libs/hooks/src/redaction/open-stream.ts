import { type HookEvent, Json, type Limits } from '#contracts';
import { FilterBudget, type KnownFieldTest } from '../filter.js';
import type { Pacer } from '../pace.js';
import { LayeredText } from './layered-text.js';
import type { RuleHook } from './record.js';
import type { Redactor } from './redactor.js';
import { RedactingStream, type TextStream, UNCHANGED_STREAM } from './text-stream.js';
import { TextSet } from './texts.js';

/** A chain that a text will pass. */
export interface StreamStage {
  /** The event as far as it is known: all but `data.content` and the reply. */
  event: HookEvent;
  /** The blocking hooks, in running order. */
  hooks: readonly RuleHook[];
}

/** A stream that makes of a text what these chains would, in turn. Undefined if a hook needs the whole text first. */
export function openTextStream(stages: readonly StreamStage[], limits: Limits, pacer: Pacer): TextStream | undefined {
  const redactors: Redactor[] = [];
  const budget = FilterBudget.withoutPauses();
  for (const { event, hooks } of stages) {
    const earlier: Redactor[] = [];
    const isKnown = knownFieldsOf(event, earlier);
    for (const { shadow, policy, filter } of hooks) {
      if (shadow || (policy?.alwaysAllows && !policy.redactor)) continue;
      const matches = filter ? filter.predict(event, isKnown, budget) : true;
      if (matches === false) continue;
      if (matches === undefined || !policy?.alwaysAllows || !policy.redactor?.canStream) return undefined;
      earlier.push(policy.redactor);
    }
    redactors.push(...earlier);
  }
  return redactors.length > 0 ? new RedactingStream(redactors, limits, pacer) : UNCHANGED_STREAM;
}

/** A filter sees the metadata as the rules before it left it, so what those may redact is not known either. */
function knownFieldsOf({ metadata }: HookEvent, earlier: readonly Redactor[]): KnownFieldTest {
  const untouched = new Map<string | undefined, number>();
  return (variable, key) => {
    if (variable === 'data') return key !== undefined && key !== 'content';
    if (variable !== 'metadata') return variable !== 'reply';
    const unchecked = earlier.slice(untouched.get(key));
    if (unchecked.length === 0) return true;
    const read = key === undefined ? metadata : Json.EMPTY_OBJECT.with(key, metadata.get(key) ?? Json.NULL);
    const texts = new TextSet([new LayeredText(read.text, [])]);
    if (!unchecked.every((redactor) => redactor.cannotMatch(texts))) return false;
    untouched.set(key, earlier.length);
    return true;
  };
}
