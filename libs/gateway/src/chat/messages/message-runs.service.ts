import { Injectable } from '@nestjs/common';
import { isGroupMessage, type MessageProgress, type MessageRunState } from '#chat';
import { Json } from '#contracts';
import { Database, Vault } from '#platform';
import {
  decryptProgress,
  RunMemoryService,
  type RunOutcome,
  RunsStore,
  RunStarterService,
  quoteSenderName,
} from '../../agents/index.js';
import { causesOfMessage } from '../../delivery/index.js';
import type { LeasedMessage } from './message-queue.store.js';

/** Starts the agent run that answers a message, and reads its result. */
@Injectable()
export class MessageRunsService {
  constructor(
    private readonly starter: RunStarterService,
    private readonly runs: RunsStore,
    private readonly memory: RunMemoryService,
    private readonly database: Database,
    private readonly vault: Vault,
  ) {}

  start({ id, tenantId, ownerId }: LeasedMessage, progress: MessageProgress): Promise<string> {
    const { sessionKey, context, metadata, traceparent, masks } = progress;
    const data = `{"role":"user","content":${progress.input ?? progress.content}}`;
    const parsed = Json.trusted(metadata);
    const speaker = isGroupMessage(parsed) ? quoteSenderName(parsed) : undefined;
    return this.starter.startForMessage(
      {
        tenantId,
        ownerId,
        sessionKey,
        eventId: progress.eventIds.join as string,
        causes: causesOfMessage(id, progress),
      },
      progress.agent as string,
      {
        input: { verdict: 'allow', reason: null, data, replyText: null, context },
        context: speaker ? [`This is a group chat. The message to answer is from ${speaker}.`] : [],
        metadata,
        traceparent,
        masks,
      },
    );
  }

  async state(tenantId: string, id: string): Promise<MessageRunState> {
    const row = await this.runs.find(tenantId, id);
    if (!row.outcome) return { status: 'unfinished', approvalId: row.approvalId };
    const { status, draft, error = 'its run was cancelled' } = this.vault.decrypt<RunOutcome>(row.outcome, id);
    if (status !== 'succeeded') return { status, error };
    return { status, text: draft ?? '', usedTools: decryptProgress(row, this.vault).toolCalls.length > 0 };
  }

  /** Replaces the run's response by the text that was really sent, and lets the agent's memory learn from that text. */
  async close(tenantId: string, id: string, response: string | null): Promise<void> {
    const { run } = this.database.prisma;
    const outcome = this.vault.encrypt({ status: 'succeeded', response } satisfies RunOutcome, id);
    const [row] = await run.updateManyAndReturn({ where: { tenantId, id, status: 'succeeded' }, data: { outcome } });
    const lesson = row && response !== null && (await this.memory.prepareKnowledgeEntry(row));
    if (lesson) await this.database.transaction(lesson);
  }
}
