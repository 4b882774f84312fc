import { Injectable } from '@nestjs/common';
import { describePlan, newPlan, type Plan } from '#agent';
import { Json, notFound, Problem } from '#contracts';
import { Vault } from '#platform';
import { type Page, pageOf } from '../../infra/index.js';
import {
  type Caller,
  ConfigCacheStore,
  eventAbout,
  type KeyHolder,
  RecordMask,
  RedactionService,
  type Scope,
} from '../../tenancy/index.js';
import { maskedRun } from './masked-run.js';
import { redactedPlan } from './redacted-plan.js';
import { progressOf, runDto, type RunHead, runSummary } from './run-record.js';
import { RunWatchStore } from './run-watch.store.js';
import type { ConfirmPlanDto, RunDto, RunQuery, RunSummaryDto } from './runs.dto.js';
import { RunsStore } from './runs.store.js';

@Injectable()
export class RunsService {
  constructor(
    private readonly runs: RunsStore,
    private readonly watch: RunWatchStore,
    private readonly configs: ConfigCacheStore,
    private readonly redaction: RedactionService,
    private readonly vault: Vault,
  ) {}

  async list({ tenantId }: Caller, query: RunQuery): Promise<Page<RunSummaryDto>> {
    return pageOf(await this.runs.list(tenantId, query), query, runSummary);
  }

  async find(caller: KeyHolder, id: string, waitMs = 0, gone?: AbortSignal): Promise<RunDto> {
    const { tenantId } = caller;
    const row = await this.reachable(caller, id, ['read']);
    if (waitMs === 0 || row.finishedAt || row.status === 'waiting') return this.shownTo(caller, row);
    this.watch.checkRoom(tenantId);
    await this.watch.untilRest(tenantId, id, waitMs, gone);
    caller.recheck(await this.configs.current(tenantId));
    return this.shownTo(caller, await this.runs.find(tenantId, id));
  }

  async cancel(caller: KeyHolder, id: string): Promise<RunDto> {
    const { tenantId } = caller;
    await this.reachable(caller, id, ['manage']);
    const row =
      (await this.runs.finish({ tenantId, id }, { status: 'cancelled' })) ?? (await this.runs.find(tenantId, id));
    if (row.status !== 'cancelled') throw new Problem('wrong_state', `the run has already ended as ${row.status}`);
    return this.shownTo(caller, row);
  }

  async confirmPlan(caller: KeyHolder, id: string, { goal, steps }: ConfirmPlanDto): Promise<RunDto> {
    const row = await this.reachable(caller, id, ['approve']);
    const { plan } = progressOf(row, this.vault);
    const edited = plan && (await this.redacted(row, newPlan(goal ?? plan.goal, steps ?? plan.steps)));
    if (!edited || !(await this.runs.confirmPlan(row, edited))) {
      throw new Problem('wrong_state', 'the run is not waiting for its plan to be confirmed');
    }
    return this.shownTo(caller, await this.runs.find(caller.tenantId, id));
  }

  /** A wait for a person can take a day, so a run that is queued behind one says so. */
  async withRunAhead({ tenantId }: Caller, run: RunDto): Promise<RunDto> {
    const mayBeBehind = run.status === 'queued' && run.sessionKey !== run.id;
    const ahead = mayBeBehind && (await this.runs.waitingIn(tenantId, run.sessionKey));
    return ahead && ahead.id !== run.id
      ? { ...run, queuedBehind: { runId: ahead.id, approvalId: ahead.approvalId } }
      : run;
  }

  /** What this key's view of the run must pass. Only the key that began it gets what `recordOnly` masks. */
  async maskFor(caller: KeyHolder, row: RunHead): Promise<RecordMask | undefined> {
    if (row.ownerId === caller.actor.id) return undefined;
    return RecordMask.of(await this.configs.required(caller.tenantId), (await this.runs.task(row)).masks);
  }

  /** A person's edit raises no event, so it is redacted here as the model's own plan was. */
  private async redacted(row: RunHead, plan: Plan): Promise<Plan> {
    const config = await this.configs.required(row.tenantId);
    if (config.redactingRules.length === 0) return plan;
    const about = eventAbout('agent.think', {
      actor: { type: 'run', id: row.id, name: row.agent },
      sessionKey: row.sessionKey,
      metadata: Json.trusted((await this.runs.task(row)).metadata),
      data: Json.of({ content: describePlan(plan), plan }),
    });
    return redactedPlan(plan, (texts) => this.redaction.said(config, about, texts, 'use'));
  }

  private async shownTo(caller: KeyHolder, row: RunHead): Promise<RunDto> {
    const [run, mask] = [await this.withRunAhead(caller, runDto(row, this.vault)), await this.maskFor(caller, row)];
    return mask ? maskedRun(run, mask, caller.scopes.includes('approve')) : run;
  }

  /** A key with none of these scopes reaches only the runs that it made. */
  async reachable({ tenantId, scopes, actor }: KeyHolder, id: string, wide: Scope[]): Promise<RunHead> {
    const row = await this.runs.find(tenantId, id);
    if (row.ownerId !== actor.id && !wide.some((scope) => scopes.includes(scope))) throw notFound('run', id);
    return row;
  }
}
