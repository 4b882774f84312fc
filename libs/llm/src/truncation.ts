// Ollama gives no error for a request that is longer than its window. It drops the oldest messages, the task among
// them, or the start of a single long one. Its count of the input is of what it kept, and that gives it away.

import { type Message, type Part, userText } from './messages.js';
import type { InputSize, ModelRequest } from './request.js';
import { requestTokens } from './usage.js';

/** Prose in any language has at least one token for this many characters. */
const MAX_CHARACTERS_PER_TOKEN = 6;
/** Runs of these, as in tables and indented code, take hardly any tokens. */
const FILLER = /[\s=_*#.-]{2,}/g;
/** All but digits and the punctuation of data, which take most of a token each. */
const NOT_DENSE = /[^\d"{}[\]:/\\]+/g;
/** A server that counts fewer has not filled any window; more likely it does not count in earnest. */
const MIN_TELLING_COUNT = 1000;
const MIN_GUESSED_WINDOW = 2048;
/** At least one token in every tokenizer, and by our estimate. */
const PADDING = ' blank';

export function inputSizeOf(request: ModelRequest, counted: number): InputSize {
  return { counted, least: leastTokens(request), likely: likelyTokens(request) };
}

/** Whether the server's count is too low for all that was sent. */
export function isUndercounted(request: ModelRequest, { counted, least }: InputSize): boolean {
  const { previous, messages } = request;
  if (Math.max(counted, previous?.counted ?? 0) < MIN_TELLING_COUNT) return false;
  // A single message is cut to the window, or to half of it, and windows are powers of two.
  const isAtWindow = [counted, counted + 1].some(
    (size) => size >= MIN_GUESSED_WINDOW && Number.isInteger(Math.log2(size)),
  );
  if (isAtWindow && requestTokens({ ...request, messages: messages.slice(-1) }) > counted) return true;
  // The same count for another request is no count at all.
  if (previous?.counted === counted) return false;
  if (counted >= MIN_TELLING_COUNT && counted < least) return true;
  if (!previous) return false;
  // If messages were only added since the previous request, the count must have grown with them.
  const before = messages.slice(0, Math.max(messages.findLastIndex(isAnswer), 0));
  if (leastTokens({ ...request, messages: before }) !== previous.least) return false;
  return counted < previous.counted + (least - previous.least) / 2 - unsteadyTokens(before);
}

/** With the window known: whether the request may have been cut, or left the answer no room. */
export function fillsWindow(request: ModelRequest, size: InputSize, window: number): boolean {
  const { counted, likely } = size;
  if (request.messages.length > 1) return counted > window * 0.9 || expectedCount(request, size) > window * 0.95;
  const isHalved = Math.abs(counted - window / 2) <= 32 && likely > window * 0.8;
  return counted >= window - 8 || isHalved;
}

/** The server took this many tokens, so its window is no smaller. */
export function guessWindow(counted: number): number {
  return Math.max(Math.ceil(counted / 1024) * 1024, MIN_GUESSED_WINDOW);
}

/** The usual window that a conversation may have just outgrown, given the most that its server has counted. */
export function windowInReach(request: ModelRequest, size: InputSize, largestCount: number): number | undefined {
  if (request.messages.length === 1 || largestCount < MIN_TELLING_COUNT) return undefined;
  const window = Math.max(2 ** Math.ceil(Math.log2(largestCount)), MIN_GUESSED_WINDOW);
  return Math.max(expectedCount(request, size), size.counted) > window * 0.9 ? window : undefined;
}

/** The same request with somewhat more than this many tokens after it, and hardly any room for an answer. */
export function padded(request: ModelRequest, tokens: number): ModelRequest {
  const { content } = userText(PADDING.repeat(tokens + 64));
  const last = request.messages.at(-1);
  const messages: Message[] =
    last?.role === 'user'
      ? request.messages.with(-1, { role: 'user', content: [...last.content, ...content] })
      : [...request.messages, { role: 'user', content }];
  return { ...request, messages, maxTokens: 16 };
}

/** What the server should have counted, going by how it counted the previous request. */
function expectedCount({ previous }: ModelRequest, { likely }: InputSize): number {
  if (!previous) return likely;
  // In a short request the chat template's own tokens outweigh the text.
  const density = previous.counted < 400 ? 1 : previous.counted / previous.likely;
  return previous.counted + (likely - previous.likely) * Math.min(Math.max(density, 1), 2);
}

/** The fewest tokens that a server can have counted for a whole request. */
function leastTokens(request: ModelRequest): number {
  const characters = textsOf(request).reduce((sum, text) => sum + text.replace(FILLER, ' ').length, 0);
  return Math.floor(characters / MAX_CHARACTERS_PER_TOKEN);
}

/** The usual estimate is right for prose, and far too low for JSON, ids and numbers. */
function likelyTokens(request: ModelRequest): number {
  const dense = textsOf(request).reduce((sum, text) => sum + text.replace(NOT_DENSE, '').length, 0);
  return requestTokens(request) + Math.ceil(dense / 2);
}

function textsOf({ system = [], messages }: ModelRequest): string[] {
  return [...system, ...messages.flatMap(({ content }): Part[] => content)]
    .flatMap((part): Part[] => (part.type === 'tool_result' ? part.content : [part]))
    .flatMap((part) => (part.type === 'text' ? part.text : []));
}

function isAnswer({ role }: Message): boolean {
  return role === 'assistant';
}

/** Chat templates leave earlier thinking out at some turns, so the count may fall by this much with nothing lost. */
function unsteadyTokens(messages: Message[]): number {
  const parts = messages.flatMap(({ content }): Part[] => content);
  if (parts.some(({ type }) => type === 'provider_data' || type === 'redacted_thinking')) return Infinity;
  return parts.reduce((sum, part) => sum + (part.type === 'thinking' ? Buffer.byteLength(part.text) / 2 : 0), 16);
}
