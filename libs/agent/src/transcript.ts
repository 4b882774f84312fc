import { estimateTokens, type Message, type Part, type UserMessage, userText } from '#llm';
import type { Utterance } from './host.js';
import { cutText } from './prompt.js';

/** Each pass cuts tool results to this many characters, the oldest first, until the request fits. */
const RESULT_CUTS = [2000, 200];
const MIN_TEXT_LENGTH = 1000;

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
    this.own.push(message);
  }

  /** The run's own messages come first; the session's history gets what room they leave, newest first. */
  fitted(tokens: number): Message[] {
    const own = fitOwn(this.own, tokens);
    const messages = joinRoles([...fitHistory(this.history, tokens - tokensOf(own)), ...own]);
    return withCacheMark(messages);
  }
}

function tokensOf(messages: readonly Message[]): number {
  return messages.reduce((sum, { content }) => sum + estimateTokens(content), 0);
}

function fitOwn(messages: readonly Message[], tokens: number): Message[] {
  const fitted = [...messages];
  let excess = tokensOf(fitted) - tokens;
  const shrink = (index: number, cut: (part: Part) => Part): void => {
    const message = fitted[index] as Message;
    if (excess <= 0 || message.role !== 'user') return;
    const content = message.content.map(cut) as UserMessage['content'];
    excess -= estimateTokens(message.content) - estimateTokens(content);
    fitted[index] = { role: 'user', content };
  };
  // The newest results, which the model has not seen yet, go last.
  for (const length of RESULT_CUTS)
    for (let index = 1; index < fitted.length - 1; index++) shrink(index, cutResult(length));
  const share = (index: number): number =>
    Math.max(Math.floor(tokens / (fitted[index]?.content.length || 1)), MIN_TEXT_LENGTH);
  shrink(fitted.length - 1, cutResult(share(fitted.length - 1)));
  shrink(0, (part) => (part.type === 'text' ? { ...part, text: cutText(part.text, share(0)) } : part));
  return fitted;
}

function cutResult(length: number): (part: Part) => Part {
  return (part) => {
    if (part.type !== 'tool_result') return part;
    return {
      ...part,
      content: part.content.map((each) =>
        each.type === 'text' ? { ...each, text: cutText(each.text, length) } : each,
      ),
    };
  };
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
