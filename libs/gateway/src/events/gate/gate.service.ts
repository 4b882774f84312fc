import { Inject, Injectable } from '@nestjs/common';
import { checkShape, type Json, type Limits, Problem, replyTextOf, type Verdict, VERDICTS } from '#contracts';
import type { ChainResult, DataReconciler } from '#hooks';
import { type Settings, ShutdownController } from '#platform';
import { SETTINGS } from '../../infra/index.js';
import { type KeyHolder, shownTo } from '../../tenancy/index.js';
import { ApprovalsStore, reasonOf } from '../approvals/approvals.store.js';
import { PostEventDto } from '../history/events.dto.js';
import type { IngestContext, ValidatedEvent } from '../ingest/ingest-context.js';
import { IngestService } from '../ingest/ingest.service.js';
import { eventFrom } from '../ingest/posted-event.js';

/** A request whose caller waits on its connection while its events are judged. */
export interface Exchange {
  caller: KeyHolder;
  sessionKey?: string;
  /** The customer must exist. */
  customerId?: string;
  metadata: Json;
  traceparent?: string;
  /** The signal is made only for a request that waits, since it costs more than the rest. */
  gone(): AbortSignal;
  /** Called when a wait for a person begins. */
  onWait?(): void;
  /** When all of its approvals lapse. Unset: each has HOOKLINE_APPROVAL_WAIT_MS. */
  deadline?: number;
  /** An event may be as large as a proxied request. It is judged whole, and stored cut. */
  isLarge?: boolean;
}

/** An event to raise. */
export interface GateStep {
  type: string;
  data: Json;
  /** False: the caller will not act on the verdict, so nobody is asked. */
  canBlock?: boolean;
  reconcile?: DataReconciler;
  /** Why it is blocked whatever the hooks say. They still run, since it must be redacted before it is stored. */
  refusal?: string;
  /** In a dry run: hooks that are not asked. */
  skipHookIds?: readonly string[];
  /** The stage that follows if this one goes ahead, given the data as hooks left it. The two share a commit. */
  next?(data: Json): GateStep | undefined;
}

/** What the hooks and any approval made of a step and the stage that followed it. */
export interface GateDecision {
  /** Of the step's own event. */
  eventId: string;
  /** The strictest that hooks gave, before any approval. */
  verdict: Verdict;
  /** Why it must not go ahead. */
  blocked?: string;
  /** It is blocked because a hook failed. */
  hasFailed?: boolean;
  /** Set if a person approved it: a sentence that says who. */
  approved?: string;
  /** Of the last stage. It is the step's own object if no hook changed it. */
  data: Json;
  /** What a hook answers in the model's place. */
  reply?: string;
  context: string[];
}

type Approval = Pick<GateDecision, 'blocked' | 'approved'>;

/** Raises events for adapters and proxies, whose callers act on the outcome, and waits for any approval. */
@Injectable()
export class GateService {
  private readonly largeLimits: Limits;

  constructor(
    private readonly ingest: IngestService,
    private readonly approvals: ApprovalsStore,
    private readonly stopping: ShutdownController,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {
    const { limits } = settings;
    const bytes = Math.max(limits.eventBytes, limits.proxyBytes);
    this.largeLimits = { ...limits, eventBytes: bytes, answerBytes: Math.max(limits.answerBytes, bytes) };
  }

  /** Throws a Problem if an event cannot be stored. */
  async decide(exchange: Exchange, step: GateStep): Promise<GateDecision> {
    const validated = this.validate(exchange, step);
    const follow = (result: ChainResult): ValidatedEvent | undefined => {
      const next = result.verdict === 'allow' || result.verdict === 'mute' ? step.next?.(result.event.data) : undefined;
      return next && this.validate(exchange, next);
    };
    const bytes = step.data.text.length;
    const [first, second] = await this.ingest.acceptStages(exchange.caller, validated, bytes, step.next && follow);
    const decision = await this.conclude(exchange, first);
    if (second) return joinStages(decision, await this.conclude(exchange, second));
    const next = decision.approved === undefined ? undefined : step.next?.(decision.data);
    return next ? joinStages(decision, await this.decide(exchange, next)) : decision;
  }

  /** Runs the blocking hooks only, as the caller's configuration has them. Nothing is stored, and nobody is asked. */
  async dryRun(exchange: Exchange, step: GateStep): Promise<GateDecision> {
    const context = await this.ingest.decideOnly(exchange.caller.config, this.validate(exchange, step));
    const decision = decisionOf(exchange, context.result, {});
    const next = decision.blocked === undefined ? step.next?.(decision.data) : undefined;
    return next ? joinStages(decision, await this.dryRun(exchange, next)) : decision;
  }

  private validate(exchange: Exchange, step: GateStep): ValidatedEvent {
    const { type, data, canBlock = true, reconcile, refusal, skipHookIds } = step;
    const { caller, sessionKey, customerId, metadata, traceparent } = exchange;
    const { limits, approvalWaitMs } = this.settings;
    const posted = { type, sessionKey, customerId, data, metadata };
    checkShape(PostEventDto, posted);
    // No UTF-16 unit takes more than three bytes, and `message.send` holds its text twice.
    const mayBeLarge = exchange.isLarge && 6 * (data.text.length + metadata.text.length) > limits.eventBytes;
    return {
      event: eventFrom(posted, caller.actor, limits),
      traceparent,
      waitsUntil: canBlock ? (exchange.deadline ?? Date.now() + approvalWaitMs) : 0,
      isStage: true,
      reconcile,
      finalize: refusal === undefined ? undefined : blocking(refusal),
      skipHookIds,
      limits: mayBeLarge ? this.largeLimits : undefined,
    };
  }

  private conclude(exchange: Exchange, context: IngestContext): GateDecision | Promise<GateDecision> {
    const { approvalId, result, validated } = context;
    if (!approvalId) return decisionOf(exchange, result, {});
    return this.awaitApproval(exchange, approvalId, validated.waitsUntil as number)
      .catch(blockIfErased)
      .then((approval) => decisionOf(exchange, result, approval));
  }

  /** The approval is of use to this request only, so it is closed when the request stops waiting. */
  private async awaitApproval(exchange: Exchange, id: string, until: number): Promise<Approval> {
    const { tenantId } = exchange.caller;
    const waitMs = until - Date.now();
    let row = await this.approvals.find(tenantId, id);
    try {
      if (waitMs > 0) {
        exchange.onWait?.();
        await this.approvals.wait(tenantId, id, waitMs, exchange.gone());
      }
    } finally {
      // This does nothing if someone has decided already.
      row = (await this.approvals.settle(row, { status: 'expired' })) ?? (await this.approvals.find(tenantId, id));
    }
    if (row.status === 'approved') return { approved: reasonOf(row) };
    const cutShort = row.status === 'expired' && this.stopping.signal.aborted;
    const reason = cutShort ? 'Hookline stopped before anyone decided; try again' : reasonOf(row);
    return { blocked: row.question ? `${reason} (asked: ${row.question})` : reason };
  }
}

function blocking(reason: string): (result: ChainResult) => ChainResult {
  return (result) => ({ ...result, verdict: 'block', reason, stored: result.stored && { ...result.stored, reason } });
}

function decisionOf({ caller }: Exchange, result: ChainResult, approval: Approval): GateDecision {
  const { event, verdict, context } = result;
  const reason = verdict === 'block' ? result.reason || 'blocked by a Hookline hook' : approval.blocked;
  return {
    eventId: event.id,
    verdict,
    // A reason may quote a hook's error, and that a redirect's address.
    blocked: reason && (JSON.parse(shownTo(caller, JSON.stringify(reason))) as string),
    hasFailed: verdict === 'block' && result.trace.some((entry) => entry.verdict === 'block' && entry.error !== null),
    approved: approval.approved,
    data: event.data,
    // On `message.send`, the reply is the message itself.
    reply: event.type === 'message.send' ? undefined : replyTextOf(event),
    context,
  };
}

function joinStages(first: GateDecision, second: GateDecision): GateDecision {
  return {
    eventId: first.eventId,
    verdict: VERDICTS.indexOf(second.verdict) > VERDICTS.indexOf(first.verdict) ? second.verdict : first.verdict,
    blocked: second.blocked,
    hasFailed: second.hasFailed,
    approved: second.approved ?? first.approved,
    data: second.data,
    reply: second.reply ?? first.reply,
    context: [...new Set([...first.context, ...second.context])],
  };
}

/** A coding agent may go ahead after a 404, so an approval that was erased is answered as a block. */
function blockIfErased(error: unknown): Approval {
  if (!(error instanceof Problem) || error.code !== 'not_found') throw error;
  return { blocked: 'the approval was erased before anyone decided; try again' };
}
