import { Injectable } from '@nestjs/common';
import {
  type BuiltInName,
  Catalog,
  commandIn,
  type CommandRequest,
  levelOf,
  type MessageProgress,
  type ParsedCommand,
  reaches,
} from '#chat';
import { Database, Vault } from '#platform';
import { RunsStore } from '../../agents/index.js';
import { ApprovalsStore } from '../../events/index.js';
import { approvalIdArgument, ChatApprovalsService } from './chat-approvals.service.js';

/** A command whose sender may run it. */
export interface AuthorizedCommand {
  tenantId: string;
  request: CommandRequest;
  command: ParsedCommand;
  catalog: Catalog;
  /** A hook set it as `metadata.command`. */
  isFromHook: boolean;
}

/** Runs `/help`, `/stop`, `/reset`, `/approve` and `/deny`. */
@Injectable()
export class BuiltInCommandsService {
  constructor(
    private readonly database: Database,
    private readonly runs: RunsStore,
    private readonly approvals: ApprovalsStore,
    private readonly chatApprovals: ChatApprovalsService,
    private readonly vault: Vault,
  ) {}

  /** Returns the text of the reply. */
  async run(
    name: BuiltInName,
    { tenantId, request, command, catalog, isFromHook }: AuthorizedCommand,
  ): Promise<string> {
    const { sessionKey, content, metadata } = request.message;
    if (name === 'help') return catalog.help(command.args[0]);
    if (name === 'stop' && !(await this.mayStop(tenantId, request)))
      return "You may not run /stop: the answer is someone else's.";
    if (name === 'stop') return (await this.stop(tenantId, sessionKey)) ? 'Stopped.' : 'Nothing is running.';
    if (name === 'reset') {
      await this.reset(tenantId, sessionKey);
      return 'The conversation starts afresh.';
    }
    const typed = commandIn(content, metadata);
    if (isFromHook || typed?.name !== name || approvalIdArgument(typed) !== approvalIdArgument(command))
      return `/${name} counts only as its sender typed it.`;
    return this.chatApprovals.decide(tenantId, request, command);
  }

  /**
   * Only a group admin may stop the answer to another user. This holds in every session, since several people may share
   * one that is not marked as a group. A message with no user is the caller's own, and may stop anything.
   */
  private async mayStop(tenantId: string, { message, userKey }: CommandRequest): Promise<boolean> {
    if (!userKey || reaches(levelOf(message.metadata, message.bot), 'group_admin')) return true;
    const current = await this.database.prisma.message.findFirst({
      where: { tenantId, sessionKey: message.sessionKey, inLine: true, finishedAt: null },
      orderBy: { seq: 'asc' },
      select: { userKey: true },
    });
    return !current?.userKey || current.userKey === userKey;
  }

  /** Cancels the run of the session's current message, or ends its wait for an approval. False if there is neither. */
  private async stop(tenantId: string, sessionKey: string): Promise<boolean> {
    const messages = await this.database.prisma.message.findMany({
      where: { tenantId, sessionKey, finishedAt: null, status: { not: 'queued' } },
      orderBy: [{ inLine: 'desc' }, { seq: 'asc' }],
      select: { id: true, runId: true, progress: true },
    });
    for (const { id, runId, progress } of messages) {
      if (runId && (await this.runs.finish({ tenantId, id: runId }, { status: 'cancelled' }))) return true;
      // Not from the `approval_id` column, which is empty while a process holds the message.
      const { approvalId } = this.vault.decrypt<MessageProgress>(progress, id);
      if (approvalId && (await this.approvals.settle({ tenantId, id: approvalId }, { status: 'expired' }))) return true;
    }
    return false;
  }

  /** Makes agents ignore the session's history up to this message. The events are not deleted. */
  private async reset(tenantId: string, sessionKey: string): Promise<void> {
    await this.database.query(
      `UPDATE hookline.sessions SET history_after = (
         SELECT max(seq) FROM hookline.events WHERE tenant_id = $1 AND session_key = $2)
       WHERE tenant_id = $1 AND key = $2`,
      [tenantId, sessionKey],
    );
  }
}
