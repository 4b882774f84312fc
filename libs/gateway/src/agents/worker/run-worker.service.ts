import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { runAgent, RunFailure, type RunHost, type RunMode, RunSuspended } from '#agent';
import {
  FairShareLimiter,
  isDatabaseUnavailable,
  isUniqueViolation,
  type Log,
  Metrics,
  Queues,
  type Settings,
  type Transaction,
  Vault,
} from '#platform';
import { NoticesStore } from '../../delivery/index.js';
import {
  type DueRow,
  Lease,
  LeaseLost,
  LeaseRunner,
  LeaseRunners,
  LOG,
  SETTINGS,
  WorkerStopping,
} from '../../infra/index.js';
import { ConfigCacheStore } from '../../tenancy/index.js';
import { RunMemoryService } from '../memories/run-memory.service.js';
import { NewRunsStore } from '../runs/new-runs.store.js';
import {
  type ClaimedRun,
  type DueRun,
  type LoadedRun,
  runNotice,
  type RunOutcome,
  type RunRow,
} from '../runs/run-record.js';
import { RunStarterService } from '../runs/run-starter.service.js';
import { RunWatchStore } from '../runs/run-watch.store.js';
import { RUN_QUEUE, RunsStore } from '../runs/runs.store.js';
import { type ActiveRun, RunHostService } from './run-host.service.js';
import { RunJournal } from './run-journal.js';
import { RunJournalStore } from './run-journal.store.js';
import { RunQueueStore } from './run-queue.store.js';
import { type RunShare, RunSharesService } from './run-shares.service.js';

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
    private readonly shares: RunSharesService,
    private readonly starter: RunStarterService,
    private readonly memory: RunMemoryService,
    private readonly runs: RunsStore,
    private readonly newRuns: NewRunsStore,
    private readonly watch: RunWatchStore,
    private readonly notices: NoticesStore,
    private readonly configs: ConfigCacheStore,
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
      claim: (_, token, due) =>
        queue.claim(due, token).catch((error: unknown) => (isUniqueViolation(error) ? [] : Promise.reject(error))),
      renew: (runs) => queue.renew(runs),
      findLeases: (runs) => queue.findLeases(runs),
      handBack: (run) => queue.handBack(run),
      work: async (run, lease) => {
        metrics.runsInFlight.inc();
        const moreIsDue = await this.execute(run, lease).finally(() => metrics.runsInFlight.dec());
        runs.released.emit('run', run.id);
        return moreIsDue;
      },
      logFields: ({ id, tenantId }) => ({ tenantId, runId: id }),
    });
  }

  onApplicationBootstrap(): void {
    this.runner.start();
    this.newRuns.localWorker = this.runner;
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

  /**
   * Returns whether another run may have become due, such as the next of its session. Throws if the worker is stopping,
   * or if the run could not be handed back; the LeaseRunner deals with both.
   */
  private async execute(claimed: ClaimedRun, lease: Lease): Promise<boolean> {
    let share: RunShare | undefined;
    let journal: RunJournal | undefined;
    try {
      const stored = claimed.loaded ?? (await this.load(claimed, lease));
      if (!stored)
        return await this.finish(claimed, lease, failure(`its worker was lost ${MAX_STALLS} times at the same step`));
      const { row, task } = await this.starter.finishApprovedInput(
        { ...stored.row, lease: claimed.lease },
        stored.task,
      );
      share = this.shares.open(row, lease.signal);
      journal = new RunJournal(row, lease, await this.journals.readSteps(row, share), share, this.journals, this.vault);
      const run = { row, task, lease, journal, share };
      return await this.leave(claimed, run, await this.advance(claimed, run));
    } catch (error) {
      if (error instanceof WorkerStopping) throw error;
      // A hook may have asked for an approval after the run was cancelled.
      if (error instanceof LeaseLost) return this.runs.expireApprovals(claimed).then(() => true);
      this.log.warn({ err: error, tenantId: claimed.tenantId, runId: claimed.id }, 'a run was handed back');
      await this.queue.handBack(claimed, {
        pauseMs: PAUSE_AFTER_ERROR_MS,
        countsAsStall: !isDatabaseUnavailable(error),
      });
      return true;
    } finally {
      journal?.close();
      share?.close();
    }
  }

  /** Undefined if the run has stalled too often. Its task is then left unread, since that may be the cause. */
  private async load(claimed: ClaimedRun, lease: Lease): Promise<LoadedRun | undefined> {
    const stored = await this.runs.load(claimed);
    if (stored?.lease !== claimed.lease) throw lease.lose();
    const { task, ...row } = stored;
    return row.stalls > MAX_STALLS ? undefined : { row, task: this.vault.decrypt(task, row.id) };
  }

  private async advance({ waitExpired }: ClaimedRun, run: ActiveRun): Promise<RunResult> {
    const { row, task, lease, journal } = run;
    const { timeBudgetMs } = task.agent;
    const outOfTime = `the run used up its time budget of ${timeBudgetMs} ms; raise the agent's timeBudgetMs`;
    const timer = setTimeout(() => lease.abort(new RunFailure(outOfTime)), timeBudgetMs - row.activeMs);
    try {
      journal.emit({ type: 'status', status: 'running' });
      const host = await this.hosts.create(run);
      const result = await runAgent(host, { ...task, mode: row.mode as RunMode }).then(
        (response): RunResult => (task.forMessage ? draftOutcome(response, host) : { status: 'succeeded', response }),
        (error: unknown) => this.resultOfError(error, row, lease),
      );
      const isUnconfirmed = result instanceof RunSuspended && 'plan' in result.on && waitExpired;
      return isUnconfirmed ? failure('its plan was not confirmed within 24 hours') : result;
    } finally {
      clearTimeout(timer);
    }
  }

  /** Stores how the run was left. */
  private async leave(claimed: ClaimedRun, run: ActiveRun, result: RunResult): Promise<boolean> {
    const { row, task, lease, journal } = run;
    const { progress } = journal;
    const hasSucceeded = !(result instanceof RunSuspended) && result.status === 'succeeded';
    // A chat message saves what its run has learnt, once the answer has been sent.
    const saveKnowledge =
      hasSucceeded && !task.forMessage ? await this.memory.prepareKnowledge(run, progress) : undefined;
    if (hasSucceeded && !saveKnowledge && !row.deviceId)
      return (await this.endWithLastWrite(run, result)) ?? this.finish(claimed, lease, result);

    // If the run failed before replaying its steps, the stored progress is more complete than ours.
    await journal.flush({ withProgress: progress.iterations > 0 || !row.progress });
    if (!(result instanceof RunSuspended)) return this.finish(claimed, lease, result, saveKnowledge);
    if ('deviceMs' in result.on) await this.queue.handBack(claimed, { pauseMs: result.on.deviceMs });
    else await this.runs.suspend(claimed, 'approvalId' in result.on ? result.on.approvalId : null);
    return true;
  }

  /** Returns undefined if the run has not ended, and else whether its session has another. */
  private async endWithLastWrite({ row, journal }: ActiveRun, outcome: RunOutcome): Promise<boolean | undefined> {
    const config = await this.configs.cachedOrLoad(row.tenantId);
    const notice = await this.notices.pack(config, runNotice(row, outcome.status, journal.progress));
    const sealed = this.vault.encrypt(outcome, row.id);
    const ended = await journal.end({ version: config.version, agent: row.agent, outcome: sealed, notice });
    if (!ended) return undefined;
    this.watch.notifyIdle(row.id);
    this.notices.announce(notice.subscribers);
    this.reportEnd(row, outcome);
    return ended.hasNext;
  }

  private async finish(
    run: ClaimedRun,
    lease: Lease,
    outcome: RunOutcome,
    inSameCommit?: (transaction: Transaction) => Promise<unknown>,
  ): Promise<true> {
    if (!(await this.runs.finish(run, outcome, inSameCommit))) throw lease.lose();
    this.reportEnd(run, outcome);
    return true;
  }

  private reportEnd({ id, tenantId }: DueRow, { status }: RunOutcome): void {
    this.metrics.runs.inc({ status });
    this.log.info({ tenantId, runId: id, status }, 'a run ended');
  }

  private resultOfError(error: unknown, run: RunRow, { signal }: Lease): RunResult {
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
