import { Socket } from 'node:net';
import pg from 'pg';
import { type ClientOptions, SturdyClient } from './client.js';
import { isOutOfConnections } from './errors.js';

function awayError(): Error {
  return Object.assign(new Error('the database is away'), { code: 'ECONNABORTED' });
}

/** Sockets that can be cut together: a server that is frozen, or whose host is gone, never closes them itself. */
export class Sockets {
  private readonly open = new Set<Socket>();

  readonly create = (): Socket => {
    const socket = new Socket();
    this.open.add(socket);
    return socket.once('close', () => this.open.delete(socket));
  };

  /** Statements in flight fail at once, as they would on a server that went down. */
  cut(): void {
    for (const socket of this.open) socket.destroy();
  }
}

type Connected = (error: Error | undefined, client: pg.PoolClient | undefined, done: () => void) => void;

const IDLE_MS = 60_000;
/** Where connections are scarce, one that is kept here is one that another process may be waiting for. */
const TURN_MS = 1000;

/**
 * Refuses at once while the database is away, so that no caller waits out a timeout to learn it.
 *
 * A pooler in session mode has few server connections, 20 by default, and leaves further clients waiting. So a
 * caller takes whichever comes first, a new connection or one that is given back, where pg would have it wait for
 * the new one. And behind a pooler, connections beyond the first are given up soon, so that all processes get turns.
 */
export class GuardedPool extends pg.Pool {
  private readonly waiters: { callback: Connected; ticket: number }[] = [];
  private tickets = 0;
  /** Requests to pg's pool that it has not answered. There are never fewer than waiters. */
  private requests = 0;
  private established = 0;
  private lastTurn = 0;

  constructor(
    options: ClientOptions & { max: number },
    private readonly isAway: () => boolean = () => false,
  ) {
    super({
      ...options,
      max: Math.min(options.max, Number(options.target.parameters.connection_limit || Infinity)),
      connectionTimeoutMillis: Math.max(options.connectionTimeoutMillis, options.target.connectTimeoutMs ?? 0),
      idleTimeoutMillis: IDLE_MS,
      Client: SturdyClient as unknown as typeof pg.Client,
    });
    // One open connection is always kept. pg counts those that are still opening too.
    Object.defineProperty(this.options, 'min', { get: () => 1 + this.requests - this.waitingCount });
    this.on('error', () => {});
    this.on('remove', () => this.established--);
    this.on('connect', (client) => {
      this.established++;
      if (isPooled(client)) this.options.idleTimeoutMillis = TURN_MS;
    });
    this.on('release', () => {
      if (this.waiters.length > this.waitingCount) process.nextTick(() => this.useIdle());
    });
  }

  override connect(): Promise<pg.PoolClient>;
  override connect(callback: Connected): void;
  override connect(callback?: Connected): Promise<pg.PoolClient> | void {
    if (!callback) {
      return new Promise((resolve, reject) =>
        this.connect((error, client) => (error ? reject(error) : resolve(client!))),
      );
    }
    if (this.isAway()) return process.nextTick(callback, awayError());
    this.waiters.push({ callback, ticket: ++this.tickets });
    this.request();
  }

  private useIdle(): void {
    if (!this.ending && Math.min(this.waiters.length, this.idleCount) > this.waitingCount) this.request();
  }

  private request(): void {
    const lastTicket = this.tickets;
    this.requests++;
    super.connect((error, client, release) => {
      this.requests--;
      if (error) {
        this.fail(error, lastTicket);
      } else if (this.waiters.length === 0) {
        release();
      } else if (this.established > 1 && isPooled(client!) && this.takeTurn()) {
        release(true);
        this.request();
      } else {
        this.waiters.shift()!.callback(undefined, client, release);
      }
    });
  }

  /** A caller that came after the failed request was made has not had its own try, nor its time. */
  private fail(error: Error, lastTicket: number): void {
    const isAtLimit = this.established > 0 && isOutOfConnections(error);
    if (isAtLimit) this.makeDo();
    if (this.waiters.length <= this.requests) return;
    if (isAtLimit || (this.waiters[0]!.ticket > lastTicket && !this.isAway())) this.request();
    else this.waiters.shift()!.callback(error, undefined, () => {});
  }

  /** The server allows no more connections, so for a while callers wait for those that there are. */
  private makeDo(): void {
    const { max } = this.options;
    if (max <= this.established) return;
    Object.assign(this.options, { max: this.established, idleTimeoutMillis: TURN_MS });
    setTimeout(() => (this.options.max = Math.max(this.options.max, max)), TURN_MS).unref();
  }

  /** A busy pool has no idle connection to give up, so it closes a working one now and then. */
  private takeTurn(): boolean {
    if (performance.now() - this.lastTurn < TURN_MS) return false;
    this.lastTurn = performance.now();
    return true;
  }
}

function isPooled(client: pg.PoolClient): boolean {
  return client instanceof SturdyClient && client.isPooled;
}
