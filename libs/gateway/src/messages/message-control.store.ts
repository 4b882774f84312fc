import { Injectable } from '@nestjs/common';
import { Database } from '#platform';
import { RunsStore } from '../runs/runs.store.js';

/** What commands do to a session. */
@Injectable()
export class MessageControlStore {
  constructor(
    private readonly database: Database,
    private readonly runs: RunsStore,
  ) {}

  /** Cancels the run of the session's current message. False if there is none. */
  async stop(tenantId: string, sessionKey: string): Promise<boolean> {
    const messages = await this.database.prisma.message.findMany({
      where: { tenantId, sessionKey, finishedAt: null, runId: { not: null } },
      orderBy: { seq: 'asc' },
      select: { runId: true },
    });
    for (const { runId } of messages)
      if (await this.runs.finish({ tenantId, id: runId as string }, { status: 'cancelled' })) return true;
    return false;
  }

  /** Whether the session's current message is from a known user other than this one. */
  async isAnsweringAnother(tenantId: string, sessionKey: string, userKey: string): Promise<boolean> {
    const current = await this.database.prisma.message.findFirst({
      where: { tenantId, sessionKey, inLine: true, finishedAt: null },
      orderBy: { seq: 'asc' },
      select: { userKey: true },
    });
    return Boolean(current?.userKey) && current?.userKey !== userKey;
  }

  /** Agents' history starts afresh after the message that asks for it. The events stay. */
  async reset(tenantId: string, sessionKey: string): Promise<void> {
    await this.database.query(
      `UPDATE hookline.sessions SET history_after = (
         SELECT max(seq) FROM hookline.events WHERE tenant_id = $1 AND session_key = $2)
       WHERE tenant_id = $1 AND key = $2`,
      [tenantId, sessionKey],
    );
  }
}
