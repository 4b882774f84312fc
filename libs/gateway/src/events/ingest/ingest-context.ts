import { Envelope, type HookEvent, Json, type Limits, newId, Problem, storedSessionKey } from '#contracts';
import {
  Chain,
  type ChainResult,
  type DataReconciler,
  encodeTrace,
  type EventRecord,
  type Pacer,
  type TraceEntry,
  type UserKeyResolver,
} from '#hooks';
import { storableText, type Vault } from '#platform';
import {
  findEndpoints,
  findRecipients,
  type IngestOptions,
  type KindCallerService,
  type NewApproval,
  newDelivery,
  type NewEvent,
  noticeEvent,
} from '../../delivery/index.js';
import type { ActiveHook, CustomerConfig, TenantConfig } from '../../tenancy/index.js';
import type { Commit } from './commit.service.js';
import { cutEvent } from './cut-event.js';
import type { IdempotencyClaim } from './idempotency.service.js';
import type { IngestResult } from './ingest-result.js';
import { mayReachCustomer } from './publishing.js';
import { borrowedRules } from './stage-rules.js';

/** An event that has passed validation. */
export interface ValidatedEvent extends IngestOptions {
  event: HookEvent;
  /** A caller posted it as it is, so its type's schema and its customer's rate limit apply. */
  isPosted?: boolean;
  /** Why it is stored as blocked, and goes to no hook. */
  refusal?: string;
  /** Keeps fields that say the same thing in step when a hook changes one of them. */
  reconcile?: DataReconciler;
  /** Other events will hold the same text, as the stages of a run or a chat message do, so their rules apply to it too. */
  isStage?: boolean;
  /** When its sender stops waiting for an approval, which then lapses even if this process is killed. */
  waitsUntil?: number;
  /** Larger limits, under which hooks judge it whole. It is stored cut to the usual ones. */
  limits?: Limits;
  /** Blocking hooks that are not asked. Unset: those that caused it. */
  skipHookIds?: readonly string[];
  /** Only its blocking hooks run. */
  dryRun?: boolean;
  /** `body` is what a repeat of the request must equal. */
  idempotency?: { key: string; body: string };
}

/**
 * One event on its way from the request to the commit. `decide` runs its blocking hooks, `addTo` turns it into rows,
 * and `toResult` gives what its sender is told. The first two run again if the configuration changes meanwhile.
 */
export class IngestContext {
  readonly chain: Chain<ActiveHook>;
  result: ChainResult;
  /** Set once the event is being stored with the verdict `ask`. */
  approvalId?: string;
  /** Set if it was refused, or could not be stored although earlier events of its batch were. */
  problem?: Problem;
  /** Its customer, as this process last read it. */
  customer?: CustomerConfig;
  warnings?: string[];
  /** A hook blocked it or asked, and it is allowed only because it reports a fact. */
  private isOverruled = false;

  constructor(
    readonly validated: ValidatedEvent,
    private readonly host: KindCallerService,
    identify: UserKeyResolver,
    private readonly vault: Vault,
    readonly claim?: IdempotencyClaim,
  ) {
    const isPlain = !validated.traceparent && !validated.causes && !validated.dryRun && !validated.limits;
    const reconcile = validated.offRecord ? restoringMember(validated.offRecord) : validated.reconcile;
    this.chain = new Chain<ActiveHook>(validated.event, isPlain ? host : host.within(validated), reconcile, identify);
    const { event, refusal: reason = null } = validated;
    this.result = { event, verdict: reason ? 'block' : 'allow', reason, context: [], trace: [] };
  }

  /** Whether its idempotency key must be claimed first, so that a repeat does not call a hook again. */
  needsClaim(config: TenantConfig): boolean {
    return this.claim !== undefined && config.hooksFor(this.validated.event.type).callsOut;
  }

  /** Whether `decide` has anything to do under this configuration. */
  needsChain(config: TenantConfig): boolean {
    const { event } = this.validated;
    const hasRun = this.result.trace.length > 0 || this.result.stored !== undefined;
    return (
      hasRun || config.hooksFor(event.type).blocking.length > 0 || borrowedRules(config, this.validated).length > 0
    );
  }

  async decide(config: TenantConfig, pacer?: Pacer): Promise<void> {
    const { event, causes, refusal, finalize, skipHookIds = causes?.hookIds } = this.validated;
    if (refusal) return;
    const { blocking } = config.hooksFor(event.type);
    const hooks = skipHookIds?.length ? blocking.filter(({ id }) => !skipHookIds.includes(id)) : blocking;
    const index = hooks !== blocking ? undefined : config.indexOf('blocking');
    const result = await this.chain.run(hooks, pacer, borrowedRules(config, this.validated), index);
    this.result = finalize ? finalize(result) : result;
    this.isOverruled = result.verdict !== 'mute' && result.verdict !== this.result.verdict;
  }

  /** Adds the event, as the chain left and masked it, with its deliveries and any approval. */
  async addTo(commit: Commit, config: TenantConfig, pacer: Pacer): Promise<void> {
    const { verdict, stored = this.result } = this.result;
    const { reason } = stored;
    const { offRecord } = this.validated;
    const data = offRecord ? stored.event.data.without(offRecord) : stored.event.data;
    const whole: HookEvent = { ...stored.event, data, verdict };
    const event = this.validated.limits ? cutEvent(whole, this.host.limits.eventBytes) : whole;
    const first = commit.deliveries.length;
    const recipients = await this.recipientsOf(whole, config, pacer);
    const { customer } = this;
    const isPublished = customer && !this.isOverruled && mayReachCustomer(event, config, this.validated);
    if (isPublished)
      recipients.push(...(await findEndpoints(customer.endpoints, event, { watcher: this.host, pacer })));
    const row = this.addEvent(commit, event, recipients, verdict !== 'ask');
    row.customer = customer;
    row.isPublished = isPublished;
    const awaited = commit.deliveries.slice(first).some((delivery) => delivery.awaited);
    this.approvalId = verdict === 'ask' ? newId('apr') : undefined;
    if (this.approvalId) {
      row.approval = this.newApproval(this.approvalId, this.validated.ownerId ?? event.actor.id, reason);
      const isWhole =
        stored.event === this.result.event && event.data === stored.event.data && reason === this.result.reason;
      if (!isWhole) row.approval.original = sealedOriginal(this.approvalId, this.result, this.vault);
      const notice = approvalNotice(row.approval, event);
      this.addEvent(commit, notice, await this.recipientsOf(notice, config, pacer), false).parentId = event.id;
    }
    const { claim } = this;
    row.producerId = this.validated.producerId;
    row.decision = this.decision();
    row.touchesSession = row.sessionKey !== null && !config.wasSessionTouched(row.sessionKey);
    row.idempotency = claim && {
      key: claim.key,
      fingerprint: claim.fingerprint,
      claim: claim.claim,
      answer: this.answerForRepeats(claim),
      final: !awaited,
    };
  }

  private newApproval(id: string, ownerId: string, question: string | null): NewApproval {
    const { waitsUntil } = this.validated;
    const expiresInMs = this.result.expiresInMs ?? (waitsUntil === undefined ? DEFAULT_EXPIRY_MS : Infinity);
    const now = Date.now();
    const expiresAt = new Date(Math.min(now + expiresInMs, Math.max(now, waitsUntil ?? Infinity))).toISOString();
    return { id, ownerId, question: question === null ? null : storableText(question, 2000), expiresAt };
  }

  private async recipientsOf(event: HookEvent, config: TenantConfig, pacer: Pacer): Promise<ActiveHook[]> {
    const { causes, refusal } = this.validated;
    if (refusal) return [];
    const { delivering } = config.hooksFor(event.type);
    const index = config.indexOf('delivering');
    if (index.needsSlice(delivering, event)) await pacer.pause();
    const hooks = index.candidates(delivering, event);
    return findRecipients(hooks, event, { watcher: this.host, pacer, causes, filterSteps: this.chain.filterSteps });
  }

  private addEvent(commit: Commit, event: HookEvent, recipients: ActiveHook[], runsSyncHooks: boolean): NewEvent {
    const { causes, traceparent } = this.validated;
    const { id, type, customerId } = event;
    const envelope = Envelope.of(event);
    const payload = { envelope, causes, traceparent };
    for (const hook of recipients) {
      const awaited = runsSyncHooks && hook.mode === 'sync' && !hook.paused;
      commit.deliveries.push(
        Object.assign(newDelivery(hook, event, envelope.bytes.length), { hook, payload, awaited }),
      );
    }
    const verdict = event.verdict ?? 'allow';
    const row: NewEvent = {
      id,
      type,
      sessionKey: storedSessionKey(event),
      customerId,
      customer: undefined,
      isPublished: undefined,
      verdict,
      body: envelope.bytes,
      causes,
      userKey: event.userKey,
      traceparent,
      touchesSession: false,
    };
    commit.events.push(row);
    return row;
  }

  traceSync({ id, name }: ActiveHook, durationMs: number, error: string | null): void {
    const entry: TraceEntry = {
      hookId: id,
      name,
      mode: 'sync',
      shadow: false,
      verdict: null,
      reason: null,
      changed: [],
      paths: [],
      durationMs,
      error,
    };
    const { trace, stored } = this.result;
    trace.push(entry);
    if (stored && stored.trace !== trace) stored.trace.push(entry);
  }

  /** What is stored beside the event: the reason, the context that hooks added, and the trace. */
  decision(): Buffer<ArrayBuffer> | undefined {
    const record = this.result.stored ?? this.result;
    const { reason, context, maskedBy } = record;
    const trace = this.storedTrace(record);
    if (trace.length === 0 && reason === null && !maskedBy) return undefined;
    const head = JSON.stringify({ reason, context, approvalId: this.approvalId, maskedBy }).slice(0, -1);
    return Buffer.from(`${head},"hooks":${encodeTrace(trace)}}`);
  }

  /** A script's logs may quote text that a hook then redacted, so they are stored only if the event is unchanged. */
  private storedTrace({ event, trace }: EventRecord): TraceEntry[] {
    return event === this.validated.event
      ? trace
      : trace.map((entry) => (entry.logs ? { ...entry, logs: undefined } : entry));
  }

  /** What a repeat with the same idempotency key gets. */
  answerForRepeats(claim: IdempotencyClaim): Buffer<ArrayBuffer> {
    // Unless a hook changed or masked the event, all of the answer is in the event's own row, which is not encrypted.
    const isPrivate = this.result.stored !== undefined || this.result.event !== this.validated.event;
    return claim.encodeAnswer(this.toResult(this.storedTrace(this.result)), isPrivate);
  }

  /** What its sender is told. */
  outcome(): IngestResult | Problem {
    return this.claim?.result ?? this.problem ?? this.toResult();
  }

  toResult(trace = this.result.trace): IngestResult {
    const { event, verdict, reason, context } = this.result;
    const { id: eventId, reply, metadata } = event;
    const data = event.data === this.validated.event.data ? undefined : event.data;
    const { approvalId, warnings } = this;
    return { eventId, verdict, reason, reply, context, metadata, data, approvalId, warnings, trace };
  }
}

/** Puts this member back if a hook returns new data without it. */
function restoringMember(member: string): DataReconciler {
  return (before, after) => {
    const kept = after.get(member) ? undefined : before.get(member);
    return kept ? after.with(member, kept) : after;
  };
}

const DEFAULT_EXPIRY_MS = 24 * 60 * 60 * 1000;
/** A larger event is left out of the notice; the approval's own route has it. */
const MAX_QUOTED_LENGTH = 64 * 1024;

/** The event before masking, encrypted. The approver must see what they approve, even if the stored event hides it. */
function sealedOriginal(approvalId: string, { event, reason }: EventRecord, vault: Vault): string {
  const { data, metadata, reply } = event;
  return vault.encryptText(Json.of({ data, metadata, reply, reason }).text, approvalId).toString('base64');
}

/** It is in the event's session, so that erasing the session also removes what it quotes. */
function approvalNotice({ id, question, expiresAt }: NewApproval, event: HookEvent): HookEvent {
  const quote = (part: Json): Json => (part.text.length <= MAX_QUOTED_LENGTH ? part : Json.NULL);
  return noticeEvent({
    type: 'hookline.approval.requested',
    actor: event.actor,
    sessionKey: event.sessionKey,
    about: event,
    data: {
      approvalId: id,
      question,
      expiresAt,
      eventId: event.id,
      eventType: event.type,
      eventData: quote(event.data),
      eventMetadata: quote(event.metadata),
    },
  });
}

const SESSIONS_AT_ONCE = 16;

/** Runs a step for each event of a batch: a session's events in order, and several sessions side by side. */
export async function bySession(
  contexts: IngestContext[],
  step: (context: IngestContext) => Promise<void>,
): Promise<void> {
  if (contexts.length === 1) return step(contexts[0] as IngestContext);
  const groups = new Map<unknown, IngestContext[]>();
  for (const context of contexts) {
    const key = storedSessionKey(context.validated.event) ?? context;
    const group = groups.get(key);
    if (group) group.push(context);
    else groups.set(key, [context]);
  }
  const remaining = groups.values();
  const work = async (): Promise<void> => {
    for (const group of remaining) for (const context of group) await step(context);
  };
  await Promise.all(Array.from({ length: Math.min(SESSIONS_AT_ONCE, groups.size) }, work));
}
