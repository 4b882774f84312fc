// Heuristics that tell from token counts whether a server silently truncated a request.
//
// Ollama gives no error for a request that exceeds its context window. It drops the oldest messages, which include the
// task, or the start of a single long one. But the input token count that it reports covers only what it kept.
//
// We have no tokenizer, so that count (`counted`) is compared with two estimates: `least`, a lower bound, and `likely`,
// a best guess. Within a conversation it is also compared with the previous request's count, which must grow as
// messages are added. The functions here only compute; truncation-detector.ts decides what to do.

import { randomUUID } from 'node:crypto';
import { type Message, type Part, userText } from './messages.js';
import type { InputSize, ModelRequest } from './request.js';
import { requestTokens } from './usage.js';

/** Prose in any language has at least one token for this many characters. */
const MAX_CHARACTERS_PER_TOKEN = 6;
/** Runs of these, as in tables and indented code, take hardly any tokens. */
const FILLER = /[\s=_*#.-]{2,}/g;
/** By character code: digits and the punctuation of data, which take most of a token each. */
const IS_DENSE = Uint8Array.from({ length: 128 }, (_, code) => +/[\d"{}[\]:/\\]/.test(String.fromCharCode(code)));
/** A lower count cannot come from a full window; more likely the server does not really count. */
const MIN_MEANINGFUL_COUNT = 1000;
const MIN_GUESSED_WINDOW = 2048;
/** One token in every tokenizer, and by our estimate. */
const PADDING = ' the';
const FILLER_MESSAGE_TOKENS = 128;
/** The most that a chat template adds to a message. */
export const TEMPLATE_TOKENS = 64;
/** A tokenizer may give this many tokens for each that was expected. */
const MAX_UNDERESTIMATE = 1.5;
/** Of added text, this share may have been misjudged even after the server's earlier counts. */
const ESTIMATE_ERROR = 0.1;
/** A loss this small can hide in any count. */
const UNSEEN_TOKENS = 128;

type Input = Pick<ModelRequest, 'system' | 'tools' | 'messages'>;

export function measureInput(request: ModelRequest, counted: number): InputSize {
  return { counted, least: leastTokens(request), likely: likelyTokens(request) };
}

/** Whether the server's count is too low for all that was sent. */
export function isUndercounted(request: ModelRequest, { counted, least }: InputSize): boolean {
  const { previous, messages } = request;
  if (Math.max(counted, previous?.counted ?? 0) < MIN_MEANINGFUL_COUNT) return false;
  if (isAtWindow(counted) && requestTokens({ ...request, messages: messages.slice(-1) }) > counted) return true;
  // The same count for another request is no count at all.
  if (previous?.counted === counted) return false;
  if (counted >= MIN_MEANINGFUL_COUNT && counted < least) return true;
  if (!previous) return false;
  // If messages were only added since the previous request, the count must have grown with them.
  const lastAnswer = messages.findLastIndex(({ role }) => role === 'assistant');
  const before = messages.slice(0, Math.max(lastAnswer, 0));
  if (leastTokens({ ...request, messages: before }) !== previous.least) return false;
  return counted < previous.counted + (least - previous.least) / 2 - omittableTokens(before);
}

/** With the window known: whether the request may have been cut, or left the answer no room. */
export function fillsWindow(request: ModelRequest, size: InputSize, window: number): boolean {
  const { counted, likely } = size;
  if (size.least > window) return true;
  if (request.messages.length > 1) return counted > window * 0.9 || expectedCount(request, size) > window * 0.95;
  const isHalved = Math.abs(counted - window / 2) <= 32 && likely > window * 0.8;
  return counted >= window - 8 || isHalved;
}

/** The server took this many tokens, so its window is no smaller. */
export function guessWindow(counted: number): number {
  return Math.max(Math.ceil(counted / 1024) * 1024, MIN_GUESSED_WINDOW);
}

/** Whether the count is impossible, even if the server dropped all that it could. */
export function isImpossibleCount(request: ModelRequest, { counted, likely }: InputSize): boolean {
  if (counted > 3 * likely + MIN_MEANINGFUL_COUNT) return true;
  return (
    counted < Math.min(leastTokens({ ...request, messages: droppableUnits(request).slice(-1) }), MIN_MEANINGFUL_COUNT)
  );
}

/** The largest of the usual windows at which a server that cuts would have given this count, or 0. */
export function suspectedWindow(request: ModelRequest, size: InputSize): number {
  const { counted, likely } = size;
  if (counted === request.previous?.counted) return 0;
  if (isAtWindow(counted) && likely * MAX_UNDERESTIMATE > counted) return 2 * windowAbove(counted);
  // A first request ends with its task, and has no earlier count to show whether this one is a constant.
  const isTelling = isUndercounted(request, size) && counted > windowAbove(counted) * 0.75 && counted % 100 !== 0;
  if (!request.previous && !isTelling) return 0;
  const window = 2 ** Math.floor(Math.log2(overflowTokens(request, size)));
  return window >= windowAbove(counted) ? window : 0;
}

/**
 * A server drops messages only until the rest fits, so what it kept plus the last dropped message overflowed. This is
 * the largest that sum can be, over all the ways of dropping that the count allows.
 */
function overflowTokens(request: ModelRequest, size: InputSize): number {
  const { counted, least } = size;
  const missing = missingTokens(request, size);
  let dropped = 0;
  let most = 0;
  for (const unit of droppableUnits(request).slice(0, -1)) {
    const alone = { messages: [unit] };
    dropped += leastTokens(alone);
    if (dropped > missing) break;
    const refused = counted + likelyTokens(alone) * MAX_UNDERESTIMATE + TEMPLATE_TOKENS;
    if (least - dropped <= counted) most = Math.max(most, refused);
  }
  return most;
}

/** Whether the count may be of the last message alone, which a server may keep even if it is longer than the window. */
export function mayCountOnlyLast(request: ModelRequest, size: InputSize): boolean {
  if (!request.previous || size.counted === request.previous.counted) return false;
  return leastTokens({ messages: droppableUnits(request).slice(0, -1) }) <= missingTokens(request, size);
}

/** The most that can have been dropped from a request with this count. */
function missingTokens(request: ModelRequest, size: InputSize): number {
  const added = Math.max(size.likely - (request.previous?.likely ?? 0), 0);
  return Math.max(expectedCount(request, size) + added * ESTIMATE_ERROR - size.counted, 0) + UNSEEN_TOKENS;
}

/** A probe of about this many tokens, in short messages, so that how much a server keeps shows its window. */
export function probeRequest(model: string, tokens: number): ModelRequest {
  const text = PADDING.repeat(Math.min(tokens, FILLER_MESSAGE_TOKENS));
  const pair: Message[] = [{ role: 'assistant', content: [{ type: 'text', text }] }, userText(text)];
  const pairs = Array.from({ length: Math.ceil(tokens / FILLER_MESSAGE_TOKENS / 2) }, () => pair);
  // No cache has it, so all of it is counted.
  return { model, maxTokens: 16, messages: [userText(randomUUID()), ...pairs.flat()] };
}

/** The usual window size that a probe's count is just below, if any. */
export function windowShownBy(counted: number): number | undefined {
  const window = windowAbove(counted);
  return window - counted <= 3 * FILLER_MESSAGE_TOKENS ? window : undefined;
}

/** The usual windows are powers of two. */
export function windowAbove(tokens: number): number {
  return Math.max(2 ** Math.ceil(Math.log2(tokens)), MIN_GUESSED_WINDOW);
}

/** A single message is cut to the window, or to half of it. */
function isAtWindow(counted: number): boolean {
  return windowAbove(counted) - counted <= 1;
}

/** The units in which a server drops messages: each tool result is its own. */
function droppableUnits({ messages }: ModelRequest): Message[] {
  return messages.flatMap((message): Message[] =>
    message.role === 'user' && message.content.some(({ type }) => type === 'tool_result')
      ? message.content.map((part) => ({ role: 'user', content: [part] }))
      : [message],
  );
}

/** What the server should have counted, going by how it counted the previous request. */
function expectedCount({ previous }: ModelRequest, { likely }: InputSize): number {
  if (!previous) return likely;
  // In a short request the chat template's own tokens outweigh the text.
  const density = previous.counted < 400 ? 1 : previous.counted / previous.likely;
  return previous.counted + (likely - previous.likely) * Math.min(Math.max(density, 1), 2);
}

/** The fewest tokens that a server can have counted for a whole request. */
function leastTokens(request: Input): number {
  const characters = textsOf(request).reduce((sum, text) => sum + text.replace(FILLER, ' ').length, 0);
  return Math.floor(characters / MAX_CHARACTERS_PER_TOKEN);
}

/** The usual estimate is right for prose, and far too low for JSON, ids and numbers. */
function likelyTokens(request: Input): number {
  let dense = 0;
  for (const text of textsOf(request))
    for (let at = 0; at < text.length; at++) dense += IS_DENSE[Math.min(text.charCodeAt(at), 127)] as number;
  return requestTokens(request) + Math.ceil(dense / 2);
}

function textsOf({ system = [], messages }: Input): string[] {
  return [...system, ...messages.flatMap(({ content }): Part[] => content)]
    .flatMap((part): Part[] => (part.type === 'tool_result' ? part.content : [part]))
    .flatMap((part) => (part.type === 'text' ? part.text : []));
}

/** Chat templates leave earlier thinking out at some turns, so the count may fall by this much with nothing lost. */
function omittableTokens(messages: Message[]): number {
  const parts = messages.flatMap(({ content }): Part[] => content);
  if (parts.some(({ type }) => type === 'provider_data' || type === 'redacted_thinking')) return Infinity;
  return parts.reduce((sum, part) => sum + (part.type === 'thinking' ? Buffer.byteLength(part.text) / 2 : 0), 16);
}
