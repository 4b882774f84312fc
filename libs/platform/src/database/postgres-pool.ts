import { Socket } from 'node:net';
import pg from 'pg';
import { type ClientOptions, PostgresClient } from './client.js';
import { type DatabaseFault, faultError, faultOf } from './errors.js';

/** Sockets that can be destroyed together: a server that is frozen, or whose host is gone, never closes them itself. */
export class SocketSet {
  private readonly open = new Set<Socket>();

  readonly create = (): Socket => {
    const socket = new Socket();
    this.open.add(socket);
    return socket.once('close', () => this.open.delete(socket));
  };

  /** Statements in flight fail at once, as they would on a server that went down. */
  destroyAll(): void {
    for (const socket of this.open) socket.destroy();
  }
}

type ConnectCallback = (error: Error | undefined, client: pg.PoolClient | undefined, done: () => void) => void;

const IDLE_MS = 60_000;
/** How long a spare connection is kept where connections are scarce, and another process may be waiting for one. */
const RECYCLE_MS = 1000;
/** These keep a new connection from being made, and leave those that are open as good as they were. */
const REFUSALS = new Set<DatabaseFault | undefined>(['too_many_connections', 'login_refused', 'read_only']);

/**
 * pg's pool, with three changes. It refuses at once while the database is unavailable, so that no caller waits for a
 * timeout to learn that.
 *
 * A pooler in session mode has few server connections, 20 by default, and leaves further clients waiting. So a
 * caller takes whichever comes first, a new connection or one that is given back, where pg would have it wait for
 * the new one. And behind a pooler, connections beyond the first are given up soon, so that all processes get turns.
 */
export class PostgresPool extends pg.Pool {
  /** Connections that are open, whether idle or in use. */
  established = 0;
  private readonly waiters: { callback: ConnectCallback; sequence: number }[] = [];
  private lastSequence = 0;
  /** Requests to pg's pool that it has not answered. There are never fewer than waiters. */
  private requests = 0;
  private recycledAt = 0;

  constructor(
    options: ClientOptions & { max: number },
    private readonly outage: () => DatabaseFault | undefined = () => undefined,
  ) {
    super({
      ...options,
      max: Math.min(options.max, Number(options.target.parameters.connection_limit || Infinity)),
      connectionTimeoutMillis: Math.max(options.connectionTimeoutMillis, options.target.connectTimeoutMs ?? 0),
      idleTimeoutMillis: IDLE_MS,
      Client: PostgresClient as unknown as typeof pg.Client,
    });
    // Keep one open connection. pg's minimum also counts those that are still opening, so they are added to it.
    Object.defineProperty(this.options, 'min', { get: () => 1 + this.requests - this.waitingCount });
    this.on('error', () => {});
    this.on('remove', () => this.established--);
    this.on('connect', (client) => {
      this.established++;
      if (isPooled(client)) this.options.idleTimeoutMillis = RECYCLE_MS;
    });
    this.on('release', () => {
      if (this.waiters.length > this.waitingCount) process.nextTick(() => this.useIdle());
    });
  }

  override connect(): Promise<pg.PoolClient>;
  override connect(callback: ConnectCallback): void;
  override connect(callback?: ConnectCallback): Promise<pg.PoolClient> | void {
    if (!callback) {
      return new Promise((resolve, reject) =>
        this.connect((error, client) => (error ? reject(error) : resolve(client!))),
      );
    }
    const fault = this.outage();
    if (fault) return process.nextTick(callback, faultError(fault));
    this.waiters.push({ callback, sequence: ++this.lastSequence });
    this.request();
  }

  private useIdle(): void {
    if (!this.ending && Math.min(this.waiters.length, this.idleCount) > this.waitingCount) this.request();
  }

  private request(): void {
    const sequenceAtRequest = this.lastSequence;
    this.requests++;
    super.connect((error, client, release) => {
      this.requests--;
      if (error) {
        this.fail(error, sequenceAtRequest);
      } else if (this.waiters.length === 0) {
        release();
      } else if (this.established > 1 && isPooled(client!) && this.shouldRecycle()) {
        release(true);
        this.request();
      } else {
        this.waiters.shift()!.callback(undefined, client, release);
      }
    });
  }

  /** A caller that arrived after the failed request was made gets a request of its own, with a full timeout. */
  private fail(error: Error, sequenceAtRequest: number): void {
    const fault = faultOf(error);
    const isAtLimit = this.established > 0 && REFUSALS.has(fault);
    if (isAtLimit) this.shrinkToEstablished();
    if (isAtLimit && fault === 'too_many_connections') this.options.idleTimeoutMillis = RECYCLE_MS;
    if (this.waiters.length <= this.requests) return;
    if (isAtLimit || (this.waiters[0]!.sequence > sequenceAtRequest && !this.outage())) this.request();
    else this.waiters.shift()!.callback(error, undefined, () => {});
  }

  /** No more connections can be had, so for a while callers wait for those that there are. */
  private shrinkToEstablished(): void {
    const { max } = this.options;
    if (max <= this.established) return;
    this.options.max = this.established;
    setTimeout(() => (this.options.max = Math.max(this.options.max, max)), RECYCLE_MS).unref();
  }

  /** A busy pool has no idle connection to give up, so it closes a working one now and then. */
  private shouldRecycle(): boolean {
    if (performance.now() - this.recycledAt < RECYCLE_MS) return false;
    this.recycledAt = performance.now();
    return true;
  }
}

function isPooled(client: pg.PoolClient): boolean {
  return client instanceof PostgresClient && client.isPooled;
}
