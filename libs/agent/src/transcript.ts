import { estimateTokens, type Message, type Part, type UserMessage, userText } from '#llm';
import type { Utterance } from './host.js';
import { cutText } from './prompt.js';

/** Each pass cuts earlier calls and results to this many characters, the oldest first, until the request fits. */
const OLD_CUTS = [2000, 200];
const MIN_FRESH_LENGTH = 1000;
const CHARACTERS_PER_TOKEN = 4;
const KEPT_PICTURES = 3;
const PICTURE_GONE = { type: 'text', text: '[The picture is left out: there are newer ones.]' } as const;

/** A run's conversation with the model. It keeps everything, and cuts a copy to fit each request. */
export class Transcript {
  private readonly own: Message[];

  constructor(
    private readonly history: readonly Utterance[],
    opening: UserMessage,
  ) {
    this.own = [opening];
  }

  add(message: Message): void {
    if (message.content.length > 0) this.own.push(message);
  }

  /** The run's own messages come first; the session's history gets what room they leave, newest first. */
  fitted(tokens: number): Message[] {
    const own = fitOwn(withNewestPictures(this.own), tokens);
    const messages = joinRoles([...fitHistory(this.history, tokens - tokensOf(own)), ...own]);
    return withCacheMark(messages);
  }
}

function tokensOf(messages: readonly Message[]): number {
  return messages.reduce((sum, { content }) => sum + estimateTokens(content), 0);
}

/** Of those that tools gave. The user's own all stay. */
function withNewestPictures(messages: readonly Message[]): Message[] {
  const pictures = messages
    .flatMap(({ content }): Part[] => content)
    .flatMap((part) => (part.type === 'tool_result' ? part.content.filter(({ type }) => type === 'image') : []));
  const old = new Set(pictures.slice(0, -KEPT_PICTURES));
  const without = (part: Part): Part =>
    part.type === 'tool_result'
      ? { ...part, content: part.content.map((each) => (old.has(each) ? PICTURE_GONE : each)) }
      : part;
  return messages.map((message) =>
    old.size > 0 ? ({ ...message, content: message.content.map(without) } as Message) : message,
  );
}

function fitOwn(messages: readonly Message[], tokens: number): Message[] {
  const fitted = [...messages];
  let excess = tokensOf(fitted) - tokens;
  const shrink = (index: number, length: number): void => {
    if (excess <= 0) return;
    const { role, content: whole } = messages[index] as Message;
    const content = whole.map((part) => cutPart(part, length));
    excess -= estimateTokens((fitted[index] as Message).content) - estimateTokens(content);
    fitted[index] = { role, content } as Message;
  };
  // The task and the newest results, which the model has not seen yet, go last and lose as little as they can.
  const firstAnswer = messages.findIndex(({ role }) => role === 'assistant');
  const isOld = (index: number): boolean => firstAnswer >= 0 && index >= firstAnswer && index < messages.length - 1;
  const indexes = [...messages.keys()];
  for (const length of OLD_CUTS) for (const index of indexes.filter(isOld)) shrink(index, length);
  const fresh = indexes.filter((index) => !isOld(index)).toReversed();
  for (let length = tokens * CHARACTERS_PER_TOKEN; excess > 0; length = Math.floor(length * 0.75)) {
    for (const index of fresh) shrink(index, Math.max(length, MIN_FRESH_LENGTH));
    if (length <= MIN_FRESH_LENGTH) break;
  }
  return fitted;
}

/** Thinking is signed, so it goes back whole. */
function cutPart(part: Part, length: number): Part {
  if (part.type === 'text') return { ...part, text: cutText(part.text, length) };
  if (part.type === 'tool_result')
    return { ...part, content: part.content.map((each) => cutPart(each, length) as typeof each) };
  if (part.type !== 'tool_call' || part.arguments.length <= length) return part;
  return { ...part, arguments: JSON.stringify({ shortenedArguments: cutText(part.arguments, length) }) };
}

function fitHistory(history: readonly Utterance[], tokens: number): Message[] {
  let left = tokens;
  const first = history.findLastIndex(({ text }) => (left -= estimateTokens(text)) < 0) + 1;
  const kept = history.slice(first).map(({ role, text }): Message => ({ role, content: [{ type: 'text', text }] }));
  // Providers want the first message to be the user's.
  if (first > 0 || kept[0]?.role === 'assistant') kept.unshift(userText('[Earlier messages are left out.]'));
  return kept;
}

function joinRoles(messages: readonly Message[]): Message[] {
  const joined: Message[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    if (last?.role === message.role)
      joined[joined.length - 1] = { role: last.role, content: [...last.content, ...message.content] } as Message;
    else if (message.content.length > 0) joined.push(message);
  }
  return joined;
}

/** So that each iteration reads the one before it from the cache. */
function withCacheMark(messages: Message[]): Message[] {
  const last = messages.at(-1);
  if (last?.role !== 'user') return messages;
  const content = last.content.map((part, index) =>
    index === last.content.length - 1 ? { ...part, cache: true } : part,
  );
  return messages.with(-1, { role: 'user', content });
}
