// What api processes must share about MCP traffic, since a client's next request may reach any of them. There are three
// kinds of row, each under a keyed digest, and none holds any text of a message:
//
// - A claim on a request's id within its session. A server tells requests apart only by id, so with two of one id it
//   could send the result of one as the answer to the other, where hooks would judge it as the wrong tool's.
// - A cancellation, for the process in which that request waits.
// - A task, with the event of the call that began it, so that its result is judged as that call's.

import { Inject, Injectable } from '@nestjs/common';
import { Database, type Log, Vault } from '#platform';
import { Housekeeping, LOG, LongPollWatcher } from '../../infra/index.js';

const HOUR_MS = 3_600_000;
/** A claim whose request was never answered lasts this long. */
const CLAIM_MS = 24 * HOUR_MS;
const CANCELLATION_MS = 60_000;
const TASK_MS = 30 * 24 * HOUR_MS;
const POLL_MS = 200;
const EXPIRY_BATCH = 1000;
/** The statement does not wait for the disk. The commit of the call's event, which follows, takes it there too. */
const WITHOUT_FLUSH = "set_config('synchronous_commit', 'off', true)";

/** Who is talking to which server. */
export interface McpScope {
  tenantId: string;
  /** Names the server, and the session if it has them. Ids are unique within it. */
  channel: string;
  /** Names the key and the customer. */
  owner: string;
  /** Tells the owner's clients apart, as far as that is possible. */
  client: string;
}

export interface KnownTask {
  isOwn: boolean;
  eventId: string;
}

@Injectable()
export class McpStateStore {
  private readonly watcher: LongPollWatcher;

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    @Inject(LOG) log: Log,
  ) {
    this.watcher = new LongPollWatcher({
      doing: 'waiting for MCP servers',
      pollMs: POLL_MS,
      // A request that is open when the process stops has not been cancelled.
      stop: new AbortController().signal,
      stillOpen: (watches): Promise<string[]> => this.notCancelled(watches),
      log,
    });
  }

  /** False if the id is in use. */
  async claim(scope: McpScope, id: string): Promise<boolean> {
    const rows = await this.database.query(
      `INSERT INTO hookline.mcp_state (key, tenant_id, created_at, expires_at) VALUES ($1, $2, $3, $4)
       ON CONFLICT (key) DO NOTHING RETURNING ${WITHOUT_FLUSH}`,
      [this.keyOf(scope, 'claim', id), scope.tenantId, new Date(), new Date(Date.now() + CLAIM_MS)],
      'claim_mcp_id',
    );
    return rows.length > 0;
  }

  async release(scope: McpScope, id: string): Promise<void> {
    const key = this.keyOf(scope, 'claim', id);
    await this.database.query(
      `DELETE FROM hookline.mcp_state WHERE key = $1 RETURNING ${WITHOUT_FLUSH}`,
      [key],
      'release_mcp_id',
    );
  }

  cancel(scope: McpScope, id: string): Promise<void> {
    return this.put(scope, this.cancellationKey(scope, id), CANCELLATION_MS);
  }

  /** Calls `onCancel` if the client cancels the request, between `since` and when `done` aborts. */
  watch(scope: McpScope, id: string, since: number, done: AbortSignal, onCancel: () => void): void {
    const watch = `${this.cancellationKey(scope, id)} ${since}`;
    void this.watcher.wait(scope.tenantId, watch, CLAIM_MS, done).then(() => done.aborted || onCancel());
  }

  /** Without waiting for the next poll. `since` is when the request came, by `Date.now()`. */
  async isCancelled(scope: McpScope, id: string, since: number): Promise<boolean> {
    return (await this.notCancelled([`${this.cancellationKey(scope, id)} ${since}`])).length === 0;
  }

  /** A cancellation from before a request came was meant for an earlier one with its id. */
  private async notCancelled(watches: string[]): Promise<string[]> {
    const parts = watches.map((watch) => watch.split(' ') as [key: string, since: string]);
    const rows = await this.database.query<{ key: string; at: Date }>(
      'SELECT key, created_at AS at FROM hookline.mcp_state WHERE key = ANY ($1)',
      [parts.map(([key]) => key)],
    );
    const times = new Map(rows.map(({ key, at }) => [key, at.getTime()]));
    return parts.filter(([key, since]) => (times.get(key) ?? 0) < Number(since)).map((watch) => watch.join(' '));
  }

  addTask(scope: McpScope, taskId: string, eventId: string): Promise<void> {
    return this.put(scope, this.keyOf(scope, 'task', taskId), TASK_MS, this.ownerOf(scope), eventId);
  }

  /** In the order of the ids. */
  async findTasks(scope: McpScope, taskIds: string[]): Promise<(KnownTask | undefined)[]> {
    const keys = taskIds.map((taskId) => this.keyOf(scope, 'task', taskId));
    const rows = await this.database.query<KnownTask & { key: string }>(
      'SELECT key, owner = $2 AS "isOwn", event_id AS "eventId" FROM hookline.mcp_state WHERE key = ANY ($1)',
      [keys, this.ownerOf(scope)],
    );
    const tasks = new Map(rows.map((row) => [row.key, row]));
    return keys.map((key) => tasks.get(key));
  }

  @Housekeeping('expire what is kept of MCP traffic', { duty: 0.05 })
  async expire(): Promise<boolean> {
    const removed = await this.database.query(
      `DELETE FROM hookline.mcp_state WHERE ctid = ANY (ARRAY(
         SELECT ctid FROM hookline.mcp_state WHERE expires_at < $1 LIMIT ${EXPIRY_BATCH} FOR UPDATE SKIP LOCKED)) RETURNING 1`,
      [new Date()],
    );
    return removed.length === EXPIRY_BATCH;
  }

  private async put(
    { tenantId }: McpScope,
    key: string,
    keepMs: number,
    owner?: string,
    eventId?: string,
  ): Promise<void> {
    await this.database.query(
      `INSERT INTO hookline.mcp_state (key, tenant_id, created_at, expires_at, owner, event_id) VALUES ($1, $2, $3, $4, $5, $6)
       ON CONFLICT (key) DO UPDATE SET created_at = $3, expires_at = $4, owner = $5, event_id = $6`,
      [key, tenantId, new Date(), new Date(Date.now() + keepMs), owner, eventId],
    );
  }

  private cancellationKey(scope: McpScope, id: string): string {
    return this.keyOf(scope, 'cancellation', scope.owner, scope.client, id);
  }

  private ownerOf(scope: McpScope): string {
    return this.keyOf(scope, 'owner', scope.owner);
  }

  private keyOf({ tenantId, channel }: McpScope, ...names: string[]): string {
    return this.vault.digest(JSON.stringify(['mcp', tenantId, channel, ...names])).toString('base64url', 0, 24);
  }
}
