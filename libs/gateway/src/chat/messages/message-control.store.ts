import { Injectable } from '@nestjs/common';
import type { MessageProgress } from '#chat';
import { Database, Vault } from '#platform';
import { RunsStore } from '../../agents/index.js';
import { ApprovalsStore } from '../../events/index.js';

/** What commands do to a session. */
@Injectable()
export class MessageControlStore {
  constructor(
    private readonly database: Database,
    private readonly runs: RunsStore,
    private readonly approvals: ApprovalsStore,
    private readonly vault: Vault,
  ) {}

  /** Cancels the run of the session's current message, or ends its wait for an approval. False if there is neither. */
  async stop(tenantId: string, sessionKey: string): Promise<boolean> {
    const messages = await this.database.prisma.message.findMany({
      where: { tenantId, sessionKey, finishedAt: null, status: { not: 'queued' } },
      orderBy: [{ inLine: 'desc' }, { seq: 'asc' }],
      select: { id: true, runId: true, progress: true },
    });
    for (const { id, runId, progress } of messages) {
      if (runId && (await this.runs.finish({ tenantId, id: runId }, { status: 'cancelled' }))) return true;
      // Not from the column, which is empty whenever a process holds the message.
      const { approvalId } = this.vault.decrypt<MessageProgress>(progress, id);
      if (approvalId && (await this.approvals.settle({ tenantId, id: approvalId }, { status: 'expired' }))) return true;
    }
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
