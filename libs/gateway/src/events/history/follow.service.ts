import { Inject, Injectable } from '@nestjs/common';
import { invalidField, type Json } from '#contracts';
import { checkEventPattern } from '#hooks';
import { type Log, ShutdownController } from '#platform';
import { DEFAULT_PAGE, LOG, LongPollWatcher } from '../../infra/index.js';
import { ConfigCacheStore, type KeyHolder } from '../../tenancy/index.js';
import { eventJson, FollowedEventsDto, type FollowQuery } from './events.dto.js';
import { seqCursor, typePrefixOf } from './events.store.js';
import { type FollowPosition, FollowStore } from './follow.store.js';
import { HorizonStore } from './horizon.store.js';

const POLL_MS = 100;
const MAX_WAITING = 2000;

export type FollowResult = Omit<FollowedEventsDto, 'items'> & { items: Json[] };

/** A long poll for new events. All who wait share one query, and none holds a connection. */
@Injectable()
export class FollowService {
  private readonly watch: LongPollWatcher;

  constructor(
    private readonly store: FollowStore,
    private readonly horizon: HorizonStore,
    private readonly configs: ConfigCacheStore,
    private readonly stopping: ShutdownController,
    @Inject(LOG) log: Log,
  ) {
    this.watch = new LongPollWatcher({
      doing: 'waiting for events',
      pollMs: POLL_MS,
      capacity: MAX_WAITING,
      stop: stopping.signal,
      stillOpen: (names): Promise<string[]> => this.withoutNews(names),
      log,
    });
  }

  async follow(caller: KeyHolder, query: FollowQuery, gone: AbortSignal): Promise<FollowResult> {
    const { tenantId } = caller;
    const { sessionKey, verdict, limit = DEFAULT_PAGE, wait = 0 } = query;
    const prefix = typePrefixOf(query);
    const patterns = prefix ? [`${prefix}*`] : patternsOf(query.type ?? '*');
    const wanted = { patterns, sessionKey, verdict, limit };
    const deadline = Date.now() + wait * 1000;
    let position = seqCursor(query) ?? (await this.store.lastUpTo(tenantId, (await this.horizon.current()).issued));
    for (;;) {
      const { safe } = await this.horizon.current();
      const { rows, caughtUp, ...reached } = await this.store.read({ tenantId, position }, safe, wanted);
      position = reached.position;
      const over = Date.now() >= deadline || gone.aborted || this.stopping.signal.aborted;
      if (rows.length > 0 || !caughtUp || over) {
        return { items: rows.map(eventJson), nextCursor: String(position), caughtUp };
      }
      this.watch.checkCapacity(tenantId);
      await this.watch.wait(tenantId, `${tenantId} ${position}`, deadline - Date.now(), gone);
      caller.recheck(await this.configs.current(tenantId));
    }
  }

  private async withoutNews(names: string[]): Promise<string[]> {
    const places = names.map((name): FollowPosition => {
      const [tenantId = '', position = ''] = name.split(' ');
      return { tenantId, position: BigInt(position) };
    });
    const news = await this.store.haveNewEvents(places, (await this.horizon.current()).safe);
    return names.filter((_, at) => !news[at]);
  }
}

function patternsOf(list: string): string[] {
  const patterns = list.split(',').map((pattern) => pattern.trim());
  const error = patterns.map((pattern) => checkEventPattern(pattern)).find(Boolean);
  if (error) throw invalidField('type', `type: ${error}`);
  return patterns;
}
