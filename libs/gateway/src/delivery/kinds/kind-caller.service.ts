import { Inject, Injectable } from '@nestjs/common';
import { Envelope, Json, type Limits } from '#contracts';
import {
  type HookCall,
  type EventLineage,
  type ChainHost,
  type Decision,
  type DeliveryCall,
  HookFailure,
  HookSkipped,
  type Outcome,
  retry,
} from '#hooks';
import { type Log, Metrics, type Settings, type Span, Tracing } from '#platform';
import { LeaseLost, LOG, SETTINGS } from '../../infra/index.js';
import { type ActiveHook, ConfigCacheStore, RedactionService, type TenantConfig } from '../../tenancy/index.js';
import { HealthStore } from '../health/health.store.js';
import { KindServicesStore } from './kind-services.store.js';

const CRASHED = 'the sender itself failed during this attempt; its log has the cause';

/** What is known of an event besides its envelope. */
export interface CallContext {
  /** Calls become children of this span. */
  traceparent?: string;
  causes?: EventLineage;
  dryRun?: boolean;
  /** For an event that may be larger than the usual limits allow. */
  limits?: Limits;
}

/** Calls a hook's kind. Whatever goes wrong in there comes out as that hook's failure. */
@Injectable()
export class KindCallerService implements ChainHost<ActiveHook> {
  readonly limits: Limits;
  private uncounted = 0;

  constructor(
    private readonly services: KindServicesStore,
    private readonly configs: ConfigCacheStore,
    private readonly redaction: RedactionService,
    private readonly health: HealthStore,
    private readonly metrics: Metrics,
    private readonly tracing: Tracing,
    @Inject(SETTINGS) settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {
    this.limits = settings.limits;
  }

  /** This service as the chain of one event sees it, with that event's context filled in. */
  within(context: CallContext): ChainHost<ActiveHook> {
    return {
      limits: context.limits ?? this.limits,
      decide: (hook, envelope, timeoutMs) => this.decide(hook, envelope, timeoutMs, context),
      called: (hook, error, eventId) => this.called(hook, error, eventId),
      filterFailed: (hook, error, eventId) => this.filterFailed(hook, error, eventId),
    };
  }

  decide(hook: ActiveHook, envelope: Envelope, timeoutMs: number, context?: CallContext): Promise<Decision> {
    if (context?.dryRun && hook.kind.startsRuns) throw new HookSkipped('a dry run does not start an agent');
    if (hook.breaker.allowsCall(performance.now())) return this.askForAnswer(hook, envelope, timeoutMs, context);
    throw new HookSkipped('it keeps failing, so it is only probed until it answers again');
  }

  /** Calls a blocking hook, even if its breaker is open. */
  async askForAnswer(
    hook: ActiveHook,
    envelope: Envelope,
    timeoutMs: number,
    { traceparent, causes, dryRun, limits }: CallContext = {},
  ): Promise<Decision> {
    if (dryRun) envelope = Envelope.of({ ...envelope.event, dryRun });
    const span = this.startSpan('blocking call', hook, envelope, traceparent);
    try {
      if (!hook.kind.decide) throw new HookFailure(`a ${hook.kind.name} hook cannot give answers`);
      const call = this.callOf(hook, envelope, timeoutMs, span, causes);
      if (limits) call.services = { ...call.services, limits };
      const decision = await hook.kind.decide(call);
      span?.end(false, { 'http.response.status_code': decision.statusCode });
      return decision;
    } catch (error) {
      span?.end(true);
      if (error instanceof HookFailure) throw error;
      this.logCrash(hook, envelope, error);
      throw new HookFailure(CRASHED);
    }
  }

  async deliver(
    hook: ActiveHook,
    timeoutMs: number,
    attempt: Omit<DeliveryCall<object>, keyof HookCall<object>>,
    { traceparent, causes }: CallContext = {},
  ): Promise<Outcome> {
    const envelope = attempt.batch[0] as Envelope;
    if (!hook.kind.deliver) return retry(`a ${hook.kind.name} hook cannot take deliveries`);
    if (hook.customer && !(await this.configs.cachedOrLoad(hook.tenantId)).catalog.has(envelope.event.type))
      return { result: 'give-up', error: 'its type is no longer in the catalog', blameless: true };
    const span = this.startSpan('delivery attempt', hook, envelope, traceparent);
    let outcome: Outcome;
    try {
      outcome = await hook.kind.deliver(Object.assign(this.callOf(hook, envelope, timeoutMs, span, causes), attempt));
    } catch (error) {
      if (!attempt.signal.aborted && !(error instanceof LeaseLost)) this.logCrash(hook, envelope, error);
      outcome = retry(CRASHED, { uncertain: true });
    }
    span?.end(outcome.result !== 'delivered', {
      'hookline.attempt.result': outcome.result,
      'http.response.status_code': outcome.statusCode,
    });
    if (outcome.result === 'delivered' && !outcome.response?.length) return outcome;
    const config = await this.configs.cachedOrLoad(hook.tenantId);
    return config.redactingRules.length === 0 ? outcome : this.redacted(outcome, envelope, config);
  }

  /** An attempt with no delivery behind it. */
  deliverTest(hook: ActiveHook, envelope: Envelope, timeoutMs: number): Promise<Outcome> {
    const { signal } = new AbortController();
    return this.deliver(hook, timeoutMs, {
      batch: [envelope],
      sync: hook.mode === 'sync',
      uncertain: false,
      signal,
      beforeSend(): void {},
    });
  }

  /**
   * An attempt's error and response go into the attempt log, the hook's health, a sync hook's trace and the notice of a
   * failure, so they are redacted here first. An event that the hook raises is redacted later, by its own chain.
   */
  private async redacted(outcome: Outcome, { event }: Envelope, config: TenantConfig): Promise<Outcome> {
    const redact = (value: Json): Promise<Json> => this.redaction.value(config, event, value, 'record');
    const redacted = { ...outcome };
    if (redacted.result !== 'delivered') redacted.error = (await redact(Json.of(redacted.error))).value as string;
    if (!outcome.response?.length) return redacted;
    const text = outcome.response.toString();
    // A JSON response is redacted as JSON, so that rules see its field names, and it still parses afterwards.
    const json = /^\s*[[{]/.test(text) ? Json.tryParse(text, this.limits.jsonDepth) : undefined;
    const given = json ?? Json.of(text);
    const left = await redact(given);
    // Otherwise the bytes stay as they came, even those that are not text.
    if (left.text !== given.text) redacted.response = Buffer.from(json ? left.text : (left.value as string));
    return redacted;
  }

  called(hook: ActiveHook, error: string | null, eventId: string): void {
    if (error === null) hook.breaker.succeeded();
    else hook.breaker.failed(performance.now());
    this.health.called(hook, error, eventId);
    if (error !== null) this.metrics.blockingCalls.inc({ result: 'failed' });
    else if (this.uncounted++ === 0) setImmediate(() => this.countAnswers());
  }

  /** Updates the metric once for each turn of the event loop, since that costs about as much as running a plain rule. */
  private countAnswers(): void {
    this.metrics.blockingCalls.inc({ result: 'answered' }, this.uncounted);
    this.uncounted = 0;
  }

  filterFailed(hook: { id: string }, error: string, eventId: string): void {
    this.health.filterFailed(hook, error, eventId);
  }

  private startSpan(name: string, hook: ActiveHook, envelope: Envelope, parent?: string): Span | undefined {
    return this.tracing.tracer?.start({
      name,
      kind: 'client',
      parent,
      attributes: {
        'hookline.tenant.id': hook.tenantId,
        'hookline.event.id': envelope.id,
        'hookline.hook.id': hook.id,
        'hookline.hook.kind': hook.kind.name,
      },
    });
  }

  private callOf(
    hook: ActiveHook,
    envelope: Envelope,
    timeoutMs: number,
    span?: Span,
    causes?: EventLineage,
  ): HookCall<object> {
    const { tenantId, customer } = hook;
    return {
      hookId: hook.id,
      config: hook.config,
      envelope: customer ? envelope.forCustomer() : envelope,
      causes,
      signingKeys: hook.signingKeys(),
      timeoutMs,
      services: customer ? this.services.ofEndpoints(tenantId) : this.services.of(tenantId),
      traceHeaders: span && !customer ? { traceparent: span.traceparent } : undefined,
    };
  }

  private logCrash(hook: ActiveHook, envelope: Envelope, error: unknown): void {
    this.log.error({ err: error, tenantId: hook.tenantId, hookId: hook.id, eventId: envelope.id }, 'a hook kind threw');
  }
}
