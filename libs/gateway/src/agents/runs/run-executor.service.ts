import { Inject, Injectable } from '@nestjs/common';
import { type Host, newProgress, Parked, runAgent, RunFailure, type RunMode } from '#agent';
import { isDatabaseUnavailable, type Log, Metrics, Vault } from '#platform';
import { LOG } from '../../infra/index.js';
import { RunMemoryService } from '../memories/run-memory.service.js';
import { RunHostService } from './run-host.service.js';
import { RunInputService } from './run-input.service.js';
import { RunJournal } from './run-journal.js';
import { RunHandedBack, type RunLease, RunLost } from './run-lease.js';
import type { RunOutcome, StoredTask } from './run-record.js';
import { type ClaimedRun, RunWorkStore } from './run-work.store.js';
import { RunsStore } from './runs.store.js';

/** A run that ends its worker each time must not do so for ever. */
const MAX_STALLS = 10;
const PAUSE_AFTER_FAULT_MS = 1000;

type Ending = RunOutcome | Parked;

/** Takes one claimed run as far as it can go, and stores how it was left. */
@Injectable()
export class RunExecutorService {
  constructor(
    private readonly hosts: RunHostService,
    private readonly inputs: RunInputService,
    private readonly memory: RunMemoryService,
    private readonly runs: RunsStore,
    private readonly work: RunWorkStore,
    private readonly vault: Vault,
    private readonly metrics: Metrics,
    @Inject(LOG) private readonly log: Log,
  ) {}

  /** Never throws: a run that could not be stored is taken again once its lease has run out. */
  async execute(run: ClaimedRun, lease: RunLease): Promise<void> {
    const ids = { tenantId: run.row.tenantId, runId: run.row.id };
    try {
      const ending = await this.advance(run, lease);
      if (ending instanceof Parked && 'deviceMs' in ending.on)
        return await this.work.handBack(lease.ref, { pauseMs: ending.on.deviceMs });
      if (ending instanceof Parked)
        return await this.runs.park(lease.ref, 'approvalId' in ending.on ? ending.on.approvalId : null);
      const lesson = ending.status === 'succeeded' ? await this.memory.lesson(run.row) : undefined;
      if (!(await this.runs.finish(lease.ref, ending, lesson))) throw lease.lose();
      this.metrics.runs.inc({ status: ending.status });
      this.log.info({ ...ids, status: ending.status }, 'a run ended');
    } catch (error) {
      await this.letGo(lease, error);
    }
  }

  /** Leaves a run that has not ended here to the next worker. Never throws. */
  async letGo({ ref }: RunLease, cause: unknown): Promise<void> {
    const ids = { tenantId: ref.tenantId, runId: ref.id };
    try {
      // A hook may have asked for an approval after the run was cancelled.
      if (cause instanceof RunLost) return await this.runs.withdrawApprovals(ref);
      if (cause instanceof RunHandedBack) return await this.work.handBack(ref);
      this.log.warn({ err: cause, ...ids }, 'a run was handed back');
      await this.work.handBack(ref, { pauseMs: PAUSE_AFTER_FAULT_MS, blameless: isDatabaseUnavailable(cause) });
    } catch (error) {
      this.log.warn({ err: error, ...ids }, 'could not hand back a run');
    }
  }

  private async advance({ row: claimed, lapsed }: ClaimedRun, lease: RunLease): Promise<Ending> {
    if (claimed.stalls > MAX_STALLS) return failure(`its worker was lost ${MAX_STALLS} times at the same step`);
    const stored = this.vault.decrypt<StoredTask>(claimed.task, claimed.id);
    const { row, task } = await this.inputs.afterApproval(claimed, stored, lease.ref.lease);
    const progress = newProgress();
    const steps = row.feedLast > 0 ? await this.work.steps(row.id) : new Map<string, unknown>();
    const journal = new RunJournal(lease, steps, progress, row.feedLast, this.work, this.vault);
    const { timeBudgetMs } = task.agent;
    const late = new RunFailure(
      `the run used up its time budget of ${timeBudgetMs} ms; raise the agent's timeBudgetMs`,
    );
    const timer = setTimeout(() => lease.stop(late), timeBudgetMs - row.activeMs);
    try {
      journal.emit({ type: 'status', status: 'running' });
      const host = await this.hosts.create({ row, task, lease, journal, progress });
      let ending = await runAgent(host, { ...task, mode: row.mode as RunMode }).then(
        (response): Ending => (task.forMessage ? drafted(response, host) : { status: 'succeeded', response }),
        (error: unknown) => this.endingOf(error, lease),
      );
      if (ending instanceof Parked && 'plan' in ending.on && lapsed)
        ending = failure('its plan was not confirmed within 24 hours');
      // A run that failed before it had retraced its steps knows less than is stored.
      await journal.flush({ withProgress: progress.iterations > 0 || !row.progress });
      return ending;
    } finally {
      clearTimeout(timer);
      journal.close();
    }
  }

  private endingOf(error: unknown, { ref, signal }: RunLease): Ending {
    const cause: unknown = signal.aborted ? signal.reason : error;
    if (cause instanceof Parked) return cause;
    if (cause instanceof RunFailure) return failure(cause.message);
    if (cause instanceof RunLost || cause instanceof RunHandedBack || isDatabaseUnavailable(cause)) throw cause;
    this.log.error({ err: cause, tenantId: ref.tenantId, runId: ref.id }, 'a run failed inside Hookline');
    return failure('Hookline itself failed while running it; its log has the cause');
  }
}

function drafted(draft: string | null, host: Host): RunOutcome {
  return { status: 'succeeded', draft, response: host.isGoverned('message.send') ? null : draft };
}

function failure(error: string): RunOutcome {
  return { status: 'failed', error };
}
