import type { Connection } from '#contracts';
import type { Egress } from '#egress';
import { SessionLost } from './remote-tool.js';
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

interface Kept {
  key: string;
  tenantId: string;
  opening: Promise<McpSession>;
  users: number;
  idle?: NodeJS.Timeout;
}

/** The open sessions of one process. */
export class McpSessions {
  /** In the order of their last use. */
  readonly #kept = new Map<string, Kept>();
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
      if (!(error instanceof SessionLost)) throw error;
      return this.#useOnce(request, work);
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#kept.values()].map((kept) => this.#close(kept)));
  }

  async #useOnce<Result>(request: SessionRequest, work: (session: McpSession) => Promise<Result>): Promise<Result> {
    const { key, tenantId } = request;
    const kept = this.#kept.get(key) ?? { key, tenantId, opening: this.#open(request), users: 0 };
    this.#kept.set(key, kept);
    kept.users++;
    clearTimeout(kept.idle);
    let session: McpSession | undefined;
    try {
      session = await kept.opening;
      return await work(session);
    } catch (error) {
      if (!session || error instanceof SessionLost) this.#forget(kept);
      throw error;
    } finally {
      if (--kept.users === 0) this.#rest(kept);
    }
  }

  /** The SDK is loaded on first use, so that a process with no MCP connection does not pay for it. */
  async #open({ tenantId, connection, onListChanged }: SessionRequest): Promise<McpSession> {
    // Looked up for each request, since a tenant may lose loopback access while its session is open.
    const egress: Pick<Egress, 'fetch'> = { fetch: (input, init) => this.egressOf(tenantId).fetch(input, init) };
    return (await import('./session.js')).McpSession.open(connection, egress, onListChanged);
  }

  #rest(kept: Kept): void {
    if (!this.#forget(kept)) return void this.#close(kept);
    this.#kept.set(kept.key, kept);
    kept.idle = setTimeout(() => void this.#close(kept), this.#limits.idleMs).unref();
    const idle = (): Kept[] => [...this.#kept.values()].filter(({ users }) => users === 0);
    const ofTenant = idle().filter(({ tenantId }) => tenantId === kept.tenantId);
    for (const surplus of ofTenant.slice(0, -this.#limits.perTenant)) void this.#close(surplus);
    for (const surplus of idle().slice(0, -this.#limits.perProcess)) void this.#close(surplus);
  }

  /** False if another session has replaced it. */
  #forget(kept: Kept): boolean {
    return this.#kept.get(kept.key) === kept && this.#kept.delete(kept.key);
  }

  async #close(kept: Kept): Promise<void> {
    this.#forget(kept);
    clearTimeout(kept.idle);
    await (await kept.opening.catch(() => undefined))?.close();
  }
}
