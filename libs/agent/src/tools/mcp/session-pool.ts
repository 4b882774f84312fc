import type { Connection } from '#contracts';
import type { Egress } from '#egress';
import { SessionLostError } from './remote-tool.js';
import type { McpSession } from './session.js';

export interface SessionLimits {
  idleMs: number;
  /** How many idle sessions stay open. Beyond either limit, the least recently used is closed. */
  perTenant: number;
  perProcess: number;
}

const DEFAULT_LIMITS: SessionLimits = { idleMs: 15 * 60_000, perTenant: 200, perProcess: 1000 };

/** A session to be found or opened. Work with the same key shares one. */
export interface SessionRequest {
  key: string;
  tenantId: string;
  connection: Connection;
  /** Called when the server notifies this session that its tools have changed. */
  onListChanged: () => void;
}

interface PooledSession {
  key: string;
  tenantId: string;
  opening: Promise<McpSession>;
  users: number;
  idle?: NodeJS.Timeout;
}

/** The open sessions of one process. */
export class McpSessionPool {
  /** In the order of their last use. */
  readonly #sessions = new Map<string, PooledSession>();
  readonly #limits: SessionLimits;

  constructor(
    private readonly egressOf: (tenantId: string) => Egress,
    limits?: Partial<SessionLimits>,
  ) {
    this.#limits = { ...DEFAULT_LIMITS, ...limits };
  }

  /** If the server has forgotten the session, the work gets a new one. */
  async use<Result>(request: SessionRequest, work: (session: McpSession) => Promise<Result>): Promise<Result> {
    try {
      return await this.#useOnce(request, work);
    } catch (error) {
      if (!(error instanceof SessionLostError)) throw error;
      return this.#useOnce(request, work);
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#sessions.values()].map((pooled) => this.#close(pooled)));
  }

  async #useOnce<Result>(request: SessionRequest, work: (session: McpSession) => Promise<Result>): Promise<Result> {
    const { key, tenantId } = request;
    const pooled = this.#sessions.get(key) ?? { key, tenantId, opening: this.#open(request), users: 0 };
    this.#sessions.set(key, pooled);
    pooled.users++;
    clearTimeout(pooled.idle);
    let session: McpSession | undefined;
    try {
      session = await pooled.opening;
      return await work(session);
    } catch (error) {
      if (!session || error instanceof SessionLostError) this.#forget(pooled);
      throw error;
    } finally {
      if (--pooled.users === 0) this.#release(pooled);
    }
  }

  /** The SDK is loaded on first use, so that a process with no MCP connection does not pay for it. */
  async #open({ tenantId, connection, onListChanged }: SessionRequest): Promise<McpSession> {
    // Looked up for each request, since a tenant may lose loopback access while its session is open.
    const egress: Pick<Egress, 'fetch'> = { fetch: (input, init) => this.egressOf(tenantId).fetch(input, init) };
    return (await import('./session.js')).McpSession.open(connection, egress, onListChanged);
  }

  #release(pooled: PooledSession): void {
    if (!this.#forget(pooled)) return void this.#close(pooled);
    this.#sessions.set(pooled.key, pooled);
    pooled.idle = setTimeout(() => void this.#close(pooled), this.#limits.idleMs).unref();
    const idle = (): PooledSession[] => [...this.#sessions.values()].filter(({ users }) => users === 0);
    const ofTenant = idle().filter(({ tenantId }) => tenantId === pooled.tenantId);
    for (const surplus of ofTenant.slice(0, -this.#limits.perTenant)) void this.#close(surplus);
    for (const surplus of idle().slice(0, -this.#limits.perProcess)) void this.#close(surplus);
  }

  /** False if another session has replaced it. */
  #forget(pooled: PooledSession): boolean {
    return this.#sessions.get(pooled.key) === pooled && this.#sessions.delete(pooled.key);
  }

  async #close(pooled: PooledSession): Promise<void> {
    this.#forget(pooled);
    clearTimeout(pooled.idle);
    await (await pooled.opening.catch(() => undefined))?.close();
  }
}
