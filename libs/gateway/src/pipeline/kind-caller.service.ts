import { Inject, Injectable } from '@nestjs/common';
import type { Envelope, Limits } from '#contracts';
import {
  type Call,
  type ChainHost,
  type Decision,
  type DeliveryCall,
  HookFailure,
  HookSkipped,
  type Outcome,
  retry,
} from '#hooks';
import { type Log, Metrics, type Settings } from '#platform';
import type { ActiveHook } from '../configuration/active-hook.js';
import { KindServicesStore } from '../configuration/kind-services.store.js';
import { HealthStore } from '../engine/health.store.js';
import { LOG, SETTINGS } from '../server/tokens.js';

const CRASHED = 'Hookline itself failed while running this hook; its log has the cause';

/** Calls a hook's kind. Whatever goes wrong in there comes out as that hook's failure. */
@Injectable()
export class KindCallerService implements ChainHost<ActiveHook> {
  readonly limits: Limits;

  constructor(
    private readonly services: KindServicesStore,
    private readonly health: HealthStore,
    private readonly metrics: Metrics,
    @Inject(SETTINGS) settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {
    this.limits = settings.limits;
  }

  decide(hook: ActiveHook, envelope: Envelope, timeoutMs: number): Promise<Decision> {
    if (hook.breaker.admits(performance.now())) return this.askForAnswer(hook, envelope, timeoutMs);
    throw new HookSkipped('it keeps failing, so it is only probed until it answers again');
  }

  /** Whatever the state of its breaker. */
  async askForAnswer(hook: ActiveHook, envelope: Envelope, timeoutMs: number): Promise<Decision> {
    try {
      if (!hook.kind.decide) throw new HookFailure(`a ${hook.kind.name} hook cannot give answers`);
      return await hook.kind.decide(this.callOf(hook, envelope, timeoutMs));
    } catch (error) {
      if (error instanceof HookFailure) throw error;
      this.logCrash(hook, envelope, error);
      throw new HookFailure(CRASHED);
    }
  }

  async deliver(
    hook: ActiveHook,
    timeoutMs: number,
    attempt: Omit<DeliveryCall<object>, keyof Call<object>>,
  ): Promise<Outcome> {
    const envelope = attempt.batch[0] as Envelope;
    try {
      if (!hook.kind.deliver) return retry(`a ${hook.kind.name} hook cannot take deliveries`);
      return await hook.kind.deliver(Object.assign(this.callOf(hook, envelope, timeoutMs), attempt));
    } catch (error) {
      if (!attempt.signal.aborted) this.logCrash(hook, envelope, error);
      return retry(CRASHED, { uncertain: true });
    }
  }

  called(hook: ActiveHook, error: string | null): void {
    if (error === null) hook.breaker.succeeded();
    else hook.breaker.failed(performance.now());
    this.health.called(hook, error);
    this.metrics.blockingCalls.inc({ result: error === null ? 'answered' : 'failed' });
  }

  filterFailed(hook: { id: string }, error: string): void {
    this.health.filterFailed(hook, error);
  }

  private callOf(hook: ActiveHook, envelope: Envelope, timeoutMs: number): Call<object> {
    const services = this.services.of(hook.tenantId);
    return { hookId: hook.id, config: hook.config, envelope, signingKeys: hook.signingKeys(), timeoutMs, services };
  }

  private logCrash(hook: ActiveHook, envelope: Envelope, error: unknown): void {
    this.log.error({ err: error, tenantId: hook.tenantId, hookId: hook.id, eventId: envelope.id }, 'a hook kind threw');
  }
}
