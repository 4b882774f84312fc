// Reads a session's `message.generate` events for a run's history, newest first.
//
// Most histories are short, so their first page is all there is, and the first pages of concurrent runs share a
// statement. A long one is read again from the start in larger pages, for one of a tenant's runs at a time. So a
// tenant's long histories take one connection and one history's memory, however many of its runs start together.

import { Injectable } from '@nestjs/common';
import type { HookEvent } from '#contracts';
import { Batcher, Database, isDatabaseUnavailable, KeyedQueue, Routine } from '#platform';
import { eventFromRow } from '../../tenancy/index.js';
import type { RunRow } from '../runs/run-record.js';
import type { RunShare } from './run-shares.service.js';

const MAX_MESSAGES = 200;
const MAX_BYTES = 8 * 1024 * 1024;
const FIRST_PAGE_BYTES = 16 * 1024;
/** How many of a session's events, of any type, are searched for the first page. */
const FIRST_PAGE_EVENTS = 1000;
const PAGE_BYTES = 128 * 1024;
const READS_PER_BATCH = 32;

interface PageRequest {
  tenant: string;
  session: string;
  /** The run's own input, which is left out. */
  eventId: string;
  /** The `seq` of the last event of the page before. */
  before?: string;
  /** The page ends at this many events, or with the one that takes it past this size. */
  count: number;
  bytes: number;
  /** It shares its statement, so it ends before a large event or a long search. */
  isFirst?: true;
}

type HistorySource = Pick<PageRequest, 'tenant' | 'session' | 'eventId'>;

interface HistoryPage {
  /** `body` is in base64, and null for an event that is no part of the history. */
  events: { id: string; seq: string; size: number; userKey: string | null; body: string | null }[];
  more: boolean;
  /** The session's runs that have not ended. */
  unfinished: string[];
}

interface HistoryBuilder<History> {
  build(newestFirst: HookEvent[]): Promise<History>;
  maxSize: number;
  sizeOf: (history: History) => number;
}

/** The type is compared as an expression, which leaves the planner only the session's index. */
export const readHistories = new Routine<PageRequest[], HistoryPage[]>(
  'read_histories',
  `
DECLARE
  w record;
  e record;
  reset_at bigint;
  searched_to bigint;
  page jsonb[];
  bytes bigint;
  more boolean;
  unfinished text[];
  results jsonb[];
BEGIN
  FOR w IN SELECT * FROM jsonb_to_recordset(input) AS r (
    tenant text, session text, "eventId" text, before bigint, count int, bytes int, "isFirst" boolean)
  LOOP
    -- Before the events, so that a run which is not listed here has stored all of its own.
    unfinished := ARRAY(
      SELECT id FROM runs WHERE tenant_id = w.tenant AND session_key = w.session AND finished_at IS NULL ORDER BY seq);
    reset_at := coalesce((SELECT history_after FROM sessions WHERE tenant_id = w.tenant AND key = w.session), 0);
    searched_to := (
      SELECT seq FROM events WHERE w."isFirst" AND tenant_id = w.tenant AND session_key = w.session AND seq > reset_at
      ORDER BY seq DESC OFFSET ${FIRST_PAGE_EVENTS} LIMIT 1);
    page := '{}';
    bytes := 0;
    more := false;
    FOR e IN
      SELECT id, seq, user_key, verdict, body, octet_length(body) + coalesce(octet_length(decision), 0) AS size FROM events
      WHERE tenant_id = w.tenant AND session_key = w.session AND type || '' = 'message.generate'
        AND seq > coalesce(searched_to, reset_at) AND seq < coalesce(w.before, ${2n ** 63n - 1n})
      ORDER BY seq DESC LIMIT w.count
    LOOP
      more := bytes >= w.bytes OR (w."isFirst" AND e.size > w.bytes AND e.id <> w."eventId") IS TRUE;
      EXIT WHEN more;
      IF e.id <> w."eventId" THEN bytes := bytes + e.size; END IF;
      page := array_append(page, jsonb_build_object('id', e.id, 'seq', e.seq::text, 'size', e.size, 'userKey', e.user_key,
        'body', CASE WHEN e.id <> w."eventId" AND e.verdict IN ('allow', 'mute') THEN encode(e.body, 'base64') END));
    END LOOP;
    more := more OR (searched_to IS NOT NULL AND cardinality(page) < w.count);
    results := array_append(results, jsonb_build_object('events', page, 'more', more, 'unfinished', unfinished));
  END LOOP;
  RETURN to_jsonb(results);
END`,
);

/** Which of these runs have ended. */
export const endedRuns = new Routine<string[], string[]>(
  'ended_runs',
  `
BEGIN
  RETURN to_jsonb(ARRAY(
    SELECT id FROM runs WHERE id = ANY (ARRAY(SELECT jsonb_array_elements_text(input))) AND finished_at IS NOT NULL));
END`,
);

@Injectable()
export class RunHistoryStore {
  private readonly firstPages = this.newBatcher((requests: PageRequest[]) =>
    readHistories.call(this.database, requests),
  );
  private readonly endedRunIds = this.newBatcher(async (requests: { tenant: string; ids: string[] }[]) => {
    const ended = new Set(
      await endedRuns.call(
        this.database,
        requests.flatMap(({ ids }) => ids),
      ),
    );
    return requests.map(() => ended);
  });
  private readonly longReads = new KeyedQueue();

  constructor(private readonly database: Database) {}

  /** Builds the history from the messages since the session's last reset, except those of unfinished runs. */
  async read<History>(run: RunRow, share: RunShare, builder: HistoryBuilder<History>): Promise<History> {
    const source = { tenant: run.tenantId, session: run.sessionKey, eventId: run.eventId };
    const buildFrom = async (page: HistoryPage): Promise<History> => {
      const messages = await this.readFrom(page, source, share);
      return builder.build(await this.withoutUnfinished(run.tenantId, messages, page.unfinished));
    };
    const first = await this.firstPages.add({ ...source, count: MAX_MESSAGES, bytes: FIRST_PAGE_BYTES, isFirst: true });
    if (!first.more) return buildFrom(first);

    // The wait for memory can be long, and messages may be erased meanwhile, so the page above is not used.
    const readAll = async (): Promise<History> => buildFrom(await this.readPage(source, share, MAX_MESSAGES));
    const readInTurn = async (): Promise<History> => {
      const history = await this.longReads.run(run.tenantId, readAll);
      await share.pause();
      return history;
    };
    return share.load(builder.maxSize, readInTurn, builder.sizeOf);
  }

  private async readFrom(first: HistoryPage, source: HistorySource, share: RunShare): Promise<HookEvent[]> {
    const messages: HookEvent[] = [];
    let [count, bytes] = [0, 0];
    for (let page = first; ;) {
      for (const { id, size, userKey, body } of page.events) {
        if ((bytes += size) > MAX_BYTES) return messages;
        if (body !== null) messages.push(eventFromRow({ id, userKey, body: Buffer.from(body, 'base64') }));
      }
      if (!page.more) return messages;
      count += page.events.length;
      page = await this.readPage(source, share, MAX_MESSAGES - count, page.events.at(-1)?.seq);
    }
  }

  private async readPage(source: HistorySource, share: RunShare, count: number, before?: string): Promise<HistoryPage> {
    const [page] = await readHistories.call(this.database, [{ ...source, before, count, bytes: PAGE_BYTES }]);
    await share.pause();
    return page as HistoryPage;
  }

  /**
   * An input is stored before its run, so an input with no run is still being posted. An answer with no run is kept:
   * its run has been removed since.
   */
  private async withoutUnfinished(tenant: string, messages: HookEvent[], unfinished: string[]): Promise<HookEvent[]> {
    const kept = messages.filter(({ actor }) => actor.type !== 'run' || !unfinished.includes(actor.id));
    const isInput = (event: HookEvent): boolean => event.actor.type === 'run' && !isAnswer(event);
    const ids = kept.filter(isInput).map(({ actor }) => actor.id);
    if (ids.length === 0) return kept;
    const ended = await this.endedRunIds.add({ tenant, ids });
    return kept.filter((event) => !isInput(event) || ended.has(event.actor.id));
  }

  private newBatcher<Request extends { tenant: string }, Result>(
    run: (requests: Request[]) => Promise<Result[]>,
  ): Batcher<Request, Result> {
    return new Batcher<Request, Result>({
      run,
      share: () => 1 / READS_PER_BATCH,
      fairness: { owner: ({ tenant }) => tenant, maxShare: 0.25 },
      isShared: isDatabaseUnavailable,
    });
  }
}

export function isAnswer({ data }: HookEvent): boolean {
  return data.get('role')?.value === 'assistant';
}
