import { Injectable } from '@nestjs/common';
import { notFound, Problem } from '#contracts';
import { type Rows, ShutdownController } from '#platform';
import { type Page, pageOf } from '../../infra/index.js';
import { type Caller, ConfigCacheStore, eventFromRow, type KeyHolder } from '../../tenancy/index.js';
import { eventJson } from '../history/events.dto.js';
import { EventsStore } from '../history/events.store.js';
import {
  type ApprovalDetailDto,
  approvalDto,
  type ApprovalDto,
  approvalPreview,
  type ApprovalQuery,
  type DecisionDto,
} from './approvals.dto.js';
import { ApprovalsStore } from './approvals.store.js';

// A lease ties an approval to the caller that waits for it. It brings `expiresAt` forward, so that the approval expires
// in the usual way once nobody renews it. `deadline` keeps the time that the hook set.
/** How long the lease lasts between two requests of a caller that waits. */
const RENEWAL_MS = 5000;
/** How long it lasts after the caller has hung up: enough to connect again, if only its connection broke. */
const HUNG_UP_MS = 2000;
/** How long it lasts past the end of a request, in case this process dies and the caller must wait for another. */
const RESTART_MS = 60_000;

@Injectable()
export class ApprovalsService {
  constructor(
    private readonly approvals: ApprovalsStore,
    private readonly events: EventsStore,
    private readonly configs: ConfigCacheStore,
    private readonly stopping: ShutdownController,
  ) {}

  async list({ tenantId }: Caller, query: ApprovalQuery): Promise<Page<ApprovalDto>> {
    const page = pageOf(await this.approvals.list(tenantId, query), query, approvalDto);
    const outlines = await this.events.outlines(
      tenantId,
      page.items.map(({ eventId }) => eventId),
    );
    const smallestFirst = [...outlines.values()].toSorted((a, b) => a.size - b.size).map(({ id }) => id);
    const { rows } = await this.events.firstThatFit(tenantId, smallestFirst);
    const previews = new Map(rows.map((row) => [row.id, approvalPreview(eventFromRow(row))]));
    return { ...page, items: page.items.map((item) => ({ ...item, preview: previews.get(item.eventId) })) };
  }

  async find(caller: KeyHolder, id: string, waitMs: number, gone: AbortSignal): Promise<ApprovalDetailDto> {
    const { tenantId } = caller;
    const row = await this.visibleTo(caller, id);
    if (row.status !== 'pending' || waitMs === 0) return this.detail(caller, row);
    await this.approvals.wait(tenantId, id, waitMs, gone);
    caller.recheck(await this.configs.current(tenantId));
    return this.detail(caller, await this.approvals.find(tenantId, id));
  }

  /** Waits as `find` does, and lets the approval expire unless the caller comes back. */
  async waitUnderLease(caller: KeyHolder, id: string, waitMs: number, gone: AbortSignal): Promise<ApprovalDetailDto> {
    const { tenantId } = caller;
    const holds = await this.mayHold(caller, await this.visibleTo(caller, id));
    const leaseEnd = holds && (await this.approvals.renewLease(tenantId, id, waitMs + RESTART_MS));
    const approval = await this.find(caller, id, waitMs, gone);
    if (leaseEnd && !this.stopping.signal.aborted)
      await this.approvals.renewLease(tenantId, id, gone.aborted ? HUNG_UP_MS : RENEWAL_MS, leaseEnd);
    return approval;
  }

  /** Starts the lease of a caller that has not yet been told of the approval. */
  async startLease(caller: KeyHolder, id: string): Promise<void> {
    const row = await this.approvals.lookUp(caller.tenantId, id);
    if (row && (await this.mayHold(caller, row))) await this.approvals.renewLease(caller.tenantId, id, RENEWAL_MS);
  }

  async release(caller: KeyHolder, id: string): Promise<ApprovalDetailDto> {
    const row = await this.visibleTo(caller, id);
    if (await this.mayHold(caller, row)) await this.approvals.settle(row, { status: 'expired' });
    return this.detail(caller, await this.approvals.find(caller.tenantId, id));
  }

  async decide(caller: KeyHolder, id: string, { approve, reason }: DecisionDto): Promise<ApprovalDetailDto> {
    const { tenantId, actor } = caller;
    const row = await this.approvals.find(tenantId, id);
    const decided = await this.approvals.settle(row, { status: approve ? 'approved' : 'denied', by: actor, reason });
    if (decided) return this.detail(caller, decided);
    const { status, decidedBy } = approvalDto(await this.approvals.find(tenantId, id));
    const how = decidedBy ? `was already ${status} by ${JSON.stringify(decidedBy.name)}` : 'has expired';
    throw new Problem('wrong_state', `the approval ${how}; post the event again to ask anew`);
  }

  private async visibleTo({ tenantId, scopes, actor }: KeyHolder, id: string): Promise<Rows.Approval> {
    const row = await this.approvals.find(tenantId, id);
    if (!scopes.includes('read') && !scopes.includes('approve') && row.ownerId !== actor.id)
      throw notFound('approval', id);
    return row;
  }

  /** Only the key that posted the event holds a lease, and none does where a run or a message is what waits. */
  private async mayHold({ actor }: KeyHolder, row: Rows.Approval): Promise<boolean> {
    if (row.status !== 'pending' || row.ownerId !== actor.id) return false;
    if (row.deadline) return true;
    const event = eventFromRow(await this.events.find(row.tenantId, row.eventId));
    return event.actor.id === actor.id && !(await this.approvals.isAwaitedByWork(row));
  }

  /** While it is pending, an approver and the key that asked see the text that `recordOnly` masks in the stored event. */
  private async detail({ scopes, actor }: KeyHolder, row: Rows.Approval): Promise<ApprovalDetailDto> {
    const event = eventJson(await this.events.find(row.tenantId, row.eventId));
    const mayKnow = row.status === 'pending' && (scopes.includes('approve') || row.ownerId === actor.id);
    const original = mayKnow && (await this.approvals.original(row));
    if (!original) return { ...approvalDto(row), event };
    return {
      ...approvalDto(row),
      question: original.get('reason')?.value as string | null,
      event: event.merge(original),
    };
  }
}
