import { Inject, Injectable } from '@nestjs/common';
import { type Envelope, Problem } from '#contracts';
import { giveUp, type Outcome, type RaisedEvent, retry } from '#hooks';
import { type Log, Metrics } from '#platform';
import { LOG } from '../../infra/index.js';
import { type ActiveHook, DELIVERY_FAILED, type Notice } from '../../tenancy/index.js';
import { DeliveryQueueStore, type Payload } from '../queue/delivery-queue.store.js';
import type { AttemptRecord, Delivery } from '../queue/work.js';
import { EventPublisher, eventRaisedBy } from '../event-publisher.js';
import { HealthStore } from '../health/health.store.js';
import { HookStatesStore } from '../health/hook-states.store.js';
import { KindCallerService } from '../kinds/kind-caller.service.js';
import { DeliveriesStore } from '../log/deliveries.store.js';
import { causedBy } from '../notices/causes.js';
import { type Lease, LeasesService } from './leases.service.js';
import { RecorderService, type AttemptReport } from './recorder.service.js';
import { consequenceOf } from './settlement.js';

/** A leased delivery with all that its attempt needs. */
export interface LeasedDelivery {
  delivery: Delivery;
  lease: Lease;
  hook: ActiveHook;
  payload: Payload;
}

export interface Attempted extends AttemptReport {
  /** Work that a sync hook's caller does not wait for. It gives the report to record. */
  followUp?: () => Promise<AttemptReport>;
}

/** How much a kind that sends several events at once may be given beyond the first. */
export const FOLLOWER_BYTES = 512 * 1024;

const INTERRUPTED = 'the attempt was cut off, because its worker was stopping or had lost the database';

/** Makes one attempt at a leased delivery, and has it recorded. */
@Injectable()
export class AttemptsService {
  constructor(
    private readonly kinds: KindCallerService,
    private readonly engine: DeliveryQueueStore,
    private readonly leases: LeasesService,
    private readonly recorder: RecorderService,
    private readonly health: HealthStore,
    private readonly states: HookStatesStore,
    private readonly deliveries: DeliveriesStore,
    private readonly publisher: EventPublisher,
    private readonly metrics: Metrics,
    @Inject(LOG) private readonly log: Log,
  ) {}

  /** Never throws. The report has no attempt when none could be made. */
  async attempt(work: LeasedDelivery, timeoutMs = work.hook.timeoutMs): Promise<Attempted> {
    try {
      if (!work.lease.lost) return await this.send(work, timeoutMs);
    } catch (error) {
      this.log.warn({ err: error, ...idsOf(work.delivery) }, 'a delivery was handed back');
      return { delivery: work.delivery, lease: work.lease.token, uncertain: true };
    }
    return { delivery: work.delivery, lease: work.lease.token };
  }

  /** With no report, the delivery is handed back untried. */
  async finish(delivery: Delivery, lease: Lease, report: Attempted = { delivery, lease: lease.token }): Promise<void> {
    await this.recorder.record(report.followUp ? await report.followUp() : report);
    this.leases.release(lease, delivery.id);
  }

  private async send(work: LeasedDelivery, timeoutMs: number): Promise<Attempted> {
    const { delivery, lease, hook, payload } = work;
    const followers = delivery.lane !== null && hook.kind.maxBatch ? await this.followersOf(work) : [];
    const startedAt = Date.now();
    const began = performance.now();
    const outcome = await this.kinds.deliver(
      hook,
      timeoutMs,
      {
        batch: [payload.envelope, ...followers.map(({ envelope }) => envelope)],
        deliveryId: delivery.id,
        sync: hook.mode === 'sync',
        uncertain: delivery.uncertain || followers.some(({ uncertain }) => uncertain),
        signal: lease.signal,
        beforeSend: lease.check,
      },
      payload,
    );
    const elapsedMs = performance.now() - began;
    const attempt = attemptOf(outcome, startedAt, elapsedMs);
    attempt.request = hook.requests?.of(outcome);
    this.metrics.attempts.inc({ result: outcome.result });
    this.metrics.attemptSeconds.observe(elapsedMs / 1000);
    if (outcome.result === 'retry' && lease.lost) {
      // Our fault, not the receiver's: it costs no step of the schedule and no health.
      return { delivery, lease: lease.token, uncertain: true, attempt: { ...attempt, error: INTERRUPTED } };
    }
    const isBlameless = outcome.result === 'postponed' || ('blameless' in outcome && outcome.blameless);
    if (!isBlameless) this.health.called(hook, attempt.error ?? null, delivery.eventId, startedAt);
    if (outcome.result === 'retry' && outcome.afterMs && !isBlameless) this.health.askedToWait(hook, outcome.afterMs);
    const report: Attempted = {
      delivery,
      lease: lease.token,
      attempt,
      ...consequenceOf(outcome, hook.retryDelaysMs, delivery),
    };
    if (outcome.result === 'delivered') {
      const { raise } = outcome;
      report.followers = followers.slice(0, (outcome.count ?? Infinity) - 1);
      if (raise) report.followUp = (): Promise<AttemptReport> => this.raise(work, report, raise);
    } else if (outcome.result !== 'postponed') {
      await this.afterFailure(work, report, outcome);
    }
    return report;
  }

  /** Before the delivery is settled, so that a crash between the two cannot lose the event. Never throws. */
  private async raise(work: LeasedDelivery, report: AttemptReport, raised: RaisedEvent): Promise<AttemptReport> {
    const { delivery, lease, hook, payload } = work;
    try {
      // A session that was erased while the hook worked must not come back.
      if (await this.deliveries.isOwed(delivery.id, lease.token)) {
        await this.publisher.raise(delivery.tenantId, eventRaisedBy(raised, delivery, hook, payload));
      }
      return report;
    } catch (failure) {
      const known = failure instanceof Problem;
      if (!known) this.log.warn({ err: failure, ...idsOf(delivery) }, 'could not raise an event');
      const error = `its event could not be raised: ${known ? failure.message : "Hookline's log has the cause"}`;
      const outcome =
        known && failure.retryAfterSeconds === undefined ? giveUp(error) : retry(error, { uncertain: true });
      const attempt = report.attempt && { ...report.attempt, error };
      const failed = {
        delivery,
        lease: lease.token,
        attempt,
        ...consequenceOf(outcome, hook.retryDelaysMs, delivery),
      };
      await this.afterFailure(work, failed, { result: 'give-up', error });
      return failed;
    }
  }

  private async followersOf({ delivery, hook }: LeasedDelivery): Promise<(Delivery & { envelope: Envelope })[]> {
    const followers = await this.engine.follow(delivery, (hook.kind.maxBatch ?? 1) - 1, FOLLOWER_BYTES);
    if (followers.length === 0) return [];
    const payloads = await this.engine.payloads(followers);
    return followers.flatMap((follower) => {
      const envelope = payloads.get(follower.eventId)?.envelope;
      return envelope ? [{ ...follower, envelope }] : [];
    });
  }

  private async afterFailure(
    work: LeasedDelivery,
    report: AttemptReport,
    outcome: Exclude<Outcome, { result: 'delivered' }>,
  ): Promise<void> {
    const { delivery, hook, payload } = work;
    const causes = causedBy(hook.id, delivery.eventId, payload.causes);
    const { statusCode } = outcome;
    this.log.info({ ...idsOf(delivery), statusCode, retryInMs: report.retryInMs }, 'an attempt failed');
    if (report.status === 'failed') report.notice = { ...failureNotice(work, outcome.error, statusCode), causes };
    if (outcome.result !== 'gone') return;
    // If this fails, the hook's next delivery meets the same answer and tries again.
    await this.states
      .disable(hook, outcome.error, causes)
      .catch((error: unknown) => this.log.warn({ err: error, ...idsOf(delivery) }, 'could not disable a hook'));
  }
}

export function attemptOf(outcome: Outcome, startedAt: number, elapsedMs: number): AttemptRecord {
  const error = outcome.result === 'delivered' ? undefined : outcome.error;
  return {
    startedAt,
    durationMs: Math.round(elapsedMs),
    statusCode: outcome.statusCode,
    response: outcome.response,
    error,
  };
}

function idsOf({ id, tenantId, hookId, eventId }: Delivery): object {
  return { tenantId, hookId, eventId, deliveryId: id };
}

function failureNotice({ delivery, hook, payload }: LeasedDelivery, error: string, statusCode?: number): Notice {
  return {
    type: DELIVERY_FAILED,
    about: payload.envelope.event,
    data: {
      deliveryId: delivery.id,
      eventId: delivery.eventId,
      eventType: payload.envelope.event.type,
      hookId: hook.id,
      hookName: hook.name,
      attempts: delivery.attempts + 1,
      statusCode: statusCode ?? null,
      error,
    },
  };
}
