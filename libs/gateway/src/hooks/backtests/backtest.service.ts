import { Injectable } from '@nestjs/common';
import { invalidField, isNotice, Problem } from '#contracts';
import { type ChainHost, Pacer } from '#hooks';
import type { Rows } from '#platform';
import { withToolName } from '../../adapters/index.js';
import { KindCallerService } from '../../delivery/index.js';
import { EventsStore } from '../../events/index.js';
import { type ActiveHook, type Caller, causesOf, eventOf } from '../../tenancy/index.js';
import { type BacktestDto, type CreateBacktestDto, MAX_CALLS, MAX_EVENTS } from './backtests.dto.js';
import { addTrial, emptyReport } from './report.js';
import { type Subject, SubjectsStore } from './subjects.store.js';
import { blockingTrial, deliveryTrial, type Trial } from './trial.js';

const MAX_MS = 20_000;
const MAX_PER_TENANT = 2;
const MAX_PER_PROCESS = 8;
const CALLS_AT_ONCE = 5;
const PAGE = 500;

/** Tries a hook on stored events. It writes nothing, and leaves the hook's health and breaker alone. */
@Injectable()
export class BacktestService {
  /** The tenant of each backtest under way. */
  private readonly running: string[] = [];

  constructor(
    private readonly subjects: SubjectsStore,
    private readonly events: EventsStore,
    private readonly kinds: KindCallerService,
  ) {}

  async run({ tenantId }: Caller, request: CreateBacktestDto, gone: AbortSignal): Promise<BacktestDto> {
    this.enter(tenantId);
    try {
      const subject = await this.subjects.find(tenantId, request);
      checkRequest(request, subject.hook);
      return await this.tryOut(subject, request, gone);
    } finally {
      this.running.splice(this.running.indexOf(tenantId), 1);
    }
  }

  private enter(tenantId: string): void {
    const own = this.running.filter((id) => id === tenantId).length;
    if (own >= MAX_PER_TENANT || this.running.length >= MAX_PER_PROCESS) {
      const limit = `a tenant may run ${MAX_PER_TENANT} backtests at once, and a server ${MAX_PER_PROCESS}`;
      throw new Problem('rate_limited', `${limit}; wait for one to end`, { retryAfterSeconds: 5 });
    }
    this.running.push(tenantId);
  }

  private async tryOut(subject: Subject, request: CreateBacktestDto, gone: AbortSignal): Promise<BacktestDto> {
    const { hook } = subject;
    const report = emptyReport(subject.warnings);
    const host: Pick<ChainHost<ActiveHook>, 'limits' | 'decide'> = {
      limits: this.kinds.limits,
      decide: (...call) => this.kinds.askForAnswer(...call, { dryRun: true }),
    };
    const atOnce = callsOut(hook) ? Math.min(CALLS_AT_ONCE, hook.concurrency) : 1;
    const queued: (() => Trial | Promise<Trial>)[] = [];
    const tryQueued = async (): Promise<void> => {
      for (const trial of await Promise.all(queued.splice(0).map(async (start) => start()))) addTrial(report, trial);
    };
    const deadline = performance.now() + MAX_MS;
    const pacer = new Pacer();
    let read = 0;
    for await (const { row, cursor } of this.newestFirst(subject, request)) {
      while (pacer.due) await pacer.pause();
      if (gone.aborted) return report;
      report.nextCursor = cursor;
      if (reaches(row, hook)) {
        report.scanned++;
        const event = withToolName(eventOf(row));
        const matched = hook.filter?.(event) ?? true;
        if (matched !== false) {
          report.matched++;
          queued.push(() =>
            hook.mode === 'blocking'
              ? blockingTrial(hook, event, matched, host, pacer)
              : deliveryTrial(hook, event, matched),
          );
        }
      }
      if (queued.length >= atOnce) await tryQueued();
      if (++read >= MAX_EVENTS || report.matched === request.sample || performance.now() >= deadline) break;
    }
    await tryQueued();
    return report;
  }

  /** Each event with the cursor that goes on after it, which is null for the last. */
  private async *newestFirst(
    { hook, events }: Subject,
    { since, until, sessionKey, type, cursor: first }: CreateBacktestDto,
  ): AsyncGenerator<{ row: Rows.Event; cursor: string | null }> {
    const query = {
      since,
      until,
      sessionKey,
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
function reaches(row: Rows.Event, hook: ActiveHook): boolean {
  if (!hook.subscribesTo(row.type) || (row.notice && hook.mode === 'blocking')) return false;
  return !causesOf(row)?.hookIds.includes(hook.id);
}
