import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Budget, isUniqueViolation, Metrics, Queues, type Settings } from '#platform';
import { LeaseRunner, LeaseRunners, SETTINGS } from '../../infra/index.js';
import type { DueRun } from './due-runs.js';
import { RUN_QUEUE } from './run-announcer.js';
import { RunExecutorService } from './run-executor.service.js';
import { type ClaimedRun, RunWorkStore } from './run-work.store.js';

/** A lone tenant may fill three quarters of a pool. */
const GREED = 3;
/** The share of the slots that each depth of hook-started runs has on top of them. */
const RESERVED_SHARE = 0.2;

/** The agent worker's loop: takes due runs as far as its slots allow. */
@Injectable()
export class RunDispatcherService implements OnApplicationBootstrap, OnModuleDestroy {
  /** By depth, so that no run waits for the slot of one that waits for it; and no verdict waits behind long tasks. */
  private readonly pools = new Map<string, Budget>();
  private readonly runner: LeaseRunner<DueRun, ClaimedRun>;

  constructor(
    runners: LeaseRunners,
    work: RunWorkStore,
    executor: RunExecutorService,
    metrics: Metrics,
    private readonly queues: Queues,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {
    this.runner = runners.create<DueRun, ClaimedRun>({
      actions: { claim: 'claim runs', renew: "renew runs' leases", work: 'hand back a run' },
      workKinds: ['runs'],
      slots: (run) => this.poolOf(run),
      findDue: () => work.due(),
      // Another worker gave the session's turn to another run at the same moment.
      claim: (ids, token) =>
        work.claim(ids, token).catch((error: unknown) => (isUniqueViolation(error) ? [] : Promise.reject(error))),
      renew: (runs) => work.renew(runs),
      findLeases: (runs) => work.leases(runs),
      handBack: (run) => work.handBack(run),
      work: async (run, lease) => {
        metrics.runsInFlight.inc();
        await executor.execute(run, lease).finally(() => metrics.runsInFlight.dec());
        // Its session's next run may have its turn now.
        return true;
      },
      logFields: ({ id, tenantId }) => ({ tenantId, runId: id }),
    });
  }

  onApplicationBootstrap(): void {
    this.runner.start();
    this.queues.consume(RUN_QUEUE, () => void this.runner.wake());
  }

  /** Runs are handed back at once, except that a tool with side effects gets the grace period to finish. */
  onModuleDestroy(): Promise<void> {
    return this.runner.stop();
  }

  private poolOf({ depth, judging }: DueRun): Budget {
    const { runSlots } = this.settings;
    const key = `${depth}:${judging}`;
    let pool = this.pools.get(key);
    if (!pool)
      this.pools.set(key, (pool = new Budget(depth === 0 ? runSlots : Math.ceil(runSlots * RESERVED_SHARE), GREED)));
    return pool;
  }
}
