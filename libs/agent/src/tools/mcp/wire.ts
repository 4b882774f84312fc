import { type JSONRPCMessage, ProtocolError } from '@modelcontextprotocol/client';
import { Json } from '#contracts';
import type { Egress } from '#egress';
import { ToolError } from '../tool-error.js';
import { isEventStream, tapped } from './message-tap.js';
import { SessionLost } from './remote-tool.js';

/** A made-up Last-Event-ID, with which a session asks the adapter to open the notification stream. */
export const UNASKED_STREAM = 'hookline-unasked';
/** How long a server has to end a stream after its answer, which keeps the connection for the next request. */
const LINGER_MS = 1000;

/** Put in a request's `_meta` to identify it, and removed before the request is sent. */
export type Ticket = { ticket: number };

interface Outgoing {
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
export class Wire {
  readonly #outgoing = new Map<number, Outgoing>();
  #tickets = 0;
  #isLost = false;

  /** With `hasOneStream` it speaks HTTP+SSE, where all answers come in one stream and the session ends with it. */
  constructor(
    private readonly egress: Pick<Egress, 'fetch'>,
    readonly hasOneStream: boolean,
  ) {}

  /** `start` makes the request through the SDK. Resolves to the exact result. */
  async send(
    signal: AbortSignal,
    start: (ticket: Ticket, signal: AbortSignal) => Promise<unknown>,
    exactArguments?: Json,
  ): Promise<Json> {
    signal.throwIfAborted();
    if (this.#isLost) throw new SessionLost(new ToolError('other', 'the server has ended the session'), {});
    const ticket = ++this.#tickets;
    const [cancel, streams] = [new AbortController(), new AbortController()];
    const stop = (): void => cancel.abort(signal.reason);
    signal.addEventListener('abort', stop);
    try {
      return await new Promise<Json>((resolve, reject) => {
        this.#outgoing.set(ticket, { arguments: exactArguments, resolve, reject, cancel, streams });
        cancel.signal.addEventListener('abort', () => reject(cancel.signal.reason));
        start({ ticket }, cancel.signal).then((result) => resolve(Json.of(result)), reject);
      });
    } finally {
      this.#outgoing.delete(ticket);
      signal.removeEventListener('abort', stop);
      if (cancel.signal.aborted) streams.abort();
      else setTimeout(() => streams.abort(), LINGER_MS).unref();
    }
  }

  /** Options for the transport, which alone knows when a stream can no longer be resumed. */
  streamOptionsOf(message: JSONRPCMessage): { requestSignal?: AbortSignal; onRequestStreamEnd?: () => void } {
    const outgoing = 'params' in message && this.#outgoing.get(message.params?._meta?.ticket as number);
    if (!outgoing || !('id' in message)) return {};
    return {
      requestSignal: outgoing.streams.signal,
      onRequestStreamEnd: (): void => {
        if (outgoing.id === String(message.id)) giveUp(outgoing);
      },
    };
  }

  async fetch(url: string | URL, init: RequestInit = {}): Promise<Response> {
    if ((init.method ?? 'GET') === 'GET') return this.#get(url, init);
    const message = typeof init.body === 'string' ? Json.trusted(init.body) : undefined;
    const params = message?.get('params');
    const meta = params?.get('_meta');
    const ticket = meta?.get('ticket');
    if (!message || !params || !meta || !ticket) return this.#tapped(await this.egress.fetch(url, init), () => []);
    const outgoing = this.#outgoing.get(ticket.value as number);
    if (!outgoing) throw new Error('the request was given up before it was sent');
    const id = (outgoing.id = String(message.get('id')?.value));
    const rest = meta.without('ticket');
    const bare = rest.members()?.size ? params.with('_meta', rest) : params.without('_meta');
    const body = message.with('params', outgoing.arguments ? bare.with('arguments', outgoing.arguments) : bare).text;
    const response = await this.egress.fetch(url, { ...init, body });
    return this.#tapped(response, () => (outgoing.id === id && !this.hasOneStream ? [outgoing] : []));
  }

  async #get(url: string | URL, init: RequestInit): Promise<Response> {
    const headers = new Headers(init.headers);
    const lastEvent = headers.get('last-event-id');
    // The SDK would hold a stream open for every session, and open a lost one again.
    if (this.hasOneStream ? this.#isLost : lastEvent === null) return new Response(null, { status: 405 });
    if (lastEvent === UNASKED_STREAM) headers.delete('last-event-id');
    const response = await this.egress.fetch(url, { ...init, headers });
    return this.#tapped(response, () => (lastEvent === UNASKED_STREAM ? [] : [...this.#outgoing.values()]));
  }

  /** `waiting` gives the requests whose answers this response may hold. */
  #tapped(response: Response, waiting: () => Outgoing[]): Response {
    const isStream = isEventStream(response);
    return tapped(response, {
      onMessage: (text): void => {
        if (response.ok) this.#read(text);
      },
      onEnd: (error): void => {
        if (!response.ok) return;
        if (this.hasOneStream && isStream) this.#isLost = true;
        const mayResume = isStream && !this.hasOneStream && !(error instanceof ToolError);
        for (const outgoing of waiting()) {
          outgoing.broken = error;
          if (!mayResume) giveUp(outgoing);
        }
      },
    });
  }

  #read(text: string): void {
    try {
      const json = Json.parseSyntax(text);
      for (const message of json.items() ?? [json]) this.#settle(message);
    } catch {
      // Ignore invalid messages. The request then fails when its stream ends.
    }
  }

  #settle(message: Json): void {
    const id = String(message.get('id')?.value);
    const outgoing = [...this.#outgoing.values()].find((each) => each.id === id);
    if (!outgoing || message.get('method')) return;
    const [result, error] = [message.get('result'), message.get('error')];
    // The SDK answers such a result itself, with another message or with an error.
    const goesOn = result?.get('resultType')?.value === 'input_required';
    outgoing.id = undefined;
    if (error?.kind === 'object') {
      const { code, message: said = '' } = error.value as { code: number; message?: string };
      outgoing.reject(new ProtocolError(code, said));
    } else if (!goesOn) outgoing.resolve(result ?? Json.EMPTY_OBJECT);
  }
}

function giveUp({ id, cancel, broken }: Outgoing): void {
  if (id !== undefined) cancel.abort(broken ?? new ToolError('other', 'the server ended its answer with no result'));
}
