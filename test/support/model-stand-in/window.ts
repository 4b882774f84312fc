import { Refusal } from './script.js';

export interface ContextWindow {
  tokens: number;
  /** Its words for a request that does not fit. Unset: it drops the oldest messages in silence, as Ollama does. */
  refusal?: (tokens: number, window: number, maxTokens: number) => string;
  /** `max_tokens` counts against the window. */
  countsAnswer?: boolean;
  /** Unset: 4. */
  bytesPerToken?: number;
}

/** What the model gets to see of a chat request, and the server's count of that. */
export function withinWindow(body: any, window: ContextWindow): { messages: any[]; tokens: number } {
  const { tokens: size, refusal, countsAnswer, bytesPerToken = 4 } = window;
  const count = (messages: any[]) =>
    Math.ceil(Buffer.byteLength(JSON.stringify([body.system, body.tools, messages])) / bytesPerToken);
  let { messages } = body;
  if (refusal) {
    const answer = countsAnswer ? (body.max_tokens ?? body.max_completion_tokens) : 0;
    if (count(messages) + answer > size) throw new Refusal(refusal(count(messages) + answer, size, answer));
  }
  const first = messages[0].role === 'system' ? 1 : 0;
  while (count(messages) > size && messages.length > first + 1) messages = messages.toSpliced(first, 1);
  return { messages, tokens: Math.min(count(messages), size) };
}
