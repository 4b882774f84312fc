// What the protocols of Claude Code, Codex, Gemini CLI and Copilot CLI have in common. Each is a table of rules, one
// for each of the program's events.
import { type Json, textOfContent } from '#contracts';
import { type AdapterDecision, type EventMapping, unmappedEventType } from './adapter.js';
import { textAt } from './tool-call.js';

const MAX_QUOTED_PROMPT = 2000;

export interface HookEventRule extends Partial<Omit<EventMapping, 'canBlock'>> {
  /** Puts a decision in the form that the program expects for this event. Unset if the event cannot be blocked. */
  toAnswer?: ToAnswer;
  takesContext?: boolean;
}

export type HookEventRules = ReadonlyMap<string, HookEventRule>;

export type ToAnswer = (outcome: AdapterDecision, body: Json) => AnswerFields;

/** `specific` has the fields that only this event takes. */
export interface AnswerFields {
  specific?: object;
  decision?: 'block' | 'deny';
  reason?: string;
  systemMessage?: string;
  continue?: false;
  stopReason?: string;
}

export function mapByRules(rules: HookEventRules, adapterName: string, eventName: string, body: Json): EventMapping {
  const { toAnswer, type = unmappedEventType(adapterName, eventName), ...rule } = rules.get(eventName) ?? {};
  const { payloadField, isError, isAlreadyShown, isResultBatch } = rule;
  // The model is already going on because a stop was blocked. Blocking this one too could go on for ever.
  const repeatsStop = isAlreadyShown && body.get('stop_hook_active')?.text === 'true';
  const canBlock = toAnswer !== undefined && !repeatsStop;
  return { type, payloadField, isError, isAlreadyShown, isResultBatch, canBlock };
}

/** The answer, with the event's own fields and the hooks' context in `hookSpecificOutput`. */
export function answerByRules(
  rules: HookEventRules,
  eventName: string,
  outcome: AdapterDecision,
  body: Json,
): AnswerFields & { hookSpecificOutput?: object } {
  const { toAnswer, takesContext } = rules.get(eventName) ?? {};
  const { specific, ...general } = toAnswer?.(outcome, body) ?? {};
  const fields = { ...specific, additionalContext: takesContext ? outcome.context : undefined };
  if (Object.values(fields).every((value) => value === undefined)) return general;
  return { ...general, hookSpecificOutput: { hookEventName: eventName, ...fields } };
}

export function blockAnswer({ blocked }: AdapterDecision): AnswerFields {
  return blocked === undefined ? {} : { decision: 'block', reason: blocked };
}

export function denyCall(reason: string): AnswerFields {
  return { specific: { permissionDecision: 'deny', permissionDecisionReason: reason } };
}

/** Why a call is denied whose change the program cannot take. */
export function fixedInputReason(program: string): string {
  return `a Hookline hook changed this call, and ${program} cannot take a changed one here`;
}

export function withheldOutputNote(reason: string): string {
  return `Hookline withheld this output: ${reason}`;
}

/** For a program that sends a prompt as it was typed or not at all. It passes only if hooks took nothing out of it. */
export function fixedPromptAnswer(program: string): ToAnswer {
  return (outcome, body) => {
    const { blocked, content } = outcome;
    if (blocked !== undefined || content === undefined) return blockAnswer(outcome);
    if (content.includes(textAt(body, 'prompt') ?? '')) {
      return { systemMessage: `A Hookline hook added to this prompt, but ${program} sends it to the model as typed.` };
    }
    const advice =
      content && content.length <= MAX_QUOTED_PROMPT
        ? `Send it as the hook left it:\n\n${content}`
        : 'Take out what your hooks redact, and send it again.';
    return blockAnswer({
      blocked: `Hookline withheld this prompt: a hook redacted or changed it, and ${program} cannot take a changed one. ${advice}`,
    });
  };
}

/** For an answer that the user has read by now. A block gives the model the reason, and makes it go on. */
export function shownAnswer(program: string): ToAnswer {
  return (outcome) =>
    outcome.content === undefined
      ? blockAnswer(outcome)
      : { systemMessage: `A Hookline hook changed this answer, but ${program} had already shown it.` };
}

/**
 * For a program whose only way to replace a tool's output is to block it: the model then reads the reason in its
 * place. `modelsPart` picks what the model would have read.
 */
export function outputAsReason(modelsPart: (output: Json) => Json | undefined): ToAnswer {
  return ({ blocked, toolOutput }) => {
    if (blocked !== undefined) return blockAnswer({ blocked: withheldOutputNote(blocked) });
    if (!toolOutput) return {};
    // The model is shown this as an error, and might otherwise run the tool again.
    const heading = 'The tool ran. This is its output, as a Hookline hook changed it:';
    return blockAnswer({ blocked: `${heading}\n${outputText(modelsPart(toolOutput) ?? toolOutput)}` });
  };
}

export function outputText(output: Json): string {
  const parts = output.items();
  const isText = parts ? parts.every((part) => textAt(part, 'text') !== undefined) : output.kind === 'string';
  return (isText ? textOfContent(output.value) : undefined) ?? output.text;
}
