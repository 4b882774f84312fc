import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Database, type Log, Repeater, type Settings } from '#platform';
import { ApprovalsStore } from '../approvals/approvals.store.js';
import { DeviceContextStore } from '../devices/device-context.store.js';
import { type Expiry, HistoryStore } from '../events/history.store.js';
import { HookStatesStore } from '../hooks/hook-states.store.js';
import { RemindersStore } from '../reminders/reminders.store.js';
import { LOG, SETTINGS } from '../server/tokens.js';
import { HeldSocketsStore } from '../sockets/held-sockets.store.js';
import { TalliesStore } from '../stats/tallies.store.js';
import { TokenBudgetStore } from '../usage/token-budget.store.js';
import { UsageStore } from '../usage/usage.store.js';

/** Autovacuum looks in once a minute, and by then a busy queue table is mostly dead rows. */
const VACUUM_AFTER_DEAD_ROWS = 5000;

/** For chores whose moment someone is waiting for. */
const TIMELY_MS = 500;

/** Often enough that every minute of the statistics gets a sample. */
const SAMPLE_MS = 15_000;

/** The chores that keep tables bounded. Every worker does them; each is safe to do twice. */
@Injectable()
export class HousekeepingService implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly chores: Repeater[] = [];
  private readonly stopping = new AbortController();
  /** The tenants of this pass of retention, who take turns a batch at a time. */
  private expiring: (Expiry & { after?: string })[] = [];

  constructor(
    private readonly database: Database,
    private readonly history: HistoryStore,
    private readonly states: HookStatesStore,
    private readonly approvals: ApprovalsStore,
    private readonly reminders: RemindersStore,
    private readonly usage: UsageStore,
    private readonly budgets: TokenBudgetStore,
    private readonly sockets: HeldSocketsStore,
    private readonly contexts: DeviceContextStore,
    private readonly tallies: TalliesStore,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.repeat('vacuum the queue', 0.05, () => this.vacuum());
    // Deleting an event costs less than accepting and delivering it, so at this duty retention keeps up.
    this.repeat('apply retention', 0.75, () => this.expireHistory());
    this.repeat("expire devices' context", 0.05, () => this.contexts.expire(this.settings.retentionDays));
    this.repeat('expire idempotency keys', 0.5, () => this.history.expireIdempotencyKeys());
    this.repeat("remove deleted tenants' history", 0.5, () => this.purgeTenants());
    this.repeat('disable failing hooks', 0.05, () => this.disableFailingHooks());
    const sampleMs = Math.min(SAMPLE_MS, this.settings.maintenanceMs);
    this.repeat('sample backlogs', 0.02, () => this.tallies.sampleBacklogs(), sampleMs);
    this.repeat('expire token usage', 0.05, () => this.usage.expire());
    this.repeat("remove lost processes' sockets and calls", 0.05, () => this.sockets.sweep());
    this.repeat('resume what waited for tokens', 0.25, () => this.budgets.wakePostponed(), TIMELY_MS);
    this.repeat('expire approvals', 0.5, () => this.approvals.expireLapsed(), TIMELY_MS);
    this.repeat('tell hooks of idle sessions', 0.5, () => this.reminders.raiseDue(), TIMELY_MS);
  }

  async onModuleDestroy(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.chores.map((chore) => chore.stop()));
  }

  private repeat(
    name: string,
    duty: number,
    chore: () => Promise<boolean | void>,
    pauseMs = this.settings.maintenanceMs,
  ): void {
    const task = async (): Promise<boolean | void> => !this.database.isAway && chore();
    const onError = (error: unknown): void => {
      if (!this.stopping.signal.aborted) this.log.warn({ err: error }, `could not ${name}`);
    };
    this.chores.push(new Repeater({ pauseMs, duty, task, onError }).start(pauseMs));
  }

  private async vacuum(): Promise<void> {
    const [table] = await this.database.query<{ dead: number }>(
      `SELECT pg_stat_get_dead_tuples('hookline.pending_deliveries'::regclass)::float8 AS dead`,
    );
    if ((table?.dead ?? 0) < VACUUM_AFTER_DEAD_ROWS) return;
    // Truncating would take a lock that stops ingest.
    await this.database.maintain(
      'VACUUM (SKIP_LOCKED, TRUNCATE false) hookline.pending_deliveries',
      this.stopping.signal,
    );
  }

  private async expireHistory(): Promise<boolean> {
    if (this.expiring.length === 0) this.expiring = await this.history.expiries(this.settings.retentionDays);
    const expiry = this.expiring.shift();
    if (!expiry) return false;
    const after = await this.history.expire(expiry, expiry.after);
    if (after !== undefined) this.expiring.push({ ...expiry, after });
    return this.expiring.length > 0;
  }

  private async purgeTenants(): Promise<boolean> {
    const [tenantId] = await this.history.deletedTenants();
    if (tenantId) await this.history.purgeTenant(tenantId);
    return tenantId !== undefined;
  }

  private async disableFailingHooks(): Promise<void> {
    for (const hook of await this.states.failingFor(this.settings.disableAfterMs)) {
      await this.states.disable(hook, `every attempt has failed since ${hook.failingSince.toISOString()}`);
    }
  }
}
