import { Inject, Injectable } from '@nestjs/common';
import type { MessageProgress } from '#chat';
import { notFound } from '#contracts';
import { type Log, Stopping, Vault } from '#platform';
import { ApprovalsStore } from '../../events/index.js';
import { LOG, type Page, pageOf, RequestWatch } from '../../infra/index.js';
import { type Caller, ConfigCacheStore, type KeyHolder, RecordMask } from '../../tenancy/index.js';
import { HeldUpStore } from './held-up.store.js';
import { maskedMessage, messageDto, messageSummary } from './message-record.js';
import type { MessageDto, MessageQuery, MessageSummaryDto } from './messages.dto.js';
import { MessagesStore } from './messages.store.js';

const POLL_MS = 25;

@Injectable()
export class MessagesService {
  private readonly watch: RequestWatch;
  /** For the requests that posted them. */
  private readonly postWatch: RequestWatch;

  constructor(
    private readonly messages: MessagesStore,
    private readonly heldUp: HeldUpStore,
    private readonly approvals: ApprovalsStore,
    private readonly configs: ConfigCacheStore,
    private readonly vault: Vault,
    private readonly stopping: Stopping,
    @Inject(LOG) log: Log,
  ) {
    const watchOf = (orAhead: boolean): RequestWatch =>
      new RequestWatch({
        doing: 'waiting on messages',
        pollMs: POLL_MS,
        stop: stopping.signal,
        stillOpen: (ids): Promise<string[]> => messages.moving(ids, { orAhead }),
        log,
      });
    this.watch = watchOf(false);
    this.postWatch = watchOf(true);
  }

  async list({ tenantId }: Caller, query: MessageQuery): Promise<Page<MessageSummaryDto>> {
    return pageOf(await this.messages.list(tenantId, query), query, messageSummary);
  }

  checkRoom({ tenantId }: Caller, { posted = false } = {}): void {
    (posted ? this.postWatch : this.watch).checkRoom(tenantId);
  }

  /**
   * Answers once the message has ended or waits for a person, or the time is up. The request that `posted` it also
   * hears at once of a wait ahead of it; a later one is there to sit that out.
   */
  async find(
    caller: KeyHolder,
    id: string,
    waitMs: number,
    gone: AbortSignal,
    { posted = false } = {},
  ): Promise<MessageDto> {
    const { tenantId, scopes, actor } = caller;
    const deadline = performance.now() + waitMs;
    for (;;) {
      const row = await this.messages.find(tenantId, id);
      if (row.ownerId !== actor.id && !scopes.includes('read')) throw notFound('message', id);
      const leftMs = deadline - performance.now();
      const open = (): MessageProgress => this.vault.decrypt(row.progress, id);
      const holdUp = row.status === 'queued' ? await this.heldUp.find(tenantId, id, open()) : undefined;
      const isAtRest = row.finishedAt || row.approvalId || (posted && holdUp);
      if (isAtRest || leftMs <= 0 || gone.aborted || this.stopping.signal.aborted) {
        const progress = open();
        const message = messageDto(row, progress);
        if (holdUp) Object.assign(message, { approvalId: holdUp.approvalId, reason: holdUp.notice });
        if (holdUp && posted && (await this.heldUp.claimNotice(holdUp, progress)))
          message.reply = { text: holdUp.notice, source: 'plugin' };
        if (row.approvalId) message.reason = (await this.approvals.find(tenantId, row.approvalId)).question;
        if (row.ownerId === actor.id) return message;
        const mask = RecordMask.of(await this.configs.required(tenantId), progress.masks);
        return mask ? maskedMessage(message, mask) : message;
      }
      await (posted ? this.postWatch : this.watch).wait(tenantId, id, leftMs, gone);
      caller.recheck(await this.configs.current(tenantId));
    }
  }
}
