import type { Schemas } from '../client.js';
import { parseJson } from '../exact-json.js';
import { serverEvents } from '../server-events.js';
import { HooklineError, refusalOf } from './error.js';
import type { Deadline } from './timing.js';
import type { Transport } from './transport.js';
import { Outage } from './waiting.js';

/** Three of the comments that an idle stream gets. */
const SILENCE_MS = 45_000;

export type RunEvent =
  | { type: 'status'; status: Schemas['Run']['status']; approvalId?: string | null }
  | { type: 'text' | 'thinking'; text: string }
  | { type: 'reset'; reason: string }
  | { type: 'tool_start'; id: string; name: string; input: unknown }
  | ({ type: 'tool_end' } & Schemas['ToolCall'])
  | { type: 'plan'; plan: Schemas['RunPlan'] }
  | ({ type: 'done' } & Schemas['Run']);

/** `number` counts up from 1. A later stream can go on `after` it. */
export type RunStreamEvent = RunEvent & { number: number };

/** Each event of a run once, up to `done`, over as many connections as that takes. */
export async function* runStream(
  transport: Transport,
  id: string,
  { after = 0, signal }: { after?: number; signal?: AbortSignal },
): AsyncGenerator<RunStreamEvent, void> {
  const outage = new Outage(transport);
  for (;;) {
    const deadline = transport.deadline(SILENCE_MS, signal);
    let failure: unknown;
    try {
      const call = { method: 'GET', route: '/v1/runs/{id}/stream', path: { id }, query: { after } };
      const response = await transport.open(call, deadline.signal);
      if (response.status === 204) return;
      if (!response.body || !response.headers.get('content-type')?.startsWith('text/event-stream')) {
        await response.body?.cancel();
        throw refusalOf(response, '', transport.url);
      }
      for await (const { id: number, data } of serverEvents(chunksOf(response.body, transport, deadline, outage))) {
        signal?.throwIfAborted();
        after = Number(number);
        const event = { ...(parseJson(data) as RunEvent), number: after };
        yield event;
        if (event.type === 'done') return;
      }
      failure = new HooklineError('connection_failed', `the stream of ${id} ended before the run did`);
    } catch (error) {
      failure = error;
    } finally {
      deadline.end();
    }
    await outage.bear(failure, signal);
  }
}

async function* chunksOf(
  body: ReadableStream<Uint8Array>,
  transport: Transport,
  deadline: Deadline,
  outage: Outage,
): AsyncGenerator<Uint8Array> {
  const reader = body.getReader();
  try {
    for (let chunks = 0; ; chunks++) {
      deadline.reset(SILENCE_MS);
      const { done, value } = await transport.reaching(reader.read(), deadline.signal);
      if (done) return;
      // Time that the caller spends on an event is not silence.
      deadline.reset(Infinity);
      // A greeting alone does not show that the stream works.
      if (chunks > 0 || new TextDecoder().decode(value).includes('data:')) outage.end();
      yield value;
    }
  } finally {
    await reader.cancel().catch(() => {});
  }
}
