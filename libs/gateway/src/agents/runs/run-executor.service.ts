import { Inject, Injectable } from '@nestjs/common';
import { type Host, newProgress, Parked, runAgent, RunFailure, type RunMode } from '#agent';
import { isDatabaseUnavailable, type Log, Metrics, type Rows, Vault } from '#platform';
import { Lease, LeaseLost, LOG, WorkerStopping } from '../../infra/index.js';
import { RunMemoryService } from '../memories/run-memory.service.js';
import { RunHostService } from './run-host.service.js';
import { RunInputService } from './run-input.service.js';
import { RunJournal } from './run-journal.js';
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

  /** Throws if the worker is stopping, or if the run could not be handed back; the LeaseRunner deals with both. */
  async execute(run: ClaimedRun, lease: Lease): Promise<void> {
    const ref = { id: run.id, tenantId: run.tenantId, lease: run.lease };
    const ids = { tenantId: run.tenantId, runId: run.id };
    try {
      const ending = await this.advance(run, lease);
      if (ending instanceof Parked && 'deviceMs' in ending.on)
        return await this.work.handBack(ref, { pauseMs: ending.on.deviceMs });
      if (ending instanceof Parked)
        return await this.runs.park(ref, 'approvalId' in ending.on ? ending.on.approvalId : null);
      const lesson = ending.status === 'succeeded' ? await this.memory.lesson(run.row) : undefined;
      if (!(await this.runs.finish(ref, ending, lesson))) throw lease.lose();
      this.metrics.runs.inc({ status: ending.status });
      this.log.info({ ...ids, status: ending.status }, 'a run ended');
    } catch (error) {
      if (error instanceof WorkerStopping) throw error;
      // A hook may have asked for an approval after the run was cancelled.
      if (error instanceof LeaseLost) return await this.runs.withdrawApprovals(ref);
      this.log.warn({ err: error, ...ids }, 'a run was handed back');
      await this.work.handBack(ref, { pauseMs: PAUSE_AFTER_FAULT_MS, blameless: isDatabaseUnavailable(error) });
    }
  }

  private async advance({ row: claimed, lapsed }: ClaimedRun, lease: Lease): Promise<Ending> {
    if (claimed.stalls > MAX_STALLS) return failure(`its worker was lost ${MAX_STALLS} times at the same step`);
    const stored = this.vault.decrypt<StoredTask>(claimed.task, claimed.id);
    const { row, task } = await this.inputs.afterApproval(claimed, stored, lease.token);
    const progress = newProgress();
    const steps = row.feedLast > 0 ? await this.work.steps(row.id) : new Map<string, unknown>();
    const journal = new RunJournal(row, lease, steps, progress, this.work, this.vault);
    const { timeBudgetMs } = task.agent;
    const late = new RunFailure(
      `the run used up its time budget of ${timeBudgetMs} ms; raise the agent's timeBudgetMs`,
    );
    const timer = setTimeout(() => lease.abort(late), timeBudgetMs - row.activeMs);
    try {
      journal.emit({ type: 'status', status: 'running' });
      const host = await this.hosts.create({ row, task, lease, journal, progress });
      let ending = await runAgent(host, { ...task, mode: row.mode as RunMode }).then(
        (response): Ending => (task.forMessage ? drafted(response, host) : { status: 'succeeded', response }),
        (error: unknown) => this.endingOf(error, row, lease),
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

  private endingOf(error: unknown, run: Rows.Run, { signal }: Lease): Ending {
    const cause: unknown = signal.aborted ? signal.reason : error;
    if (cause instanceof Parked) return cause;
    if (cause instanceof RunFailure) return failure(cause.message);
    if (cause instanceof LeaseLost || cause instanceof WorkerStopping || isDatabaseUnavailable(cause)) throw cause;
    this.log.error({ err: cause, tenantId: run.tenantId, runId: run.id }, 'a run failed inside Hookline');
    return failure('Hookline itself failed while running it; its log has the cause');
  }
}

function drafted(draft: string | null, host: Host): RunOutcome {
  return { status: 'succeeded', draft, response: host.isGoverned('message.send') ? null : draft };
}

function failure(error: string): RunOutcome {
  return { status: 'failed', error };
}
