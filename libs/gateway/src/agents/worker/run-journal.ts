// A run's journal, as a worker stores it. libs/agent/src/journal.ts explains how the loop resumes from one.
//
// A run produces three things. Steps are the results that let another worker resume it. The feed is the numbered list
// of entries that its stream shows. Progress is the summary in `GET /v1/runs/:id`. RunJournal buffers all three and
// commits them together, one write at a time, so that what is stored always describes one moment of the run.
//
// The loop waits for the commit of a step that must not be repeated, such as a model's answer or the start of a tool
// with side effects. Other steps and streamed text are written a little later, and are produced again after a crash.
//
// The writes of all runs in a process share one call of the database function `write_runs`. It stores a write only if
// the run's row still has the writer's lease. That is how a run stops when it has been cancelled, erased or taken over
// by another worker: its next write is refused, and the journal throws LeaseLost.
//
// The last write of a run that succeeds also ends it and stores its notice, in `end_runs`. Anything unusual, such as a
// change of the tenant's configuration, leaves the ending to RunsStore.finish.

import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { type FeedEntry, type Journal, newProgress } from '#agent';
import {
  Batcher,
  BlobBuilder,
  Database,
  isDatabaseUnavailable,
  Routine,
  type Rows,
  type Slice,
  sliceOf,
  Vault,
} from '#platform';
import { noticeInput, type PackedNotice, storeNoticeSql } from '../../delivery/index.js';
import { checkConfigSql, Lease } from '../../infra/index.js';
import { noticeBatchShare, type RunRow } from '../runs/run-record.js';
import type { RunShare } from './run-shares.service.js';

/** How long streamed text and repeatable steps are buffered, so that they share a commit. */
const FLUSH_DELAY_MS = 30;
const RETRY_MS = 250;
/** What a resumed run's steps count for until they have been read. */
const ASSUMED_STEPS_BYTES = 1024 * 1024;

const MAX_BATCH_WRITES = 500;
const MAX_BATCH_BYTES = 8 * 1024 * 1024;
/** The most of one commit that one tenant may fill. */
const TENANT_SHARE = 0.1;

/** One write of one run. Its values are encrypted; the database function gets them as slices of one binary parameter. */
interface JournalWrite<Bytes = Buffer> {
  id: string;
  tenant: string;
  lease: string;
  activeMs: number;
  progress?: Bytes;
  steps: { name: string; value: Bytes }[];
  /** New feed entries, and the number of the last of them. */
  entries?: Bytes;
  last?: number;
}

/** What a write needs in order to end its run as succeeded. The notice was made from this version and this name. */
interface Ending {
  version: number;
  agent: string;
  outcome: Buffer;
  notice: PackedNotice;
}

/** `hasNext`: the session has another run, whose turn it is now. */
type Ended = { hasNext: boolean };

/** The journal of one claimed run. Steps are read from memory, as they were when the run was claimed. */
export class RunJournal implements Journal {
  /** The loop updates this object as it goes. */
  readonly progress = newProgress();
  resuming: boolean;
  private feedLast: number;
  private entries: FeedEntry[] = [];
  private pendingSteps: JournalWrite['steps'] = [];
  private includeProgress = false;
  private storedProgress?: string;
  private timer?: NodeJS.Timeout;
  private writing: Promise<void> = Promise.resolve();
  /** A write is queued and has not started, so it will include whatever is added now. */
  private writeIsQueued = false;

  constructor(
    private readonly run: RunRow,
    private readonly lease: Lease,
    private readonly steps: Map<string, unknown>,
    private readonly share: RunShare,
    private readonly commits: RunJournalStore,
    private readonly vault: Vault,
  ) {
    this.feedLast = run.feedLast;
    this.resuming = run.feedLast > 0;
  }

  get(name: string): unknown {
    return this.steps.get(name);
  }

  async record(name: string, value: unknown, { repeatable = false } = {}): Promise<void> {
    this.lease.check();
    this.resuming = false;
    this.pendingSteps.push({ name, value: this.vault.encrypt(value, this.run.id) });
    this.includeProgress = true;
    if (repeatable) return this.flushSoon();
    await this.flush();
    await this.share.pause();
    this.lease.check();
  }

  replace(name: string, value: unknown): Promise<void> {
    return this.record(name, value, { repeatable: true });
  }

  emit(entry: FeedEntry): void {
    const last = this.entries.at(-1);
    if (last && 'text' in last && 'text' in entry && last.type === entry.type) last.text += entry.text;
    else this.entries.push({ ...entry });
    this.flushSoon();
  }

  /** Progress is written only with a new step or on request, since it is out of date while a run replays its steps. */
  flush({ withProgress = false } = {}): Promise<void> {
    this.includeProgress ||= withProgress;
    if (!this.writeIsQueued) this.writing = this.writeAfter(this.writing);
    return this.writing;
  }

  /** Stores what is left and ends the run. If it returns undefined, the run was only flushed. */
  async end(ending: Ending): Promise<Ended | undefined> {
    this.close();
    await this.writing;
    this.lease.check();
    this.includeProgress = true;
    const write = this.takeWrite();
    const ended = await this.commits.endings.add({ ...write, ...ending, steps: [] }).catch((error: unknown) => {
      if (!isDatabaseUnavailable(error)) throw error;
    });
    if (!ended) await this.store(write);
    return ended ?? undefined;
  }

  close(): void {
    clearTimeout(this.timer);
  }

  private flushSoon(): void {
    this.timer ??= setTimeout(
      () => void this.flush().catch((error: unknown) => this.lease.abort(error)),
      FLUSH_DELAY_MS,
    );
  }

  private async writeAfter(previous: Promise<void>): Promise<void> {
    this.writeIsQueued = true;
    await previous;
    // A feed entry and the step that marks it as emitted must share a commit, or a crash between them would emit it
    // twice.
    await nextTurn();
    this.writeIsQueued = false;
    const write = this.takeWrite();
    if (write.entries || write.progress || write.steps.length > 0) await this.store(write);
  }

  private takeWrite(): JournalWrite {
    // The time that the run has worked, under this lease and those before it.
    const activeMs = this.run.activeMs + Math.round(performance.now() - this.lease.claimedAt);
    return {
      id: this.run.id,
      tenant: this.run.tenantId,
      lease: this.lease.token,
      activeMs,
      steps: this.pendingSteps.splice(0),
      progress: this.takeProgress(),
      ...this.takeFeed(),
    };
  }

  /** Progress is written only if it has changed: it grows with every tool call, and most steps leave it as it was. */
  private takeProgress(): Buffer | undefined {
    if (!this.includeProgress) return undefined;
    this.includeProgress = false;
    const text = JSON.stringify(this.progress);
    if (text === this.storedProgress) return undefined;
    this.storedProgress = text;
    return this.vault.encryptText(text, this.run.id);
  }

  private takeFeed(): Pick<JournalWrite, 'entries' | 'last'> {
    const entries = this.entries.splice(0);
    clearTimeout(this.timer);
    this.timer = undefined;
    if (entries.length === 0) return {};
    return { last: (this.feedLast += entries.length), entries: this.vault.encrypt(entries, this.run.id) };
  }

  /** While the database is unavailable, retries for as long as the lease lasts. */
  private async store(write: JournalWrite): Promise<void> {
    for (;;) {
      const held = await this.commits.writes.add(write).catch((error: unknown) => {
        if (!isDatabaseUnavailable(error)) throw error;
      });
      // The lease's own clock is checked too. A process that froze after the commit must not start a tool that another
      // worker has already reported as interrupted.
      if (held === false || this.lease.lost) throw this.lease.lose();
      if (held) return;
      await sleep(RETRY_MS);
    }
  }
}

/** Loads journals, and commits the writes of all runs in this process in shared batches. */
@Injectable()
export class RunJournalStore {
  readonly writes = newBatcher<JournalWrite, boolean>((writes) => {
    const blob = new BlobBuilder();
    return writeRuns.call(this.database, { runs: writes.map((write) => packWrite(write, blob)) }, blob.build());
  });
  readonly endings = newBatcher<JournalWrite & Ending, Ended | null>((writes) => {
    const blob = new BlobBuilder();
    const runs = writes.map(({ outcome, notice, ...write }) => ({
      ...packWrite(write, blob),
      outcome: blob.add(outcome),
      notice: noticeInput(notice, blob),
    }));
    return endRuns.call(this.database, { runs, finishedAt: new Date() }, blob.build());
  });

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
  ) {}

  async open(run: RunRow, lease: Lease, share: RunShare): Promise<RunJournal> {
    const read = (): Promise<Rows.RunStep[]> => this.database.prisma.runStep.findMany({ where: { runId: run.id } });
    const sizeOf = (rows: Rows.RunStep[]): number => rows.reduce((bytes, { value }) => bytes + value.length, 0);
    const steps = new Map<string, unknown>();
    for (const { name, value } of run.feedLast > 0 ? await share.load(ASSUMED_STEPS_BYTES, read, sizeOf) : [])
      steps.set(name, this.vault.decrypt(value, run.id));
    return new RunJournal(run, lease, steps, share, this, this.vault);
  }
}

function newBatcher<Write extends JournalWrite & Partial<Ending>, Result>(
  run: (writes: Write[]) => Promise<Result[]>,
): Batcher<Write, Result> {
  return new Batcher<Write, Result>({
    run,
    share: (write) =>
      Math.max(1 / MAX_BATCH_WRITES, countBytes(write) / MAX_BATCH_BYTES, noticeBatchShare(write.notice)),
    fairness: { owner: ({ tenant }) => tenant, maxShare: TENANT_SHARE },
    isShared: isDatabaseUnavailable,
  });
}

function packWrite({ progress, steps, entries, ...rest }: JournalWrite, blob: BlobBuilder): JournalWrite<Slice> {
  return {
    ...rest,
    progress: progress && blob.add(progress),
    steps: steps.map(({ name, value }) => ({ name, value: blob.add(value) })),
    entries: entries && blob.add(entries),
  };
}

function countBytes({ steps, progress, entries, outcome }: JournalWrite & Partial<Ending>): number {
  const values = [progress, entries, outcome, ...steps.map(({ value }) => value)];
  return values.reduce((bytes, value) => bytes + (value?.length ?? 0), 0);
}

const ADD_TO_FEED = `IF w.last IS NOT NULL THEN
      INSERT INTO run_feed (run_id, last, entries) VALUES (w.id, w.last, ${sliceOf('w.entries')}) ON CONFLICT DO NOTHING;
    END IF;`;

/** Stores each write whose run still has its lease, and returns for each whether it did. It is safe to repeat. */
export const writeRuns = new Routine<{ runs: JournalWrite<Slice>[] }, boolean[]>(
  'write_runs',
  `
DECLARE
  w record;
  held boolean[];
  found_row record;
BEGIN
  FOR w IN
    SELECT * FROM ROWS FROM (jsonb_to_recordset(input->'runs') AS (
      id text, lease text, "activeMs" int, progress jsonb, steps jsonb, last int, entries jsonb)) WITH ORDINALITY AS r
    ORDER BY id COLLATE "C", ordinality
  LOOP
    -- By id alone and in its order, which leaves the planner only the primary key.
    SELECT ctid AS place, lease INTO found_row FROM runs WHERE id >= w.id AND id <= w.id ORDER BY id LIMIT 1 FOR NO KEY UPDATE;
    held[w.ordinality] := found_row.lease IS NOT DISTINCT FROM w.lease;
    CONTINUE WHEN NOT held[w.ordinality];
    UPDATE runs SET active_ms = w."activeMs", progress = coalesce(${sliceOf('w.progress')}, progress),
      feed_last = greatest(w.last, feed_last), stalls = CASE WHEN w.steps = '[]' THEN stalls ELSE 0 END
    WHERE ctid = found_row.place;
    INSERT INTO run_steps (run_id, name, value)
    SELECT w.id, s.name, ${sliceOf('s.value')} FROM jsonb_to_recordset(w.steps) AS s (name text, value jsonb)
    ON CONFLICT (run_id, name) DO UPDATE SET value = excluded.value;
    ${ADD_TO_FEED}
  END LOOP;
  RETURN to_jsonb(ARRAY(SELECT unnest(held)));
END`,
);

/** Ends runs as succeeded. Gives null, and changes nothing, if a run's lease is lost or its notice is out of date. */
export const endRuns = new Routine<{ runs: object[]; finishedAt: Date }, (Ended | null)[]>(
  'end_runs',
  `
DECLARE
  w record;
  run record;
  is_current boolean;
  results jsonb[];
BEGIN
  -- All rows first, so that none is waited for while a tenant's lock is held.
  PERFORM FROM runs WHERE id = ANY (ARRAY(SELECT value->>'id' FROM jsonb_array_elements(input->'runs')))
  ORDER BY id FOR NO KEY UPDATE;
  FOR w IN SELECT * FROM jsonb_to_recordset(input->'runs') AS r (
    id text, tenant text, lease text, "activeMs" int, progress jsonb, last int, entries jsonb, version int, agent text,
    outcome jsonb, notice jsonb)
  LOOP
    SELECT ctid AS place, lease, agent, session_key INTO run FROM runs WHERE id >= w.id AND id <= w.id ORDER BY id LIMIT 1;
    ${checkConfigSql('w.tenant', 'w.version')}
    IF (is_current AND run.lease = w.lease AND run.agent = w.agent) IS NOT TRUE THEN
      results := array_append(results, NULL);
      CONTINUE;
    END IF;
    UPDATE runs SET status = 'succeeded', outcome = ${sliceOf('w.outcome')}, finished_at = (input->>'finishedAt')::timestamptz,
      due_at = NULL, lease = NULL, active_ms = w."activeMs", progress = coalesce(${sliceOf('w.progress')}, progress),
      feed_last = greatest(w.last, feed_last)
    WHERE ctid = run.place;
    DELETE FROM run_steps WHERE run_id = w.id;
    ${ADD_TO_FEED}
    ${storeNoticeSql('w.notice')}
    PERFORM FROM runs WHERE tenant_id = w.tenant AND session_key = run.session_key AND finished_at IS NULL ORDER BY seq LIMIT 1;
    results := array_append(results, jsonb_build_object('hasNext', FOUND));
  END LOOP;
  RETURN to_jsonb(results);
END`,
);
