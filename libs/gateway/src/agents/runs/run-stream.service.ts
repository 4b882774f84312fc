import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { Inject, Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { FeedEntry } from '#agent';
import { Json, Problem, stringify } from '#contracts';
import { isDatabaseUnavailable, type Log, ShutdownController } from '#platform';
import { callerGone, type CallerSignal, LOG } from '../../infra/index.js';
import { ConfigCacheStore, type KeyHolder } from '../../tenancy/index.js';
import { FeedMasker } from './run-masking.js';
import { toToolCallDto } from './run-record.js';
import { RunWatchStore } from './run-watch.store.js';
import { RunsService } from './runs.service.js';

/** How often a quiet stream gets a comment line, and the caller's API key is checked again. */
const HEARTBEAT_MS = 15_000;
const HEADERS = {
  'content-type': 'text/event-stream; charset=utf-8',
  'cache-control': 'no-cache, no-transform',
  'x-accel-buffering': 'no',
};

/** A run's feed as server-sent events. It ends with `done`; any other end means "connect again". */
@Injectable()
export class RunStreamService {
  constructor(
    private readonly runs: RunsService,
    private readonly watch: RunWatchStore,
    private readonly configs: ConfigCacheStore,
    private readonly stopping: ShutdownController,
    @Inject(LOG) private readonly log: Log,
  ) {}

  async stream(caller: KeyHolder, id: string, after: number, reply: FastifyReply): Promise<void> {
    const mask = await this.runs.maskFor(caller, await this.runs.findAccessible(caller, id, ['read']));
    this.watch.checkCapacity(caller.tenantId);
    const { ended, last } = await this.watch.read({ id, after });
    // This is how an EventSource that has had `done` is told to stop connecting again.
    if (ended && after > last) return void reply.code(204).send();
    reply.hijack();
    reply.raw.writeHead(200, { ...HEADERS, 'x-request-id': reply.request.id }).write('retry: 1000\n\n');
    const gone = callerGone(reply);
    try {
      await this.follow(caller, id, Math.min(after, last), reply.raw, gone, mask && new FeedMasker(mask));
      reply.raw.end();
    } catch (error) {
      const expected = gone.aborted || error instanceof Problem || isDatabaseUnavailable(error);
      if (!expected) this.log.warn({ err: error, tenantId: caller.tenantId, runId: id }, "a run's stream was cut");
      reply.raw.destroy();
    } finally {
      gone.turn?.leave();
    }
  }

  private async follow(
    caller: KeyHolder,
    id: string,
    from: number,
    response: ServerResponse,
    gone: CallerSignal,
    masker?: FeedMasker,
  ): Promise<void> {
    let after = masker ? 0 : from;
    let heartbeatAt = performance.now();
    let isBehind = true;
    while (!gone.aborted && !this.stopping.signal.aborted) {
      const { entries, last, ended } = await this.watch.read({ id, after, mayOverrun: isBehind });
      after = entries.at(-1)?.number ?? after;
      const hasSucceeded =
        masker && ended && after >= last && (await this.runs.find(caller, id)).status === 'succeeded';
      const text = (masker ? await masker.push(entries, hasSucceeded === true) : entries)
        .filter(({ number }) => number > from)
        .map(({ number, entry }) => formatServerEvent(number, entry.type, toEventData(entry)))
        .join('');
      const isTaken = !text || response.write(text);
      if (!isTaken) gone.turn?.setUnsent(response.writableLength);
      gone.turn?.leave();
      if (!isTaken) await once(response, 'drain', { signal: gone }).finally(() => gone.turn?.setUnsent(0));
      // A stream that keeps up needs no turn: it reads little, and in one statement with the others.
      isBehind = after < last;
      if (isBehind || ended) await gone.turn?.take();
      if (isBehind) continue;
      if (ended) {
        response.write(formatServerEvent(last + 1, 'done', { type: 'done', ...(await this.runs.find(caller, id)) }));
        return gone.turn?.setUnsent(response.writableLength);
      }
      await this.watch.waitForEntries(caller.tenantId, { id, after }, HEARTBEAT_MS, gone);
      if (performance.now() - heartbeatAt < HEARTBEAT_MS) continue;
      heartbeatAt = performance.now();
      await gone.turn?.take();
      caller.recheck(await this.configs.current(caller.tenantId));
      gone.turn?.leave();
      response.write(':\n\n');
    }
  }
}

function toEventData(entry: FeedEntry): object {
  if (entry.type === 'tool_end') return { type: entry.type, ...toToolCallDto(entry) };
  return entry.type === 'tool_start' ? { ...entry, input: Json.trusted(entry.input) } : entry;
}

/** Exact JSON can have line breaks between its tokens, and an event's data must be one line. */
function formatServerEvent(id: number, type: string, data: object): string {
  return `id: ${id}\nevent: ${type}\ndata: ${stringify(data).replace(/[\r\n]/g, ' ')}\n\n`;
}
