import { estimateTokens, type Message, type Part, requestTokens, type UserMessage, userText } from '#llm';
import type { Utterance } from './host.js';
import { trimRunMessages } from './transcript-cuts.js';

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
  fitTo(tokens: number): Message[] {
    const own = trimRunMessages(withNewestPictures(this.own), tokens);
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

/** Marks the end for the provider's prompt cache, so that the next iteration reuses it. */
function withCacheMark(messages: Message[]): Message[] {
  const last = messages.at(-1);
  if (last?.role !== 'user') return messages;
  const content = last.content.map((part, index) =>
    index === last.content.length - 1 ? { ...part, cache: true } : part,
  );
  return messages.with(-1, { role: 'user', content });
}
