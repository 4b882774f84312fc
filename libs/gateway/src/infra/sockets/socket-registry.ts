import { Batcher, PeriodicTask } from '#platform';
import type { CloseFrame, HeldSocketsStore, SocketAddress } from './held-sockets.store.js';
import type { RegisteredSocket } from './registered-socket.js';
import { CLOSE } from './socket-route.js';

const RENEWALS_PER_LEASE = 3;
const REMOVE_AT_ONCE = 1000;
const REPLACED: CloseFrame = { code: CLOSE.replaced, reason: 'a newer connection has taken its place' };

export interface SocketRegistryOptions {
  id: string;
  leaseMs: number;
  store: HeldSocketsStore;
  /** Carries out any waiting requests to close a socket, so that it is closed with the right reason. */
  catchUp(): Promise<unknown>;
  onError(error: unknown): void;
}

function keyOf({ tenantId, name }: SocketAddress): string {
  return `${tenantId} ${name}`;
}

/**
 * The sockets of this process, kept in step with their rows under one lease. Unlike a lease on work, it is not lost for
 * good when it runs out: the sockets are still open, and count as connected again after the next renewal.
 */
export class SocketRegistry {
  readonly byId = new Map<string, RegisteredSocket>();
  private readonly byAddress = new Map<string, RegisteredSocket>();
  private readonly renewals: PeriodicTask;
  private readonly removals: Batcher<string, void>;
  private renewal?: Promise<void>;
  private renewedAt = -Infinity;
  private isUnregistered = false;

  constructor(private readonly options: SocketRegistryOptions) {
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

  at(address: SocketAddress): RegisteredSocket | undefined {
    return this.byAddress.get(keyOf(address));
  }

  async register(address: SocketAddress, registered: RegisteredSocket): Promise<void> {
    const { id, leaseMs, store } = this.options;
    const { closed } = registered.socket;
    if (closed.aborted) return;
    // Before the row is inserted, since a call may come as soon as the row exists.
    this.byId.set(registered.id, registered);
    closed.addEventListener('abort', () => this.release(address, registered));
    this.renewals.start();
    if (performance.now() - this.renewedAt > leaseMs / 2) await this.renew();
    while (!closed.aborted && !(await store.add(address, registered.id, id))) await this.evict(address, REPLACED);
    registered.isListed = true;
    if (closed.aborted) this.release(address, registered);
    else this.byAddress.set(keyOf(address), registered);
  }

  async evict(address: SocketAddress, closeFrame: CloseFrame): Promise<void> {
    const id = await this.options.store.evict(address, closeFrame);
    if (id) this.byId.get(id)?.socket.close(closeFrame.code, closeFrame.reason);
  }

  /** Removes the rows of all this process's sockets with one statement. */
  async unregisterAll(): Promise<void> {
    this.isUnregistered = true;
    await this.renewals.stop();
    await this.renewal;
    if (this.renewedAt > -Infinity) await this.options.store.removeHolder(this.options.id);
  }

  private release(address: SocketAddress, registered: RegisteredSocket): void {
    this.byId.delete(registered.id);
    if (this.at(address) === registered) this.byAddress.delete(keyOf(address));
    if (!registered.isListed || this.isUnregistered) return;
    // If this fails, the next renewal or the end of the lease does it.
    this.removals.add(registered.id).catch((error: unknown) => this.options.onError(error));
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
    // A socket's row is also deleted with its tenant, and when the lease ran out long ago.
    const unlisted = listed.filter((registered) => !rows.has(registered.id));
    if (unlisted.length > 0) await this.options.catchUp();
    for (const { socket } of unlisted) socket.close(CLOSE.restarting, 'this connection is no longer known');
  }
}
