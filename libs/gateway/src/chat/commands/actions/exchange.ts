import type { CommandOutcome } from '#chat';
import { Json } from '#contracts';
import { CommandFailure, type Invocation, said } from './action.js';

/** A reply is in its event twice, as `reply.text` and as `data.content`, and JSON may make it longer. */
export function maxAnswerBytes({ services: { limits } }: Invocation<object>): number {
  return Math.min(limits.answerBytes, Math.floor(limits.eventBytes / 4));
}

/** What a script and an endpoint are given. */
export function callOf({ id, name, command, level, sessionKey, metadata }: Invocation<object>): Buffer {
  const { args, text } = command;
  const options = Object.fromEntries(command.options);
  return Buffer.from(Json.of({ id, command: name, args, options, text, level, sessionKey, metadata }).text);
}

/** What they answer: text, `{text, metadata}`, or nothing. */
export function outcomeOf(answer: Json): CommandOutcome {
  if (answer.kind === 'null' || answer.members()?.size === 0) return { type: 'silent' };
  if (answer.kind === 'number') return said(answer.text);
  const text = answer.kind === 'object' ? answer.get('text')?.value : answer.value;
  const metadata = answer.get('metadata');
  if (typeof text !== 'string' || (metadata && metadata.kind !== 'object' && metadata.kind !== 'null'))
    throw new CommandFailure('the answer must be text, or an object with `text` and perhaps an object `metadata`');
  return said(text, metadata?.kind === 'object' ? metadata : undefined);
}
