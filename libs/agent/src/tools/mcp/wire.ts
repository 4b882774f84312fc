import { Json } from '#contracts';
import type { Egress } from '#egress';
import { ToolError } from '../tool-error.js';

const MAX_ANSWER_BYTES = 4 * 1024 * 1024;

interface Outgoing {
  params: Json;
  controller: AbortController;
}

/**
 * What lies between the SDK and egress. The SDK rounds large numbers in a request, leaves the stream of a cancelled
 * one open, and goes on waiting for one whose stream has broken. So it is given a ticket in place of a request's
 * parameters, by which the request is known here.
 */
export class Wire {
  readonly #outgoing = new Map<number, Outgoing>();
  #tickets = 0;

  constructor(private readonly egress: Pick<Egress, 'fetch'>) {}

  async send<Result>(
    params: Json,
    signal: AbortSignal,
    request: (params: { ticket: number }, signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    signal.throwIfAborted();
    const ticket = ++this.#tickets;
    const controller = new AbortController();
    const stop = (): void => controller.abort(signal.reason);
    signal.addEventListener('abort', stop);
    this.#outgoing.set(ticket, { params, controller });
    try {
      return await request({ ticket }, controller.signal);
    } catch (error) {
      throw controller.signal.aborted ? controller.signal.reason : error;
    } finally {
      this.#outgoing.delete(ticket);
      signal.removeEventListener('abort', stop);
    }
  }

  async fetch(url: string | URL, init: RequestInit = {}): Promise<Response> {
    // Nothing here listens to what a server says unasked, so no stream is held open for it.
    if (init.method === 'GET' && !new Headers(init.headers).has('last-event-id'))
      return new Response(null, { status: 405 });
    const message = typeof init.body === 'string' ? Json.trusted(init.body) : undefined;
    const ticket = message?.get('params')?.get('ticket');
    if (!message || !ticket) return capped(await this.egress.fetch(url, init));
    const outgoing = this.#outgoing.get(ticket.value as number);
    if (!outgoing) throw new Error('the request was given up before it was sent');
    const { params, controller } = outgoing;
    const body = message.with('params', params).text;
    const response = await this.egress.fetch(url, { ...init, body, signal: controller.signal });
    return capped(response, (error) => {
      if (this.#outgoing.has(ticket.value as number)) controller.abort(error);
    });
  }
}

function capped(response: Response, onBreak?: (error: unknown) => void): Response {
  const reader = (response.body as ReadableStream<Uint8Array> | null)?.getReader();
  if (!reader) return response;
  let size = 0;
  const body = new ReadableStream<Uint8Array>({
    async pull(controller): Promise<void> {
      let chunk: Uint8Array | undefined;
      try {
        chunk = (await reader.read()).value;
        size += chunk?.length ?? 0;
        if (size > MAX_ANSWER_BYTES) {
          await reader.cancel();
          throw new ToolError('refused', `the server answered, but with more than ${MAX_ANSWER_BYTES} bytes`);
        }
      } catch (error) {
        if (response.ok) onBreak?.(error);
        throw error;
      }
      if (chunk) controller.enqueue(chunk);
      else controller.close();
    },
    cancel: (reason): Promise<void> => reader.cancel(reason),
  });
  return new Response(body, response);
}
