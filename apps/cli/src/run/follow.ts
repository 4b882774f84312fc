import { setTimeout as sleep } from 'node:timers/promises';
import { Json } from '#contracts';
import type { Api } from '../api/api.js';
import { EXIT, Failure } from '../api/failure.js';
import { serverEvents } from '#sdk';

const RETRY_MS = 1000;
const GIVE_UP_MS = 60_000;
/** Three of the server's heartbeats. */
const SILENCE_MS = 45_000;

/** Each of a run's events once, as far as `done`, over as many connections as that takes. */
export async function* follow(api: Api, runId: string, signal: AbortSignal, onCut: () => void): AsyncGenerator<Json> {
  let lastId = '0';
  for (let cutAt: number | undefined; ;) {
    const quiet = new AbortController();
    const silence = setTimeout(() => quiet.abort(), SILENCE_MS);
    const end = (): void => quiet.abort();
    signal.addEventListener('abort', end);
    async function* heard(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
      for await (const chunk of chunks) {
        cutAt = undefined;
        silence.refresh();
        yield chunk;
      }
    }
    try {
      signal.throwIfAborted();
      const chunks = await api.stream(`/v1/runs/${runId}/stream`, { 'last-event-id': lastId }, quiet.signal);
      for await (const { id, data } of serverEvents(heard(chunks))) {
        lastId = id;
        const event = Json.parseSyntax(data);
        yield event;
        if (event.get('type')?.value === 'done') return;
      }
    } catch (error) {
      if (error instanceof Failure && error.exitCode !== EXIT.unavailable) throw error;
    } finally {
      clearTimeout(silence);
      signal.removeEventListener('abort', end);
    }
    signal.throwIfAborted();
    if (cutAt === undefined) onCut();
    cutAt ??= performance.now();
    if (performance.now() - cutAt > GIVE_UP_MS) {
      const advice = `the run goes on, and GET /v1/runs/${runId} has its result`;
      throw new Failure(`no answer from ${api.url} for a minute; ${advice}`, EXIT.unavailable);
    }
    await sleep(RETRY_MS);
  }
}
