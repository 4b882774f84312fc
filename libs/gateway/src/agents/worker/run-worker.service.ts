import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { type RunHost, RunSuspended, runAgent, RunFailure, type RunMode } from '#agent';
import {
  FairShareLimiter,
  isDatabaseUnavailable,
  isUniqueViolation,
  type Log,
  Metrics,
  Queues,
  type Rows,
  type Settings,
  Vault,
} from '#platform';
import { Lease, LeaseLost, LeaseRunner, LeaseRunners, LOG, SETTINGS, WorkerStopping } from '../../infra/index.js';
import { RunMemoryService } from '../memories/run-memory.service.js';
import type { RunOutcome, StoredTask } from '../runs/run-record.js';
import { RunStarterService } from '../runs/run-starter.service.js';
import { RUN_QUEUE, RunsStore } from '../runs/runs.store.js';
import { RunHostService } from './run-host.service.js';
import { RunJournalStore } from './run-journal.js';
import { type ClaimedRun, type DueRun, RunQueueStore } from './run-queue.store.js';

/** A tenant may hold this many slots for each that is free, so one alone can fill three quarters of a pool. */
const TENANT_SHARE_FACTOR = 3;
/** The size of each extra pool for hook-started runs, as a share of HOOKLINE_RUN_SLOTS. */
const RESERVED_SHARE = 0.2;

/** A run that crashes its worker at the same step every time fails after this many tries. */
const MAX_STALLS = 10;
const PAUSE_AFTER_ERROR_MS = 1000;

type RunResult = RunOutcome | RunSuspended;

/** The agent worker: claims due runs while it has slots, takes each as far as it can go, and stores how it was left. */
@Injectable()
export class RunWorkerService implements OnApplicationBootstrap, OnModuleDestroy {
  /**
   * Each depth of hook-started runs has its own slots, so that a run never waits for a slot held by a run that is
   * waiting for it. Blocking hooks' runs have their own too, so that a verdict never waits behind long tasks.
   */
  private readonly pools = new Map<string, FairShareLimiter>();
  private readonly runner: LeaseRunner<DueRun, ClaimedRun>;

  constructor(
    runners: LeaseRunners,
    private readonly queue: RunQueueStore,
    private readonly journals: RunJournalStore,
    private readonly hosts: RunHostService,
    private readonly starter: RunStarterService,
    private readonly memory: RunMemoryService,
    private readonly runs: RunsStore,
    private readonly queues: Queues,
    private readonly vault: Vault,
    private readonly metrics: Metrics,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {
    this.runner = runners.create<DueRun, ClaimedRun>({
      actions: { claim: 'claim runs', renew: "renew runs' leases", work: 'hand back a run' },
      workKinds: ['runs'],
      slots: (run) => this.poolFor(run),
      findDue: () => queue.findDue(),
      // Another worker gave the session's turn to another run at the same moment.
      claim: (ids, token) =>
        queue.claim(ids, token).catch((error: unknown) => (isUniqueViolation(error) ? [] : Promise.reject(error))),
      renew: (runs) => queue.renew(runs),
      findLeases: (runs) => queue.findLeases(runs),
      handBack: (run) => queue.handBack(run),
      work: async (run, lease) => {
        metrics.runsInFlight.inc();
        await this.execute(run, lease).finally(() => metrics.runsInFlight.dec());
        runs.released.emit('run', run.id);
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

  private poolFor({ depth, judging }: DueRun): FairShareLimiter {
    const { runSlots } = this.settings;
    const slots = depth === 0 ? runSlots : Math.ceil(runSlots * RESERVED_SHARE);
    const key = `${depth}:${judging}`;
    let pool = this.pools.get(key);
    if (!pool) this.pools.set(key, (pool = new FairShareLimiter(slots, TENANT_SHARE_FACTOR)));
    return pool;
  }

  /** Throws if the worker is stopping, or if the run could not be handed back; the LeaseRunner deals with both. */
  private async execute(run: ClaimedRun, lease: Lease): Promise<void> {
    const ids = { tenantId: run.tenantId, runId: run.id };
    try {
      const result = await this.advance(run, lease);
      if (result instanceof RunSuspended && 'deviceMs' in result.on)
        return await this.queue.handBack(run, { pauseMs: result.on.deviceMs });
      if (result instanceof RunSuspended)
        return await this.runs.suspend(run, 'approvalId' in result.on ? result.on.approvalId : null);
      const saveKnowledge = result.status === 'succeeded' ? await this.memory.prepareKnowledgeEntry(run) : undefined;
      if (!(await this.runs.finish(run, result, saveKnowledge))) throw lease.lose();
      this.metrics.runs.inc({ status: result.status });
      this.log.info({ ...ids, status: result.status }, 'a run ended');
    } catch (error) {
      if (error instanceof WorkerStopping) throw error;
      // A hook may have asked for an approval after the run was cancelled.
      if (error instanceof LeaseLost) return await this.runs.expireApprovals(run);
      this.log.warn({ err: error, ...ids }, 'a run was handed back');
      await this.queue.handBack(run, { pauseMs: PAUSE_AFTER_ERROR_MS, countsAsStall: !isDatabaseUnavailable(error) });
    }
  }

  private async advance(claimed: ClaimedRun, lease: Lease): Promise<RunResult> {
    if (claimed.stalls > MAX_STALLS) return failure(`its worker was lost ${MAX_STALLS} times at the same step`);
    const stored = this.vault.decrypt<StoredTask>(claimed.task, claimed.id);
    const { row, task } = await this.starter.finishApprovedInput(claimed, stored);
    const journal = await this.journals.open(row, lease);
    const { timeBudgetMs } = task.agent;
    const outOfTime = new RunFailure(
      `the run used up its time budget of ${timeBudgetMs} ms; raise the agent's timeBudgetMs`,
    );
    const timer = setTimeout(() => lease.abort(outOfTime), timeBudgetMs - row.activeMs);
    try {
      journal.emit({ type: 'status', status: 'running' });
      const host = await this.hosts.create({ row, task, lease, journal });
      let result = await runAgent(host, { ...task, mode: row.mode as RunMode }).then(
        (response): RunResult => (task.forMessage ? draftOutcome(response, host) : { status: 'succeeded', response }),
        (error: unknown) => this.resultOfError(error, row, lease),
      );
      if (result instanceof RunSuspended && 'plan' in result.on && claimed.waitExpired)
        result = failure('its plan was not confirmed within 24 hours');
      // If the run failed before replaying its steps, the stored progress is more complete than ours.
      await journal.flush({ withProgress: journal.progress.iterations > 0 || !row.progress });
      return result;
    } finally {
      clearTimeout(timer);
      journal.close();
    }
  }

  private resultOfError(error: unknown, run: Rows.Run, { signal }: Lease): RunResult {
    const cause: unknown = signal.aborted ? signal.reason : error;
    if (cause instanceof RunSuspended) return cause;
    if (cause instanceof RunFailure) return failure(cause.message);
    if (cause instanceof LeaseLost || cause instanceof WorkerStopping || isDatabaseUnavailable(cause)) throw cause;
    this.log.error({ err: cause, tenantId: run.tenantId, runId: run.id }, 'a run failed inside Hookline');
    return failure('Hookline itself failed while running it; its log has the cause');
  }
}

/** A chat message's answer is not shown as the run's response while a `message.send` hook may still change it. */
function draftOutcome(draft: string | null, host: RunHost): RunOutcome {
  return { status: 'succeeded', draft, response: host.hasBlockingHooks('message.send') ? null : draft };
}

function failure(error: string): RunOutcome {
  return { status: 'failed', error };
}
