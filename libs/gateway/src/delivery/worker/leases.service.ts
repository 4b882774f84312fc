import { Inject, Injectable } from '@nestjs/common';
import { newId } from '#contracts';
import { type Log, Metrics, Repeater, type Settings } from '#platform';
import { LOG, SETTINGS } from '../../infra/index.js';
import { DeliveryQueueStore } from '../queue/delivery-queue.store.js';

/** This process stops trusting a lease a little before the database would give it to another. */
const TRUSTED_SHARE = 0.85;
const CHECKS_PER_LEASE = 10;
const RENEWALS_PER_LEASE = 5;

export class LeaseLost extends Error {}

/** The right to the deliveries of one claim or commit. Make it before the statement, so that it errs on the short side. */
export class Lease {
  readonly token = newId('lease');
  readonly deliveryIds = new Set<string>();
  renewedAt = performance.now();
  private controller?: AbortController;

  constructor(private readonly trustedMs: number) {}

  get signal(): AbortSignal {
    return (this.controller ??= new AbortController()).signal;
  }

  /** Looks at the clock, not only the signal: a process that was frozen has had no chance to abort. */
  get lost(): boolean {
    return this.controller?.signal.aborted === true || performance.now() - this.renewedAt > this.trustedMs;
  }

  readonly check = (): void => {
    if (this.lost) throw new LeaseLost('the lease ran out');
  };

  abort(): void {
    (this.controller ??= new AbortController()).abort();
  }
}

/** Renews the leases that this process holds, and stops the attempts of those that it could not. */
@Injectable()
export class LeasesService {
  private readonly held = new Set<Lease>();
  private readonly leaseMs: number;
  private readonly renewer: Repeater;
  private readonly watchdog: NodeJS.Timeout;

  constructor(
    private readonly queue: DeliveryQueueStore,
    metrics: Metrics,
    @Inject(SETTINGS) settings: Settings,
    @Inject(LOG) log: Log,
  ) {
    this.leaseMs = settings.leaseMs;
    metrics.watchAttemptsInFlight(() => this.deliveryCount);
    const pauseMs = this.leaseMs / CHECKS_PER_LEASE;
    const onError = (error: unknown): void => log.warn({ err: error }, 'could not renew leases');
    this.renewer = new Repeater({ pauseMs, task: (): Promise<void> => this.renew(), onError }).start(pauseMs);
    // A timer of its own, since the renewal may be the very thing that hangs.
    this.watchdog = setInterval(() => this.abort((lease) => lease.lost), pauseMs);
  }

  get deliveryCount(): number {
    return [...this.held].reduce((count, lease) => count + lease.deliveryIds.size, 0);
  }

  create(): Lease {
    return new Lease(this.leaseMs * TRUSTED_SHARE);
  }

  hold(lease: Lease, deliveryId: string): void {
    lease.deliveryIds.add(deliveryId);
    this.held.add(lease);
  }

  release(lease: Lease, deliveryId: string): void {
    lease.deliveryIds.delete(deliveryId);
    if (lease.deliveryIds.size === 0) this.held.delete(lease);
  }

  abort(where: (lease: Lease) => boolean): void {
    for (const lease of this.held) if (where(lease)) lease.abort();
  }

  async stop(): Promise<void> {
    clearInterval(this.watchdog);
    await this.renewer.stop();
  }

  private async renew(): Promise<void> {
    const began = performance.now();
    const due = [...this.held].filter(
      (lease) => !lease.lost && began - lease.renewedAt > this.leaseMs / RENEWALS_PER_LEASE,
    );
    if (due.length === 0) return;
    const held = due.flatMap((lease) => [...lease.deliveryIds].map((id) => [id, lease.token] as const));
    const renewed = new Set(await this.queue.renew(Object.fromEntries(held)));
    for (const lease of due) if (renewed.has(lease.token)) lease.renewedAt = began;
  }
}
