import { Injectable } from '@nestjs/common';
import type { MessageProgress, StageHost } from '#chat';
import type { Rows } from '#platform';
import { ApprovalsStore, decisionOf } from '../../events/index.js';
import { Lease } from '../../infra/index.js';
import { AlbumsService } from '../channels/inbound/albums.service.js';
import { ChannelOutboxService, type ReplyTarget } from '../channels/outbound/channel-outbox.service.js';
import { CommandRunnerService } from '../commands/command-runner.service.js';
import { type LeasedMessage, MessageQueueStore } from './message-queue.store.js';
import { MessageRunsService } from './message-runs.service.js';
import { StageEventsService } from './stage-events.service.js';

/** An approval's expiry is detected by the database's clock, but `decidedAt` is written from a process's. */
const CLOCK_SKEW_MS = 1000;

/** Gives the stages (`runStages` in libs/chat) their I/O: hooks, commands, runs and channels. */
@Injectable()
export class StageHostService {
  constructor(
    private readonly queue: MessageQueueStore,
    private readonly events: StageEventsService,
    private readonly runs: MessageRunsService,
    private readonly approvals: ApprovalsStore,
    private readonly commands: CommandRunnerService,
    private readonly outbox: ChannelOutboxService,
    private readonly albums: AlbumsService,
  ) {}

  create(message: LeasedMessage, lease: Lease): StageHost {
    const { id, tenantId } = message;
    const to = ({ sessionKey, userKey, origin, eventIds }: MessageProgress, isReply = false): ReplyTarget => ({
      tenantId,
      messageId: id,
      sessionKey,
      userKey,
      origin: origin as ReplyTarget['origin'],
      eventId: (isReply ? eventIds.prepare : eventIds.receive) as string,
    });
    /** For a step with an effect, which must not begin once the lease is lost. */
    const underLease =
      <Args extends unknown[], Result>(step: (...args: Args) => Promise<Result>) =>
      async (...args: Args): Promise<Result> => {
        lease.check();
        return step(...args);
      };
    return {
      id,
      resumed: message.stalls > 0,
      save: underLease(async (progress) => {
        if (!(await this.queue.save(message, progress))) throw lease.lose();
      }),
      assemble: underLease((progress) => this.albums.assemble(message, progress)),
      raise: underLease((step, event, progress) => this.events.raise(message, step, event, progress)),
      approval: async (approvalId) => {
        const approval = await this.approvals.lookUp(tenantId, approvalId);
        const decision = decisionOf(approval);
        return decision && { ...decision, withdrawn: approval !== null && wasWithdrawn(approval) };
      },
      command: underLease((request) => this.commands.run(tenantId, request)),
      startRun: underLease((progress) => this.runs.start(message, progress)),
      run: (runId) => this.runs.state(tenantId, runId),
      closeRun: underLease((runId, text) => this.runs.close(tenantId, runId, text)),
      send: underLease((purpose, reply, progress) =>
        this.outbox.queueReply(to(progress, purpose === 'reply'), purpose, reply),
      ),
      react: underLease((emoji, progress) => this.outbox.queueReaction(to(progress), emoji)),
      delivered: (ids) => this.outbox.outcome(tenantId, ids),
    };
  }
}

/** Whether the approval was ended before it would have expired, as by `/stop`. */
function wasWithdrawn({ status, decidedAt, expiresAt }: Rows.Approval): boolean {
  return status === 'expired' && decidedAt !== null && decidedAt.getTime() < expiresAt.getTime() - CLOCK_SKEW_MS;
}
