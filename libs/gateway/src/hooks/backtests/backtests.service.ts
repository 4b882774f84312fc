import { Injectable } from '@nestjs/common';
import { Envelope, type HookEvent, invalidField, invalidFields, isNotice, Problem } from '#contracts';
import { constantFilter, Chain, type Decision, FilterFailure, Pacer } from '#hooks';
import { type Rows, Vault } from '#platform';
import { storedToolCall, withToolName } from '../../adapters/index.js';
import { findRecipients, KindCallerService } from '../../delivery/index.js';
import { EventsStore } from '../../events/index.js';
import { type ActiveHook, type Caller, causesFromRow, eventFromRow } from '../../tenancy/index.js';
import { draftHook } from '../hook-row.js';
import { newHook } from '../hook-spec.js';
import type { CreateHookDto } from '../hooks.dto.js';
import { HooksService } from '../hooks.service.js';
import { filterWarnings } from '../validation/check-filter.js';
import type { CheckedHook } from '../validation/check-hook.js';
import { addToReport, emptyReport, type SimulatedEvent } from './backtest-report.js';
import { type BacktestDto, type CreateBacktestDto, MAX_CALLS, MAX_EVENTS } from './backtests.dto.js';

const MAX_MS = 20_000;
const MAX_PER_TENANT = 2;
const MAX_PER_PROCESS = 8;
const MAX_CONCURRENT_CALLS = 5;
const PAGE = 500;

/** The hook that a backtest tries. */
interface BacktestTarget {
  hook: ActiveHook;
  events: readonly string[];
  warnings: string[];
}

/** Tries a hook on stored events. It writes nothing, and leaves the hook's health and breaker alone. */
@Injectable()
export class BacktestsService {
  /** The tenant of each backtest under way. */
  private readonly running: string[] = [];

  constructor(
    private readonly hooks: HooksService,
    private readonly vault: Vault,
    private readonly events: EventsStore,
    private readonly kinds: KindCallerService,
  ) {}

  async run({ tenantId }: Caller, request: CreateBacktestDto, gone: AbortSignal): Promise<BacktestDto> {
    const own = this.running.filter((id) => id === tenantId).length;
    if (own >= MAX_PER_TENANT || this.running.length >= MAX_PER_PROCESS) {
      const limit = `a tenant may run ${MAX_PER_TENANT} backtests at once, and a server ${MAX_PER_PROCESS}`;
      throw new Problem('rate_limited', `${limit}; wait for one to end`, { retryAfterSeconds: 5 });
    }
    this.running.push(tenantId);
    try {
      const target = await this.findTarget(tenantId, request);
      checkRequest(request, target.hook);
      return await this.scanEvents(target, request, gone);
    } finally {
      this.running.splice(this.running.indexOf(tenantId), 1);
    }
  }

  private async findTarget(tenantId: string, { hookId, hook: draft }: CreateBacktestDto): Promise<BacktestTarget> {
    if (draft && hookId === undefined) {
      const { spec, secret, warnings } = await this.checkDraft(tenantId, draft);
      return { hook: draftHook(this.vault, tenantId, spec, secret), events: spec.events, warnings };
    }
    if (draft || hookId === undefined) {
      throw invalidField('hookId', 'give either hookId, for a saved hook, or hook, for a draft');
    }
    const { spec, hook } = await this.hooks.findActive(tenantId, hookId);
    const warnings = await filterWarnings(tenantId, spec, await this.hooks.filterContext(tenantId));
    return { hook, events: spec.events, warnings };
  }

  /** Checks it as saving would, and puts the paths of any errors under `hook`. */
  private async checkDraft(tenantId: string, draft: CreateHookDto): Promise<CheckedHook> {
    try {
      return await this.hooks.check(tenantId, newHook(draft));
    } catch (error) {
      if (!(error instanceof Problem) || !error.errors) throw error;
      throw invalidFields(
        error.errors.map(({ path, message }) => ({
          path: `hook.${path}`,
          message: message.startsWith(path) ? `hook.${message}` : `hook: ${message}`,
        })),
      );
    }
  }

  private async scanEvents(
    target: BacktestTarget,
    request: CreateBacktestDto,
    gone: AbortSignal,
  ): Promise<BacktestDto> {
    const { hook } = target;
    const report = emptyReport(target.warnings);
    const concurrency = callsOut(hook) ? Math.min(MAX_CONCURRENT_CALLS, hook.concurrency) : 1;
    const queued: (() => Promise<SimulatedEvent>)[] = [];
    const runQueued = async (): Promise<void> => {
      for (const simulated of await Promise.all(queued.splice(0).map(async (start) => start())))
        addToReport(report, simulated);
    };
    const deadline = performance.now() + MAX_MS;
    const pacer = new Pacer(hook.tenantId, true);
    await hook.prepare(pacer);
    let read = 0;
    for await (const { row, cursor } of this.newestFirst(target, request)) {
      while (pacer.due) await pacer.pause();
      if (gone.aborted) return report;
      report.nextCursor = cursor;
      if (wouldReach(row, hook)) {
        report.scanned++;
        const event = withToolName(eventFromRow(row));
        const matched = (await hook.filter?.(event, undefined, pacer)) ?? true;
        if (matched !== false) {
          report.matched++;
          queued.push(() =>
            hook.mode === 'blocking'
              ? simulateBlocking(hook, event, matched, this.kinds, pacer)
              : simulateDelivery(hook, event, matched, pacer),
          );
        }
      }
      if (queued.length >= concurrency) await runQueued();
      if (++read >= MAX_EVENTS || report.matched === request.sample || performance.now() >= deadline) break;
    }
    await runQueued();
    return report;
  }

  /** Yields each event with the cursor that continues after it, which is null for the last. */
  private async *newestFirst(
    { hook, events }: BacktestTarget,
    { since, until, sessionKey, customerId, type, cursor: first }: CreateBacktestDto,
  ): AsyncGenerator<{ row: Rows.Event; cursor: string | null }> {
    const query = {
      since,
      until,
      sessionKey,
      customerId,
      type: type ?? (events.length === 1 ? events[0] : undefined),
      limit: PAGE,
    };
    const withNotices = hook.mode !== 'blocking' && events.some(isNotice);
    for (let cursor = first, more = true; more;) {
      const page = await this.events.list(hook.tenantId, { ...query, cursor }, withNotices);
      more = page.more && page.rows.length > 0;
      for (const row of page.rows) {
        cursor = sessionKey === undefined ? row.id : String(row.seq);
        yield { row, cursor: more || row !== page.rows.at(-1) ? cursor : null };
      }
    }
  }
}

function callsOut({ mode, kind }: ActiveHook): boolean {
  return mode === 'blocking' && !kind.local;
}

function checkRequest({ sample, since, until }: CreateBacktestDto, hook: ActiveHook): void {
  if (since && until && Date.parse(since) > Date.parse(until)) throw invalidField('until', 'until must be after since');
  if (callsOut(hook) && hook.kind.startsRuns) {
    const why = `a blocking ${hook.kind.name} hook cannot be backtested, since its runs are stored and can act`;
    throw new Problem('invalid_request', `${why}; try it on new events with "shadow": true`);
  }
  if (!callsOut(hook) || (sample !== undefined && sample <= MAX_CALLS)) return;
  const why = `a blocking ${hook.kind.name} hook makes a real call for each event`;
  throw invalidField('sample', `sample must say how many events to try, up to ${MAX_CALLS}: ${why}`);
}

/** Notices skip blocking hooks, and no hook runs on what it caused. */
function wouldReach(row: Rows.Event, hook: ActiveHook): boolean {
  if (!hook.subscribesTo(row.type) || (row.notice && hook.mode === 'blocking')) return false;
  return !causesFromRow(row)?.hookIds.includes(hook.id);
}

async function simulateDelivery(
  hook: ActiveHook,
  event: HookEvent,
  matched: true | FilterFailure,
  pacer: Pacer,
): Promise<SimulatedEvent> {
  const error = matched instanceof FilterFailure ? matched.error : null;
  const { id, tenantId, verdicts, ordered } = hook;
  const matching = { watcher: { filterFailed(): void {} }, pacer };
  const delivered = !error && (await findRecipients([{ id, tenantId, verdicts, ordered }], event, matching)).length > 0;
  return { before: event, after: event, verdict: null, reason: null, error, delivered };
}

/** Runs the hook as a chain of one, and as if it were not a shadow hook. */
async function simulateBlocking(
  hook: ActiveHook,
  event: HookEvent,
  matched: true | FilterFailure,
  kinds: KindCallerService,
  pacer: Pacer,
): Promise<SimulatedEvent> {
  const { id, revision, configText, name, priority, policy, timeoutMs, onFailure } = hook;
  const enforced = { id, revision, configText, name, priority, policy, timeoutMs, onFailure, shadow: false };
  const tool = storedToolCall(event);
  const decide = (_: unknown, envelope: Envelope, leftMs: number): Promise<Decision> =>
    kinds.askForAnswer(hook, envelope, leftMs, { dryRun: true });
  const host = { limits: kinds.limits, decide, called(): void {}, filterFailed(): void {} };
  const chain = new Chain({ ...event, verdict: null }, host, tool?.reconcile.bind(tool));
  const result = await chain.run([{ ...enforced, filter: constantFilter(matched) }], pacer);
  const { verdict, reason, trace } = result;
  const after = (result.stored ?? result).event;
  return { before: event, after, verdict, reason, error: trace[0]?.error ?? null, delivered: false };
}
