import { Socket } from 'node:net';
import pg from 'pg';

/** A broken connection fails its own query; without a listener it would also end the process. */
export class SturdyClient extends pg.Client {
  constructor(config?: pg.ClientConfig) {
    super(config);
    this.on('error', () => {});
  }
}

function awayError(): Error {
  return Object.assign(new Error('the database is away'), { code: 'ECONNABORTED' });
}

/** Sockets that can be cut together: a server that is frozen, or whose host is gone, never closes them itself. */
export class Sockets {
  private readonly open = new Set<Socket>();

  /** For pg's `stream` option. */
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

/** Refuses at once while the database is away, so that no caller waits out a timeout to learn it. */
export class GuardedPool extends pg.Pool {
  constructor(
    config: pg.PoolConfig,
    private readonly isAway: () => boolean,
  ) {
    super({ ...config, Client: SturdyClient });
    this.on('error', () => {});
  }

  override connect(): Promise<pg.PoolClient>;
  override connect(callback: Connected): void;
  override connect(callback?: Connected): Promise<pg.PoolClient> | void {
    if (!this.isAway()) return callback ? super.connect(callback) : super.connect();
    if (!callback) return Promise.reject(awayError());
    process.nextTick(callback, awayError());
  }
}
