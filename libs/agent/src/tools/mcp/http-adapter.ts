import { type JSONRPCMessage, ProtocolError } from '@modelcontextprotocol/client';
import { createParser } from 'eventsource-parser';
import { DEFAULT_LIMITS, Json, Problem } from '#contracts';
import type { Egress } from '#egress';
import { ToolError } from '../tool-error.js';
import { SessionLostError } from './remote-tool.js';

/** A made-up Last-Event-ID, with which a session asks the adapter to open the notification stream. */
export const NOTIFICATION_STREAM = 'hookline-unasked';
/** How long a server has to end a stream after its answer, which keeps the connection for the next request. */
const LINGER_MS = 1000;

/** Put in a request's `_meta` to identify it, and removed before the request is sent. */
export type RequestTag = { tag: number };

interface PendingRequest {
  arguments?: Json;
  resolve(result: Json): void;
  reject(error: unknown): void;
  /** Aborting it makes the SDK cancel the request. */
  cancel: AbortController;
  /** Aborting it closes the request's response streams. */
  streams: AbortController;
  /** The JSON-RPC id whose response is awaited. One request may take several messages. */
  id?: string;
  /** Why its stream broke, if it did. It may yet be resumed. */
  broken?: unknown;
}

/**
 * The `fetch` given to the MCP SDK, which works around four of its faults: it rounds large numbers, rejects a whole
 * list or result over one odd entry, leaves a cancelled request's stream open, and keeps waiting after a stream has
 * ended. Each request is tagged so that it can be tracked here, and its arguments and result pass as exact text.
 */
export class McpHttpAdapter {
  readonly #pending = new Map<number, PendingRequest>();
  #lastTag = 0;
  #isLost = false;

  /** With `hasOneStream` it speaks HTTP+SSE, where all answers come in one stream and the session ends with it. */
  constructor(
    private readonly egress: Pick<Egress, 'fetch'>,
    readonly hasOneStream: boolean,
  ) {}

  /** `start` makes the request through the SDK. Resolves to the exact result. */
  async send(
    signal: AbortSignal,
    start: (tag: RequestTag, signal: AbortSignal) => Promise<unknown>,
    exactArguments?: Json,
  ): Promise<Json> {
    signal.throwIfAborted();
    if (this.#isLost) throw new SessionLostError(new ToolError('other', 'the server has ended the session'), {});
    const tag = ++this.#lastTag;
    const [cancel, streams] = [new AbortController(), new AbortController()];
    const stop = (): void => cancel.abort(signal.reason);
    signal.addEventListener('abort', stop);
    try {
      return await new Promise<Json>((resolve, reject) => {
        this.#pending.set(tag, { arguments: exactArguments, resolve, reject, cancel, streams });
        cancel.signal.addEventListener('abort', () => reject(cancel.signal.reason));
        start({ tag }, cancel.signal).then((result) => resolve(Json.of(result)), reject);
      });
    } finally {
      this.#pending.delete(tag);
      signal.removeEventListener('abort', stop);
      if (cancel.signal.aborted) streams.abort();
      else setTimeout(() => streams.abort(), LINGER_MS).unref();
    }
  }

  /** Options for the transport, which alone knows when a stream can no longer be resumed. */
  streamOptionsOf(message: JSONRPCMessage): { requestSignal?: AbortSignal; onRequestStreamEnd?: () => void } {
    const pending = 'params' in message && this.#pending.get(message.params?._meta?.tag as number);
    if (!pending || !('id' in message)) return {};
    return {
      requestSignal: pending.streams.signal,
      onRequestStreamEnd: (): void => {
        if (pending.id === String(message.id)) abortUnanswered(pending);
      },
    };
  }

  async fetch(url: string | URL, init: RequestInit = {}): Promise<Response> {
    if ((init.method ?? 'GET') === 'GET') return this.#get(url, init);
    const message = typeof init.body === 'string' ? Json.trusted(init.body) : undefined;
    const params = message?.get('params');
    const meta = params?.get('_meta');
    const tag = meta?.get('tag');
    if (!message || !params || !meta || !tag) return this.#observe(await this.egress.fetch(url, init), () => []);
    const pending = this.#pending.get(tag.value as number);
    if (!pending) throw new Error('the request was given up before it was sent');
    const id = (pending.id = String(message.get('id')?.value));
    const rest = meta.without('tag');
    const bare = rest.members()?.size ? params.with('_meta', rest) : params.without('_meta');
    const body = message.with('params', pending.arguments ? bare.with('arguments', pending.arguments) : bare).text;
    const response = await this.egress.fetch(url, { ...init, body });
    return this.#observe(response, () => (pending.id === id && !this.hasOneStream ? [pending] : []));
  }

  async #get(url: string | URL, init: RequestInit): Promise<Response> {
    const headers = new Headers(init.headers);
    const lastEvent = headers.get('last-event-id');
    // The SDK would hold a stream open for every session, and open a lost one again.
    if (this.hasOneStream ? this.#isLost : lastEvent === null) return new Response(null, { status: 405 });
    if (lastEvent === NOTIFICATION_STREAM) headers.delete('last-event-id');
    const response = await this.egress.fetch(url, { ...init, headers });
    return this.#observe(response, () => (lastEvent === NOTIFICATION_STREAM ? [] : [...this.#pending.values()]));
  }

  /** `waiting` gives the requests whose answers this response may hold. */
  #observe(response: Response, waiting: () => PendingRequest[]): Response {
    const isStream = isEventStream(response);
    return observeMessages(response, {
      onMessage: (text): void => {
        if (response.ok) this.#read(text);
      },
      onEnd: (error): void => {
        if (!response.ok) return;
        if (this.hasOneStream && isStream) this.#isLost = true;
        const mayResume = isStream && !this.hasOneStream && !(error instanceof ToolError);
        for (const pending of waiting()) {
          pending.broken = error;
          if (!mayResume) abortUnanswered(pending);
        }
      },
    });
  }

  #read(text: string): void {
    try {
      const json = Json.parseSyntax(text);
      for (const message of json.items() ?? [json]) this.#settle(message);
    } catch (error) {
      if (error instanceof Problem && error.code === 'too_large')
        throw new ToolError(
          'refused',
          `the server answered, but with more than ${DEFAULT_LIMITS.jsonValues} JSON values`,
        );
      // Ignore invalid messages. The request then fails when its stream ends.
    }
  }

  #settle(message: Json): void {
    const id = String(message.get('id')?.value);
    const pending = [...this.#pending.values()].find((each) => each.id === id);
    if (!pending || message.get('method')) return;
    const [result, error] = [message.get('result'), message.get('error')];
    // The SDK answers such a result itself, with another message or with an error.
    const goesOn = result?.get('resultType')?.value === 'input_required';
    pending.id = undefined;
    if (error?.kind === 'object') {
      const { code, message: said = '' } = error.value as { code: number; message?: string };
      pending.reject(new ProtocolError(code, said));
    } else if (!goesOn) pending.resolve(result ?? Json.EMPTY_OBJECT);
  }
}

function abortUnanswered({ id, cancel, broken }: PendingRequest): void {
  if (id !== undefined) cancel.abort(broken ?? new ToolError('other', 'the server ended its answer with no result'));
}

const MAX_MESSAGE_BYTES = 4 * 1024 * 1024;

export interface MessageObserver {
  /** The exact text of one JSON-RPC message. What this throws ends the response. */
  onMessage(text: string): void;
  /** `error` is unset if the whole body arrived. */
  onEnd(error?: unknown): void;
}

function isEventStream({ headers }: Response): boolean {
  return /^text\/event-stream/i.test(headers.get('content-type') ?? '');
}

/** Passes the response through, showing each message to the observer. Limits a message's size, not the stream's. */
function observeMessages(response: Response, observer: MessageObserver): Response {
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
    if ((size += chunk?.length ?? 0) > MAX_MESSAGE_BYTES)
      throw new ToolError('refused', `the server answered, but with more than ${MAX_MESSAGE_BYTES} bytes`);
    const text = decoder.decode(chunk, { stream: chunk !== undefined });
    if (events) events.feed(text);
    else whole += text;
    if (!chunk && whole) observer.onMessage(whole);
    return chunk;
  };
  const body = new ReadableStream<Uint8Array>({
    async pull(controller): Promise<void> {
      const chunk = await read().catch((error: unknown) => {
        reader.cancel().catch(() => {});
        observer.onEnd(error);
        throw error;
      });
      if (chunk) return controller.enqueue(chunk);
      observer.onEnd();
      controller.close();
    },
    cancel: (reason): Promise<void> => reader.cancel(reason),
  });
  return new Response(body, response);
}
