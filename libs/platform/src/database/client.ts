import { once } from 'node:events';
import { Socket } from 'node:net';
import { connect as startTls, TLSSocket } from 'node:tls';
import pg from 'pg';
import { guardAuthentication } from './authentication.js';
import {
  type ConnectError,
  isRefusedByRule,
  joinConnectErrors,
  toConnectError,
  UnsuitableServer,
} from './connect-error.js';
import { noteFailure, passwordFor, type Server, serversInOrder, type SslMode, type Target } from './target.js';
import { tlsOptions } from './tls-options.js';

// pg makes one attempt at one server, and reads `sslmode` differently from libpq, the library behind psql. Hookline
// promises to connect wherever psql does, so PostgresClient opens the connection itself. It tries each of the URL's
// servers in turn, with and without TLS as `sslmode` allows, and gives the open socket to pg only for the login.
//
// A pg client is meant to connect once. To make several attempts with one, this resets some of pg's private fields and
// replaces its Connection object each time. Run client.db.test.ts and hosting.db.test.ts after any upgrade of pg.

export type SessionSettings = Record<string, string | number>;

export interface ClientOptions {
  target: Target;
  /** Set once connected, with those that all of Hookline relies on. Null leaves the session as it is. */
  session: SessionSettings | null;
  /** For each server, unless the URL has a `connect_timeout`. */
  connectionTimeoutMillis: number;
  query_timeout?: number;
  createSocket?: () => Socket;
  /** A connection that reached a standby would stay there, failing its writes and reading the past, so it is refused. */
  needsWrites?: boolean;
  /** Told of each failure to connect, and of each error that the server sends afterwards. */
  onError?: (error: Error) => void;
}

/** A server, a database or a role may have other defaults. Prisma, for one, reads every time as if it were in UTC. */
const REQUIRED_SETTINGS: SessionSettings = {
  TimeZone: 'UTC',
  DateStyle: 'ISO',
  IntervalStyle: 'postgres',
  standard_conforming_strings: 'on',
  default_transaction_isolation: 'read committed',
  // A connection that listens is idle for as long as there is no work. Pools close their own spare ones.
  idle_session_timeout: 0,
};

/** The attempts at one server, in order. `offer` asks for TLS, and goes on without it if the server has none. */
type Encryption = 'none' | 'offer' | 'demand';
const ENCRYPTION_ATTEMPTS: Partial<Record<SslMode, Encryption[]>> = {
  disable: ['none'],
  allow: ['none', 'offer'],
  prefer: ['offer', 'none'],
};
const SSL_REQUEST = Buffer.from('0000000804d2162f', 'hex');
const KEEP_ALIVE_SECONDS = 10;
const FULL_POOLER_ADVICE = 'if it is a pooler, it has no free server connection, so raise its pool size';
/** pg's private fields, as they are before it first connects. */
const INITIAL_PG_STATE = {
  _connecting: false,
  _connected: false,
  _connectionError: false,
  _ended: false,
  _queryable: true,
};

/**
 * Every connection to PostgreSQL is one of these. Session settings are sent as a statement after the login, since
 * PgBouncer refuses a login that carries them.
 */
export class PostgresClient extends pg.Client {
  /** Whether a pooler stands between this and the server. */
  isPooled = false;
  private isOpening = false;
  private isDestroyed = false;

  constructor(private readonly options: ClientOptions) {
    const { target, query_timeout } = options;
    super({ user: target.user, database: target.database, query_timeout, ssl: false, sslnegotiation: 'postgres' });
  }

  /**
   * A broken connection fails its own query. With no listener its error would also end the process, and a listener of
   * our own would not do, since BullMQ removes them all when it closes a connection.
   */
  override emit(event: string | symbol, ...details: unknown[]): boolean {
    return (event !== 'error' || this.listenerCount(event) > 0) && super.emit(event, ...details);
  }

  override connect(): Promise<this>;
  override connect(callback: (error: never, client: never) => void): void;
  override connect(callback?: (error: never, client: never) => void): Promise<this> | void {
    this.isOpening = true;
    const opened = this.open().finally(() => (this.isOpening = false));
    if (!callback) return opened;
    const done = callback as (error: unknown, client?: this) => void;
    opened.then((client) => done(null, client), done);
  }

  override end(): Promise<void>;
  override end(callback: (error: Error) => void): void;
  override end(callback?: (error: Error) => void): Promise<void> | void {
    if (this.isOpening) this.destroy();
    return callback ? super.end(callback) : super.end();
  }

  /** Fails whatever is in flight at once, the connecting too. */
  destroy(): void {
    this.isDestroyed = true;
    this.connection.stream.destroy();
  }

  /** Settings that this server does not know are skipped. */
  async configure(settings: SessionSettings): Promise<void> {
    await this.query(
      `SELECT set_config(key, value, false) FROM json_each_text($1) WHERE current_setting(key, true) IS NOT NULL`,
      [JSON.stringify({ ...REQUIRED_SETTINGS, ...settings })],
    );
  }

  /** pg calls this for the login. Its own would read the PG* variables a second time. */
  getStartupConf(): Record<string, string> {
    const { user, database, parameters } = this.options.target;
    const application_name = parameters.application_name || parameters.fallback_application_name || 'hookline';
    return { user, database, application_name, ...(parameters.options ? { options: parameters.options } : {}) };
  }

  private async open(): Promise<this> {
    const { target, onError } = this.options;
    const failures: ConnectError[] = [];
    for (const server of serversInOrder(target)) {
      const startedAt = performance.now();
      try {
        await this.openServer(server);
        if (onError) this.connection.on('errorMessage', onError);
        return this;
      } catch (error) {
        failures.push(toConnectError(error as Error, target, server));
        if (this.isDestroyed) break;
        noteFailure(server, performance.now() - startedAt);
      }
    }
    const failure = joinConnectErrors(failures);
    if (!this.isDestroyed) onError?.(failure);
    throw failure;
  }

  private async openServer(server: Server): Promise<void> {
    const [first, second] =
      'path' in server.address
        ? ENCRYPTION_ATTEMPTS.disable!
        : (ENCRYPTION_ATTEMPTS[this.options.target.sslMode] ?? []);
    try {
      await this.attempt(server, first ?? 'demand');
    } catch (error) {
      const hadTls = this.connection.stream instanceof TLSSocket;
      const failedTls = hadTls && !(error instanceof pg.DatabaseError || error instanceof UnsuitableServer);
      const otherWayMayWork = (hadTls || first === 'none') && (failedTls || isRefusedByRule(error));
      if (!second || !otherWayMayWork || this.isDestroyed) throw error;
      await this.attempt(server, second).catch((next: unknown) => {
        throw isRefusedByRule(next) && first === 'offer' ? error : next;
      });
    }
  }

  private async attempt(server: Server, encryption: Encryption): Promise<void> {
    const { target, createSocket, connectionTimeoutMillis } = this.options;
    const socket = createSocket?.() ?? new Socket();
    const connection = new pg.Connection({ stream: () => socket });
    Object.assign(this, INITIAL_PG_STATE, { connection, host: server.host, port: server.port });
    let fail!: (error: Error) => void;
    const failed = new Promise<never>((_, reject) => (fail = reject));
    failed.catch(() => {});
    socket.on('error', fail).once('close', () => fail(new Error('Connection terminated')));
    const timeoutMs = target.connectTimeoutMs ?? connectionTimeoutMillis;
    let isLoggedIn = false;
    const giveUp = (): void =>
      fail(
        isLoggedIn
          ? new UnsuitableServer(`took the login but no statement in ${timeoutMs / 1000} s; ${FULL_POOLER_ADVICE}`)
          : new Error(`no answer in ${timeoutMs / 1000} s`),
      );
    const timer = timeoutMs > 0 ? setTimeout(giveUp, timeoutMs) : undefined;
    const step = <Result>(work: Promise<Result>): Promise<Result> => Promise.race([work, failed]);
    try {
      await step(once(socket.connect(server.address), 'connect'));
      const { keepalives, keepalives_idle } = target.parameters;
      socket.setNoDelay().setKeepAlive(keepalives !== '0', (Number(keepalives_idle) || KEEP_ALIVE_SECONDS) * 1000);
      if (encryption !== 'none' && (await step(this.negotiate(socket, encryption)))) {
        const stream = startTls({ ...tlsOptions(target, server.host), socket }).on('error', fail);
        Object.assign(connection, { stream });
        await step(once(stream, 'secureConnect'));
      }
      await step(this.logIn(server));
      isLoggedIn = true;
      await step(this.prepareSession());
    } catch (error) {
      // Detach pg from this connection, or its closing would end the next attempt too.
      for (const name of connection.eventNames()) if (name !== 'end') connection.removeAllListeners(name);
      connection.on('error', () => {}).emit('end');
      connection.removeAllListeners('end').stream.destroy();
      socket.destroy();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  /** Whether to begin TLS. */
  private async negotiate(socket: Socket, encryption: Encryption): Promise<boolean> {
    const { parameters, sslMode } = this.options.target;
    if (parameters.sslnegotiation === 'direct') return true;
    socket.write(SSL_REQUEST);
    const answer = String(await once(socket, 'data'));
    if (answer === 'S') return true;
    // Anything beyond the one letter is another protocol, or data that an attacker injected before the encryption.
    if (answer !== 'N')
      throw new UnsuitableServer('does not answer as PostgreSQL does; check the port in DATABASE_URL');
    if (encryption === 'demand') throw new UnsuitableServer(`does not offer TLS, which sslmode=${sslMode} demands`);
    return false;
  }

  private async logIn(server: Server): Promise<void> {
    const { target } = this.options;
    const { stream } = this.connection;
    function password(): string {
      if (stream.destroyed) throw new Error('Connection terminated');
      const wants = `wants a password for "${target.user}"`;
      let found: string | undefined;
      try {
        found = passwordFor(target, server);
      } catch (error) {
        throw new UnsuitableServer(`${wants}, and ${(error as Error).message}`, 'login_refused');
      }
      if (!found) throw new UnsuitableServer(`${wants}; add it to DATABASE_URL`, 'login_refused');
      return found;
    }
    const enableChannelBinding = stream instanceof TLSSocket && target.parameters.channel_binding !== 'disable';
    Object.assign(this, { password, enableChannelBinding });
    // pg calls `connect` on the stream that it is given, and this one is connected already.
    Object.assign(stream, { connect: () => process.nextTick(() => stream.emit('connect')) });
    guardAuthentication(this.connection, target.parameters);
    await super.connect();
  }

  private async prepareSession(): Promise<void> {
    const { target, session, needsWrites } = this.options;
    const { rows } = await this.query<{ pid: number; 'read-write': boolean; primary: boolean }>(
      `SELECT pg_backend_pid() AS pid, current_setting('transaction_read_only') = 'off' AS "read-write",
         NOT pg_is_in_recovery() AS "primary"`,
    );
    // A pooler makes up the process id that it gives at the login.
    this.isPooled = rows[0]!.pid !== Reflect.get(this, 'processID');
    const wanted = target.parameters.target_session_attrs;
    const isUnwanted = (wanted === 'read-write' || wanted === 'primary') && !rows[0]![wanted];
    if (isUnwanted || (needsWrites && !rows[0]!['read-write'])) {
      // A pooler would keep this server connection, and go on handing it out when its address leads to the primary again.
      if (this.isPooled) await this.query('SELECT pg_terminate_backend(pg_backend_pid())').catch(() => {});
      const reason = isUnwanted
        ? `is not ${wanted}, which target_session_attrs demands`
        : 'is read-only; point DATABASE_URL at the primary';
      throw new UnsuitableServer(reason, 'read_only');
    }
    if (session) await this.configure(session);
  }
}

/** Opens a connection outside any pool. Until it has ended, an abort fails whatever is in flight on it. */
export async function connectClient(options: ClientOptions, signal?: AbortSignal): Promise<PostgresClient> {
  signal?.throwIfAborted();
  const client = new PostgresClient(options);
  const destroy = (): void => client.destroy();
  const stopListening = (): void => signal?.removeEventListener('abort', destroy);
  signal?.addEventListener('abort', destroy);
  try {
    return (await client.connect()).once('end', stopListening);
  } catch (error) {
    stopListening();
    throw error;
  }
}

/** Runs the work on a connection of its own, and ends that afterwards. */
export async function withClient<Result>(
  options: ClientOptions,
  signal: AbortSignal | undefined,
  work: (client: PostgresClient) => Promise<Result>,
): Promise<Result> {
  const client = await connectClient(options, signal);
  try {
    return await work(client);
  } finally {
    await client.end();
  }
}
