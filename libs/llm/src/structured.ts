import { Json } from '#contracts';
import { joinTextParts, type TextPart } from './messages.js';
import { ModelError } from './model-error.js';
import type { Completion, JsonSchema, StopReason } from './request.js';

const FENCE = '```';

const FAILURES: Partial<Record<StopReason, string>> = {
  max_tokens: "the model's answer was cut off at its limit of tokens; raise maxTokens",
  context_full: "the model's answer was cut off, because its context window was full",
  refusal: 'the model refused to answer',
  schema_failed: "the model's answer did not fit the schema that it was given",
  paused: 'the model paused before the end of its answer',
  unknown: 'the model stopped for a reason that this release does not know',
};

/** Why a completion is not a whole answer, if it is not. */
export function incompleteReason({ stopReason }: Completion): string | undefined {
  return FAILURES[stopReason];
}

/** The model ended its turn with neither words nor a tool call, as some do now and then. */
export function isEmptyAnswer({ message, stopReason }: Completion): boolean {
  return stopReason === 'end' && joinTextParts(message).trim() === '';
}

/** For servers that do not enforce a schema, or do so without showing it to the model. */
export function schemaInstruction(schema: JsonSchema): TextPart {
  return { type: 'text', text: `Answer with JSON that fits this schema, and nothing else:\n${JSON.stringify(schema)}` };
}

/** The JSON of a whole answer, with its exact digits. Throws a `bad_response` ModelError if there is none. */
export function parseJsonCompletion(completion: Completion, maxDepth: number): Json {
  const failure = incompleteReason(completion);
  if (failure) throw new ModelError('bad_response', failure);
  return parseJsonAnswer(joinTextParts(completion.message), maxDepth);
}

/** The same, for an answer's text. */
export function parseJsonAnswer(answer: string, maxDepth: number): Json {
  const text = unwrapJson(answer);
  if (text === '') throw new ModelError('bad_response', "the model's answer is empty");
  const json = Json.tryParse(text, maxDepth);
  if (json) return json;
  throw new ModelError('bad_response', "the model's answer cannot be read as JSON");
}

/**
 * Takes off leading <think> tags and a code fence. The fence must be the only one and end the answer:
 * JSON in the midst of prose may be a quotation of the input, and not what the model concluded.
 */
function unwrapJson(answer: string): string {
  let text = answer.trim();
  const thought = text.startsWith('<think>') ? text.indexOf('</think>') : -1;
  if (thought !== -1) text = text.slice(thought + '</think>'.length).trim();
  if (!text.endsWith(FENCE)) return text;
  const opening = text.indexOf(FENCE);
  if (text.slice(0, opening).includes('{')) return text;
  return text
    .slice(opening + FENCE.length, -FENCE.length)
    .replace(/^json/i, '')
    .trim();
}
