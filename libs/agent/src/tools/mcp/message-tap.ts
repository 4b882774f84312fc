import { createParser } from 'eventsource-parser';
import { ToolError } from '../tool-error.js';

const MAX_MESSAGE_BYTES = 4 * 1024 * 1024;

export interface MessageObserver {
  /** The exact text of one JSON-RPC message. */
  onMessage(text: string): void;
  /** `error` is unset if the whole body arrived. */
  onEnd(error?: unknown): void;
}

export function isEventStream({ headers }: Response): boolean {
  return /^text\/event-stream/i.test(headers.get('content-type') ?? '');
}

/** Passes the response through, showing each message to the observer. Limits a message's size, not the stream's. */
export function observeMessages(response: Response, observer: MessageObserver): Response {
  const reader = (response.body as ReadableStream<Uint8Array> | null)?.getReader();
  if (!reader) return response;
  const decoder = new TextDecoder();
  let whole = '';
  let size = 0;
  const events =
    isEventStream(response) &&
    createParser({
      onEvent({ event = 'message', data }) {
        size = 0;
        if (event === 'message' && data) observer.onMessage(data);
      },
    });
  const read = async (): Promise<Uint8Array | undefined> => {
    const { value: chunk } = await reader.read();
    if ((size += chunk?.length ?? 0) > MAX_MESSAGE_BYTES) {
      await reader.cancel();
      throw new ToolError('refused', `the server answered, but with more than ${MAX_MESSAGE_BYTES} bytes`);
    }
    const text = decoder.decode(chunk, { stream: chunk !== undefined });
    if (events) events.feed(text);
    else whole += text;
    return chunk;
  };
  const body = new ReadableStream<Uint8Array>({
    async pull(controller): Promise<void> {
      const chunk = await read().catch((error: unknown) => {
        observer.onEnd(error);
        throw error;
      });
      if (chunk) return controller.enqueue(chunk);
      if (whole) observer.onMessage(whole);
      observer.onEnd();
      controller.close();
    },
    cancel: (reason): Promise<void> => reader.cancel(reason),
  });
  return new Response(body, response);
}
