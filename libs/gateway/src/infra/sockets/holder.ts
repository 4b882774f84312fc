import { Batcher, PeriodicTask } from '#platform';
import type { Closure, HeldSocketsStore, Place } from './held-sockets.store.js';
import type { Holding } from './holding.js';
import { CLOSE } from './socket-route.js';

const RENEWALS_PER_LEASE = 3;
const REMOVE_AT_ONCE = 1000;
const REPLACED: Closure = { code: CLOSE.replaced, reason: 'a newer connection has taken its place' };

export interface HolderOptions {
  id: string;
  leaseMs: number;
  store: HeldSocketsStore;
  /** Carries out the requests to close that are waiting, which know their reason. */
  catchUp(): Promise<unknown>;
  onError(error: unknown): void;
}

function keyOf({ tenantId, name }: Place): string {
  return `${tenantId} ${name}`;
}

/** The sockets of this process, kept in step with their rows under one lease. */
export class Holder {
  readonly byId = new Map<string, Holding>();
  private readonly byPlace = new Map<string, Holding>();
  private readonly renewals: PeriodicTask;
  private readonly removals: Batcher<string, void>;
  private renewal?: Promise<void>;
  private renewedAt = -Infinity;
  private resigned = false;

  constructor(private readonly options: HolderOptions) {
    this.renewals = new PeriodicTask({
      pauseMs: options.leaseMs / RENEWALS_PER_LEASE,
      isNeeded: (): boolean => this.byId.size > 0,
      task: (): Promise<void> => this.renew(),
      onError: (error): void => options.onError(error),
    });
    this.removals = new Batcher({
      run: (ids): Promise<void[]> => options.store.remove(ids).then(() => []),
      share: (): number => 1 / REMOVE_AT_ONCE,
      isShared: (): boolean => true,
    });
  }

  at(place: Place): Holding | undefined {
    return this.byPlace.get(keyOf(place));
  }

  async hold(place: Place, holding: Holding): Promise<void> {
    const { id, leaseMs, store } = this.options;
    const { closed } = holding.socket;
    if (closed.aborted) return;
    // Before the row, since a call may come as soon as that is there.
    this.byId.set(holding.id, holding);
    closed.addEventListener('abort', () => this.release(place, holding));
    this.renewals.start();
    if (performance.now() - this.renewedAt > leaseMs / 2) await this.renew();
    while (!closed.aborted && !(await store.add(place, holding.id, id))) await this.evict(place, REPLACED);
    holding.isListed = true;
    if (closed.aborted) this.release(place, holding);
    else this.byPlace.set(keyOf(place), holding);
  }

  async evict(place: Place, closure: Closure): Promise<void> {
    const id = await this.options.store.evict(place, closure);
    if (id) this.byId.get(id)?.socket.close(closure.code, closure.reason);
  }

  /** Gives up every name with one statement. */
  async resign(): Promise<void> {
    this.resigned = true;
    await this.renewals.stop();
    await this.renewal;
    if (this.renewedAt > -Infinity) await this.options.store.resign(this.options.id);
  }

  private release(place: Place, holding: Holding): void {
    this.byId.delete(holding.id);
    if (this.at(place) === holding) this.byPlace.delete(keyOf(place));
    if (!holding.isListed || this.resigned) return;
    // If this fails, the next renewal or the end of the lease does it.
    this.removals.add(holding.id).catch((error: unknown) => this.options.onError(error));
  }

  private renew(): Promise<void> {
    return (this.renewal ??= this.renewAndCompare().finally(() => (this.renewal = undefined)));
  }

  private async renewAndCompare(): Promise<void> {
    const { id, leaseMs, store } = this.options;
    const listed = [...this.byId.values()].filter(({ isListed }) => isListed);
    const began = performance.now();
    const rows = new Set(await store.renew(id, leaseMs));
    this.renewedAt = began;
    const stale = [...rows].filter((row) => !this.byId.has(row));
    if (stale.length > 0) await store.remove(stale);
    // A row also goes with its tenant, and with a lease that lapsed long ago.
    const unlisted = listed.filter((holding) => !rows.has(holding.id));
    if (unlisted.length > 0) await this.options.catchUp();
    for (const { socket } of unlisted) socket.close(CLOSE.restarting, 'this connection is no longer known');
  }
}
