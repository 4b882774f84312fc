import { estimateTokens, type Message, type Part, requestTokens, toolCallsOf, type UserMessage, userText } from '#llm';
import type { HistoryMessage } from './host.js';
import { truncateMiddle } from './prompt.js';

const KEPT_PICTURES = 3;
const PICTURE_GONE = { type: 'text', text: '[The picture is left out: there are newer ones.]' } as const;

/** A run's conversation with the model. It keeps all text, and cuts a copy to fit each request. */
export class Transcript {
  private own: Message[];

  constructor(
    private readonly history: readonly HistoryMessage[],
    opening: UserMessage,
  ) {
    this.own = [opening];
  }

  add(message: Message): void {
    if (message.content.length > 0) this.own = withNewestPictures([...this.own, message]);
  }

  /** The run's own messages come first; the session's history gets what room they leave, newest first. */
  fitTo(tokens: number): Message[] {
    const own = trimRunMessages(this.own, tokens);
    const messages = joinRoles([...fitHistory(this.history, tokens - requestTokens({ messages: own })), ...own]);
    return withCacheMark(messages);
  }
}

/** Keeps only the newest images from tools. The user's own images all stay. */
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

function fitHistory(history: readonly HistoryMessage[], tokens: number): Message[] {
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

/** Marks the end for the provider's prompt cache, so that the next iteration reuses it. */
function withCacheMark(messages: Message[]): Message[] {
  const last = messages.at(-1);
  if (last?.role !== 'user') return messages;
  const content = last.content.map((part, index) =>
    index === last.content.length - 1 ? { ...part, cache: true } : part,
  );
  return messages.with(-1, { role: 'user', content });
}

const SHORTEST_CUT = 200;
/** Each pass cuts earlier calls and results to this many characters, the oldest first, until the request fits. */
const OLD_CUTS = [2000, SHORTEST_CUT];
const MIN_FRESH_LENGTH = 1000;
const CHARACTERS_PER_TOKEN = 4;
/** A share of the token limit. Old turns are dropped down to it, and a task that fits in it is cut last. */
const RESERVED_SHARE = 0.5;
/** The most tokens that the note replacing dropped turns can take. */
const NOTE_TOKENS = 80;
const NO_ROOM = { type: 'text', text: '[The picture is left out: there is no room for it.]' } as const;

/**
 * Trims the run's own messages to fit, no further than needed. The task and the newest results, which the model has not
 * seen yet, are cut last and as little as possible.
 */
function trimRunMessages(messages: readonly Message[], tokens: number): Message[] {
  const cuts = new MessageTrimmer(messages, tokens);
  const { task, old, newest } = cuts;
  const isTaskLong = requestTokens({ messages: messages.slice(0, task.length) }) > tokens * RESERVED_SHARE;
  for (const length of OLD_CUTS) cuts.apply(old, (part) => cutPart(part, length));
  cuts.dropOldTurns(tokens * RESERVED_SHARE);
  cuts.cutGradually(isTaskLong ? [...newest, ...task] : newest);
  cuts.dropOldTurns(0);
  cuts.apply(old, (part) => stripPart(part, SHORTEST_CUT));
  if (!isTaskLong) cuts.cutGradually(task);
  for (const length of [MIN_FRESH_LENGTH, SHORTEST_CUT]) cuts.apply(newest, (part) => stripPart(part, length));
  return cuts.result();
}

/** Trims a copy of the messages. Each method does nothing once they fit. */
class MessageTrimmer {
  /** Indexes, each list in the order in which to cut. */
  readonly task: number[];
  readonly old: number[];
  readonly newest: number[];
  private readonly fitted: Message[];
  private excess: number;
  /** How many of `old` are left out. */
  private dropped = 0;

  constructor(
    private readonly whole: readonly Message[],
    private readonly tokens: number,
  ) {
    const indexes = [...whole.keys()];
    const firstAnswer = whole.findIndex(({ role }) => role === 'assistant');
    this.task = (firstAnswer < 0 ? indexes : indexes.slice(0, firstAnswer)).toReversed();
    this.old = indexes.slice(this.task.length, -1);
    this.newest = indexes.slice(this.task.length + this.old.length);
    this.fitted = [...whole];
    this.excess = requestTokens({ messages: this.fitted }) - tokens;
  }

  apply(indexes: number[], cut: (part: Part) => Part): void {
    for (const index of indexes) {
      if (this.excess <= 0) return;
      if (this.tokensAt(index) > 0) this.put(index, (this.whole[index] as Message).content.map(cut));
    }
  }

  cutGradually(indexes: number[]): void {
    for (let length = this.tokens * CHARACTERS_PER_TOKEN; this.excess > 0; length = Math.floor(length * 0.75)) {
      this.apply(indexes, (part) => cutPart(part, Math.max(length, MIN_FRESH_LENGTH)));
      if (length <= MIN_FRESH_LENGTH) return;
    }
  }

  /** Drops whole turns, with their results and their thinking, which cannot be cut. The latest turn stays. */
  dropOldTurns(keptTokens: number): void {
    if (this.excess <= 0) return;
    const latest = this.whole.findLastIndex(({ role }) => role === 'assistant');
    let kept = this.old.reduce((sum, index) => sum + this.tokensAt(index), 0);
    for (const index of this.old.slice(this.dropped)) {
      const startsTurn = this.whole[index]?.role === 'assistant';
      if (startsTurn && (index === latest || this.excess <= 0 || kept <= keptTokens)) return;
      if (this.dropped++ === 0) this.excess += NOTE_TOKENS;
      kept -= this.tokensAt(index);
      this.put(index, []);
    }
  }

  result(): Message[] {
    const { fitted, dropped, task } = this;
    if (dropped === 0) return fitted;
    return fitted.toSpliced(
      task.length,
      dropped,
      droppedTurnsNote(this.whole.slice(task.length, task.length + dropped)),
    );
  }

  private tokensAt(index: number): number {
    return estimateTokens((this.fitted[index] as Message).content);
  }

  private put(index: number, content: Part[]): void {
    this.excess -= this.tokensAt(index) - estimateTokens(content);
    this.fitted[index] = { role: (this.whole[index] as Message).role, content } as Message;
  }
}

/** Tells the model that calls were made, so that it does not repeat them. */
function droppedTurnsNote(dropped: readonly Message[]): UserMessage {
  const calls = dropped.flatMap((message) => (message.role === 'assistant' ? toolCallsOf(message) : []));
  const names = truncateMiddle([...new Set(calls.map(({ name }) => name))].join(', '), SHORTEST_CUT);
  return userText(`[Your first steps are left out. In them you made ${calls.length} tool calls: ${names}]`);
}

/** Thinking may be signed, so it goes back whole. */
function cutPart(part: Part, length: number): Part {
  if (part.type === 'text') return { ...part, text: truncateMiddle(part.text, length) };
  if (part.type === 'tool_result')
    return { ...part, content: part.content.map((each) => cutPart(each, length) as typeof each) };
  if (part.type !== 'tool_call' || part.arguments.length <= length) return part;
  return { ...part, arguments: JSON.stringify({ shortenedArguments: truncateMiddle(part.arguments, length) }) };
}

/** The last resort: also removes a tool's images, and cuts unsigned thinking. */
function stripPart(part: Part, length: number): Part {
  if (part.type === 'thinking' && !part.signature) return { ...part, text: truncateMiddle(part.text, length) };
  if (part.type !== 'tool_result') return cutPart(part, length);
  return cutPart({ ...part, content: part.content.map((each) => (each.type === 'image' ? NO_ROOM : each)) }, length);
}
