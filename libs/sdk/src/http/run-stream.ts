import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { HooklineError, responseError } from './errors.js';
import type { Deadline, Reconnector } from './retry.js';
import type { Transport } from './transport.js';

/** An idle stream gets a heartbeat every 15 s. After three missed ones, the connection is taken for dead. */
const IDLE_TIMEOUT_MS = 45_000;

export interface ServerEvent {
  id: string;
  data: string;
}

/** Reads the server-sent events that have an id. An event that the stream cuts short is dropped. */
export async function* serverEvents(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<ServerEvent> {
  for await (const { id, data } of parseEventStream(chunks)) yield { id, data };
}

async function* parseEventStream(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<EventSourceMessage & ServerEvent> {
  const decoder = new TextDecoder();
  const parsed: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (message) => parsed.push(message) });
  for await (const chunk of chunks) {
    parser.feed(decoder.decode(chunk, { stream: true }));
    for (const { id, event, data } of parsed.splice(0)) if (id !== undefined) yield { id, event, data };
  }
}

export interface FollowRunOptions {
  reconnector: Reconnector;
  /** The number of the last event that the caller already has. */
  after?: number;
  signal?: AbortSignal;
  /** Called each time a connection is made, also the first time. */
  onConnect?: () => void;
}

/**
 * Yields each event of a run once, with its JSON unparsed, up to and including `done`. When the connection breaks, it
 * connects again and asks for the events after the last one that it yielded.
 */
export async function* followRun(
  transport: Transport,
  runId: string,
  { reconnector, after = 0, signal, onConnect }: FollowRunOptions,
): AsyncGenerator<{ number: number; data: string }, void> {
  for (;;) {
    const deadline = transport.deadline(IDLE_TIMEOUT_MS, signal);
    try {
      const call = { method: 'GET', route: '/v1/runs/{id}/stream', path: { id: runId }, query: { after } };
      const response = await transport.open(call, deadline.signal);
      // The run has ended, and the caller has all of its events.
      if (response.status === 204) return;
      if (!response.body || !response.headers.get('content-type')?.startsWith('text/event-stream')) {
        await response.body?.cancel();
        throw responseError(response, '', transport.url);
      }
      onConnect?.();
      const chunks = readChunks(response.body, transport, deadline, reconnector);
      for await (const { id, event, data } of parseEventStream(chunks)) {
        signal?.throwIfAborted();
        after = Number(id);
        yield { number: after, data };
        if (event === 'done') return;
      }
      throw new HooklineError('connection_failed', `the stream of ${runId} ended before the run did`);
    } catch (error) {
      signal?.throwIfAborted();
      await reconnector.waitOrThrow(error, signal);
    } finally {
      deadline.dispose();
    }
  }
}

async function* readChunks(
  body: ReadableStream<Uint8Array>,
  transport: Transport,
  deadline: Deadline,
  reconnector: Reconnector,
): AsyncGenerator<Uint8Array> {
  const reader = body.getReader();
  try {
    for (let chunks = 0; ; chunks++) {
      deadline.reset(IDLE_TIMEOUT_MS);
      const { done, value } = await transport.withNetworkErrors(reader.read(), deadline.signal);
      if (done) return;
      // The time that the caller spends on an event does not count towards the idle timeout.
      deadline.reset(Infinity);
      // Every connection opens with a `retry:` line, which alone does not show that the stream works.
      if (chunks > 0 || new TextDecoder().decode(value).includes('data:')) reconnector.reset();
      yield value;
    }
  } finally {
    await reader.cancel().catch(() => {});
  }
}
