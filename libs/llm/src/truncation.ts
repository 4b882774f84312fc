// Ollama gives no error for a request that is longer than its window. It drops the oldest messages, the task among
// them, or the start of a single long one. Its count of the input is of what it kept, and that gives it away.

import type { Connection } from '#contracts';
import type { Egress } from '#egress';
import { fieldsOf, itemsOf, stringOf } from './fields.js';
import type { Message, Part } from './messages.js';
import type { ModelRequest } from './request.js';
import { requestTokens } from './usage.js';

/** Prose in any language has at least one token for this many characters. */
const MAX_CHARACTERS_PER_TOKEN = 6;
/** Runs of these, as in tables and indented code, take hardly any tokens. */
const FILLER = /[\s=_*#.-]{2,}/g;
/** A server that counts fewer has not filled any window; more likely it does not count in earnest. */
const MIN_TELLING_COUNT = 1000;
const MIN_GUESSED_WINDOW = 2048;
const LOOKUP_TIMEOUT_MS = 3000;

/** The fewest tokens that a server can have counted for a whole request. */
export function leastTokens({ system = [], messages }: Pick<ModelRequest, 'system' | 'messages'>): number {
  const characters = [...system, ...messages.flatMap(({ content }): Part[] => content)].reduce(
    (sum, part) => sum + charactersOf(part),
    0,
  );
  return Math.floor(characters / MAX_CHARACTERS_PER_TOKEN);
}

/** Whether the server's count is too low for all that was sent. */
export function isUndercounted(request: ModelRequest, counted: number): boolean {
  const { previous, messages } = request;
  if (Math.max(counted, previous?.counted ?? 0) < MIN_TELLING_COUNT) return false;
  // A single message is cut to the window, or to half of it, and windows are powers of two.
  const isAtWindow = [counted, counted + 1].some(
    (size) => size >= MIN_GUESSED_WINDOW && Number.isInteger(Math.log2(size)),
  );
  if (isAtWindow && requestTokens({ ...request, messages: messages.slice(-1) }) > counted) return true;
  const least = leastTokens(request);
  if (counted >= MIN_TELLING_COUNT && counted < least) return true;
  if (!previous || previous.counted === counted) return false;
  // If messages were only added since the previous request, the count must have grown with them.
  const before = messages.slice(0, Math.max(messages.findLastIndex(isAnswer), 0));
  if (leastTokens({ ...request, messages: before }) !== previous.least) return false;
  return counted < previous.counted + (least - previous.least) / 2 - unsteadyTokens(before);
}

/** With the window known: whether the request may have been cut, or left the answer no room. */
export function fillsWindow({ messages }: ModelRequest, counted: number, estimated: number, window: number): boolean {
  if (messages.length > 1) return counted > window * 0.9 || estimated > window;
  const isHalved = Math.abs(counted - window / 2) <= 32 && estimated > window * 0.7;
  return counted >= window - 8 || isHalved;
}

/** The server took this many tokens, so its window is no smaller. */
export function guessWindow(counted: number): number {
  return Math.max(Math.ceil(counted / 1024) * 1024, MIN_GUESSED_WINDOW);
}

export function isOllamasPort({ baseUrl }: Connection): boolean {
  return baseUrl !== null && new URL(baseUrl).port === '11434';
}

/** The window with which Ollama has loaded a model, which is often far less than the model's own. */
export async function ollamaWindow(
  { baseUrl, apiKey, headers }: Connection,
  model: string,
  fetcher: Egress['fetch'],
): Promise<number | undefined> {
  try {
    const response = await fetcher(`${baseUrl?.replace(/(?:\/v1)?\/?$/, '')}/api/ps`, {
      headers: { ...(apiKey !== null && { authorization: `Bearer ${apiKey}` }), ...headers },
      signal: AbortSignal.timeout(LOOKUP_TIMEOUT_MS),
    });
    const bare = (name: unknown): string =>
      stringOf(name)
        .toLowerCase()
        .replace(/:latest$/, '');
    const loaded = itemsOf(fieldsOf(await response.json()).models);
    const window = loaded.find((each) => bare(each.name ?? each.model) === bare(model))?.context_length;
    return typeof window === 'number' && window > 0 ? window : undefined;
  } catch {
    // Another kind of server, or a proxy that passes only /v1. The counts still tell.
    return undefined;
  }
}

function isAnswer({ role }: Message): boolean {
  return role === 'assistant';
}

function charactersOf(part: Part): number {
  if (part.type === 'tool_result') return part.content.reduce((sum, each) => sum + charactersOf(each), 0);
  if (part.type === 'text') return part.text.replace(FILLER, ' ').length;
  return 0;
}

/** Chat templates leave earlier thinking out at some turns, so the count may fall by this much with nothing lost. */
function unsteadyTokens(messages: Message[]): number {
  const parts = messages.flatMap(({ content }): Part[] => content);
  if (parts.some(({ type }) => type === 'provider_data' || type === 'redacted_thinking')) return Infinity;
  return parts.reduce((sum, part) => sum + (part.type === 'thinking' ? Buffer.byteLength(part.text) / 2 : 0), 16);
}
