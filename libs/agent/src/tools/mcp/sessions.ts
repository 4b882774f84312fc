import type { Connection } from '#contracts';
import type { Egress } from '#egress';
import { SessionLost } from './remote-tool.js';
import type { McpSession } from './session.js';

const IDLE_MS = 60_000;
/** Past this many, a session is closed as soon as it is idle. */
const MAX_KEPT = 100;

interface Kept {
  opening: Promise<McpSession>;
  users: number;
  idle?: NodeJS.Timeout;
}

/** The open sessions of one process. */
export class McpSessions {
  readonly #kept = new Map<string, Kept>();

  constructor(
    private readonly egress: Egress,
    private readonly idleMs = IDLE_MS,
  ) {}

  /** Work with the same key shares a session. If the server has forgotten that one, the work gets a new one. */
  async use<Result>(
    key: string,
    connection: Connection,
    work: (session: McpSession) => Promise<Result>,
  ): Promise<Result> {
    try {
      return await this.#useOnce(key, connection, work);
    } catch (error) {
      if (!(error instanceof SessionLost)) throw error;
      return this.#useOnce(key, connection, work);
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#kept].map(([key, kept]) => this.#close(key, kept)));
  }

  async #useOnce<Result>(
    key: string,
    connection: Connection,
    work: (session: McpSession) => Promise<Result>,
  ): Promise<Result> {
    const kept = this.#kept.get(key) ?? { opening: this.#open(connection), users: 0 };
    this.#kept.set(key, kept);
    kept.users++;
    clearTimeout(kept.idle);
    let session: McpSession | undefined;
    try {
      session = await kept.opening;
      return await work(session);
    } catch (error) {
      if (!session || error instanceof SessionLost) this.#forget(key, kept);
      throw error;
    } finally {
      if (--kept.users === 0) this.#rest(key, kept);
    }
  }

  /** The SDK is loaded on first use, so that a process with no MCP connection does not pay for it. */
  async #open(connection: Connection): Promise<McpSession> {
    return (await import('./session.js')).McpSession.open(connection, this.egress);
  }

  #rest(key: string, kept: Kept): void {
    if (this.#kept.get(key) !== kept || this.#kept.size > MAX_KEPT) void this.#close(key, kept);
    else kept.idle = setTimeout(() => void this.#close(key, kept), this.idleMs).unref();
  }

  #forget(key: string, kept: Kept): void {
    if (this.#kept.get(key) === kept) this.#kept.delete(key);
  }

  async #close(key: string, kept: Kept): Promise<void> {
    this.#forget(key, kept);
    clearTimeout(kept.idle);
    await (await kept.opening.catch(() => undefined))?.close();
  }
}
