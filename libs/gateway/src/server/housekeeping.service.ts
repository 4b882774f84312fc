import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Database, type Log, type Settings } from '#platform';
import { AgentRenamesStore } from '../agents/index.js';
import { HookStatesStore, OutagesStore, RemindersStore } from '../delivery/index.js';
import { DeviceContextStore } from '../devices/index.js';
import { ApprovalsStore, DeletedTenantsStore, type Expiry, HistoryStore, UserBackfillStore } from '../events/index.js';
import {
  PeriodicTasks,
  HeldSocketsStore,
  LOG,
  PendingWorkMonitor,
  type Pace,
  SETTINGS,
  type WorkKind,
} from '../infra/index.js';
import { StatsBuffer, TokenBudgetStore, UsageStore } from '../tenancy/index.js';

/** Autovacuum looks in once a minute, and by then a busy queue table is mostly dead rows. */
const VACUUM_AFTER_DEAD_ROWS = 5000;

/** For chores whose moment someone is waiting for. */
const TIMELY_MS = 500;

const OUTAGE_CHECK_MS = 5000;

/** Often enough that every minute of the statistics gets a sample. */
const SAMPLE_MS = 15_000;

/** The chores that keep tables bounded. Every worker does them; each is safe to do twice. */
@Injectable()
export class HousekeepingService implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly chores: PeriodicTasks;
  private readonly stopping = new AbortController();
  /** The tenants of this pass of retention, who take turns a batch at a time. */
  private expiring: (Expiry & { after?: string })[] = [];

  constructor(
    private readonly database: Database,
    private readonly history: HistoryStore,
    private readonly deletedTenants: DeletedTenantsStore,
    private readonly released: UserBackfillStore,
    private readonly renames: AgentRenamesStore,
    private readonly states: HookStatesStore,
    private readonly outages: OutagesStore,
    private readonly approvals: ApprovalsStore,
    private readonly reminders: RemindersStore,
    private readonly usage: UsageStore,
    private readonly budgets: TokenBudgetStore,
    private readonly sockets: HeldSocketsStore,
    private readonly contexts: DeviceContextStore,
    private readonly stats: StatsBuffer,
    private readonly monitor: PendingWorkMonitor,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) log: Log,
  ) {
    this.chores = new PeriodicTasks(database, log);
  }

  onApplicationBootstrap(): void {
    const { chores } = this;
    const { maintenanceMs } = this.settings;
    const rarely = (duty: number): Pace => ({ pauseMs: maintenanceMs, duty });
    const upon = (sign: WorkKind, duty: number): Pace => ({
      pauseMs: TIMELY_MS,
      duty,
      until: () => this.monitor.until(sign),
    });
    chores.repeat('vacuum the queue', rarely(0.05), () => this.vacuum());
    // Deleting an event costs less than accepting and delivering it, so at this duty retention keeps up.
    chores.repeat('apply retention', rarely(0.75), () => this.expireHistory());
    chores.repeat("expire devices' context", rarely(0.05), () => this.contexts.expire(this.settings));
    chores.repeat('expire idempotency keys', rarely(0.5), () => this.history.expireIdempotencyKeys());
    chores.repeat("remove deleted tenants' history", rarely(0.5), () => this.purgeTenants());
    chores.repeat("find the users of an earlier release's rows", rarely(0.25), () => this.released.identifyNext());
    chores.repeat("finish renaming agents' runs", rarely(0.25), () => this.renames.moveNext());
    chores.repeat('disable failing hooks', rarely(0.05), () => this.disableFailingHooks());
    const watching = { pauseMs: Math.min(OUTAGE_CHECK_MS, maintenanceMs), duty: 0.1 };
    chores.repeat('tell of hooks that are down or have recovered', watching, () => this.outages.raiseNotices());
    chores.repeat('probe hooks that are down', watching, () => this.outages.probe());
    const sampling = { pauseMs: Math.min(SAMPLE_MS, maintenanceMs), duty: 0.02 };
    chores.repeat('sample backlogs', sampling, () => this.stats.sampleBacklogs());
    chores.repeat('expire token usage', rarely(0.05), () => this.usage.expire());
    chores.repeat("remove lost processes' sockets and calls", rarely(0.05), () => this.sockets.sweep());
    chores.repeat('resume what waited for tokens', upon('postponed', 0.25), () => this.budgets.wakePostponed());
    chores.repeat('expire approvals', upon('approvals', 0.5), () => this.approvals.expireDue());
    chores.repeat('tell hooks of idle sessions', upon('reminders', 0.5), () => this.reminders.raiseDue());
  }

  onModuleDestroy(): Promise<void> {
    this.stopping.abort();
    return this.chores.stop();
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
    if (this.expiring.length === 0) this.expiring = await this.history.expiries(this.settings);
    const expiry = this.expiring.shift();
    if (!expiry) return false;
    const after = await this.history.expire(expiry, expiry.after);
    if (after !== undefined) this.expiring.push({ ...expiry, after });
    return this.expiring.length > 0;
  }

  private async purgeTenants(): Promise<boolean> {
    const [tenantId] = await this.deletedTenants.list();
    if (tenantId) await this.deletedTenants.purge(tenantId);
    return tenantId !== undefined;
  }

  private async disableFailingHooks(): Promise<void> {
    for (const hook of await this.states.failingFor(this.settings.disableAfterMs)) {
      await this.states.disable(hook, `every attempt has failed since ${hook.failingSince.toISOString()}`);
    }
  }
}
