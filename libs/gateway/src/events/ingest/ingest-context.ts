import { Envelope, type HookEvent, newId } from '#contracts';
import {
  type AlignData,
  type Causes,
  Chain,
  type ChainHost,
  type ChainResult,
  encodeTrace,
  type EventRecord,
  FilterBudget,
  type Identify,
  type Pacer,
  type TraceEntry,
} from '#hooks';
import type { Vault } from '#platform';
import { type FilterWatcher, newDelivery, type NewEvent, shouldDeliver } from '../../delivery/index.js';
import type { ActiveHook, TenantConfig } from '../../tenancy/index.js';
import { approvalNotice, newApproval, sealedOriginal } from './approval-request.js';
import type { Commit } from './commit.service.js';
import type { IdempotencyClaim } from './idempotency.service.js';
import type { IngestResult } from './ingest-result.js';
import { borrowedRules } from './stage-rules.js';

/** An event that has passed validation. */
export interface ValidatedEvent {
  event: HookEvent;
  causes?: Causes;
  /** Why it is stored as blocked, and goes to no hook. */
  refusal?: string;
  /** The key that may wait on its approval, if that is not its actor. */
  ownerId?: string;
  /** What must still exist when it is stored. */
  producerId?: string;
  traceparent?: string;
  align?: AlignData;
  /** Hookline raises other events with the same text, as it does for every run and chat message. */
  isStage?: boolean;
  /** A member of the data that hooks judge, and that is neither stored nor delivered. */
  offRecord?: string;
  /** Has the last word on what the blocking hooks left. */
  finalize?: (result: ChainResult) => ChainResult;
  /** When its sender stops waiting for an approval, which then lapses even if this process is killed. */
  waitsUntil?: number;
  /** Only its blocking hooks run. */
  dryRun?: boolean;
  /** `body` is what a repeat of the request must equal. */
  idempotency?: { key: string; body: string };
}

type IngestHost = ChainHost<ActiveHook> &
  FilterWatcher & {
    within(arrival: ValidatedEvent): ChainHost<ActiveHook>;
  };

/** One event on its way from the request to the commit. */
export class IngestContext {
  readonly chain: Chain<ActiveHook>;
  result: ChainResult;
  /** Set once the event is being stored with the verdict `ask`. */
  approvalId?: string;

  constructor(
    readonly validated: ValidatedEvent,
    private readonly host: IngestHost,
    identify: Identify,
    private readonly vault: Vault,
    readonly claim?: IdempotencyClaim,
  ) {
    const isPlain = !validated.traceparent && !validated.causes && !validated.dryRun;
    const align = validated.offRecord ? keeping(validated.offRecord) : validated.align;
    this.chain = new Chain(validated.event, isPlain ? host : host.within(validated), align, identify);
    const { event, refusal: reason = null } = validated;
    this.result = { event, verdict: reason ? 'block' : 'allow', reason, context: [], trace: [] };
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
    const { event, causes, refusal, finalize: settle } = this.validated;
    if (refusal) return;
    const { blocking } = config.hooksFor(event.type);
    const hooks = causes ? blocking.filter(({ id }) => !causes.hookIds.includes(id)) : blocking;
    const result = await this.chain.run(hooks, pacer, borrowedRules(config, this.validated));
    this.result = settle ? settle(result) : result;
  }

  /** Adds the event, as the chain left and masked it, with its deliveries and any approval. */
  addTo(commit: Commit, config: TenantConfig): void {
    const { verdict, stored = this.result } = this.result;
    const { reason } = stored;
    const { offRecord } = this.validated;
    const data = offRecord ? stored.event.data.without(offRecord) : stored.event.data;
    const event: HookEvent = { ...stored.event, data, verdict };
    const first = commit.deliveries.length;
    const row = this.addEvent(commit, config, event, verdict !== 'ask');
    const awaited = commit.deliveries.slice(first).some((delivery) => delivery.awaited);
    this.approvalId = verdict === 'ask' ? newId('apr') : undefined;
    if (this.approvalId) {
      row.approval = newApproval(this.approvalId, this.validated.ownerId ?? event.actor.id, reason, this.expiresInMs());
      const isWhole = stored.event === this.result.event && data === stored.event.data && reason === this.result.reason;
      if (!isWhole) row.approval.original = sealedOriginal(this.approvalId, this.result, this.vault);
      this.addEvent(commit, config, approvalNotice(row.approval, event), false).parentId = event.id;
    }
    const { claim: ticket } = this;
    row.producerId = this.validated.producerId;
    row.decision = this.decision();
    row.touchesSession = event.sessionKey !== null && !config.touchedLately(event.sessionKey);
    row.idempotency = ticket && {
      key: ticket.key,
      claim: ticket.claim,
      answer: ticket.seal(this.resultForRepeats()),
      final: !awaited,
    };
  }

  private expiresInMs(): number | undefined {
    const [{ expiresInMs }, { waitsUntil }] = [this.result, this.validated];
    if (waitsUntil === undefined) return expiresInMs;
    return Math.min(expiresInMs ?? Infinity, Math.max(0, waitsUntil - Date.now()));
  }

  private addEvent(commit: Commit, config: TenantConfig, event: HookEvent, runsSyncHooks: boolean): NewEvent {
    const { causes, traceparent, refusal } = this.validated;
    const { id, type, sessionKey } = event;
    const envelope = Envelope.of(event);
    const payload = { envelope, causes, traceparent };
    const budget = new FilterBudget(this.chain.filterSteps);
    for (const hook of refusal ? [] : config.hooksFor(type).delivering) {
      if (!shouldDeliver(hook, event, this.host, budget, causes)) continue;
      const awaited = runsSyncHooks && hook.mode === 'sync' && !hook.paused;
      commit.deliveries.push(
        Object.assign(newDelivery(hook, event, envelope.bytes.length), { hook, payload, awaited }),
      );
    }
    const verdict = event.verdict ?? 'allow';
    const row: NewEvent = {
      id,
      type,
      sessionKey,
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

  decision(): Buffer<ArrayBuffer> | undefined {
    const record = this.result.stored ?? this.result;
    const { reason, context, maskedBy } = record;
    const trace = this.storedTrace(record);
    if (trace.length === 0 && reason === null && !maskedBy) return undefined;
    const head = JSON.stringify({ reason, context, approvalId: this.approvalId, maskedBy }).slice(0, -1);
    return Buffer.from(`${head},"hooks":${encodeTrace(trace)}}`);
  }

  /** Logs may quote what a hook then redacted. */
  private storedTrace({ event, trace }: EventRecord): TraceEntry[] {
    return event === this.validated.event
      ? trace
      : trace.map((entry) => (entry.logs ? { ...entry, logs: undefined } : entry));
  }

  /** What a repeat with the same idempotency key gets. */
  resultForRepeats(): IngestResult {
    return this.toResult(this.storedTrace(this.result));
  }

  toResult(trace = this.result.trace): IngestResult {
    const { event, verdict, reason, context } = this.result;
    const { id: eventId, reply, metadata } = event;
    const data = event.data === this.validated.event.data ? undefined : event.data;
    return { eventId, verdict, reason, reply, context, metadata, data, approvalId: this.approvalId, trace };
  }
}

/** A hook that builds new data and does not mention this member has left it alone. */
function keeping(member: string): AlignData {
  return (before, after) => {
    const kept = after.get(member) ? undefined : before.get(member);
    return kept ? after.with(member, kept) : after;
  };
}
