// The writes of all runs in a process share one call of the database function `write_runs`. It stores a write only if
// the run's row still has the writer's lease. That is how a run stops when it has been cancelled, erased or taken over
// by another worker: its next write is refused, and the journal throws LeaseLost.
//
// The last write of a run that succeeds also ends it and stores its notice, in `end_runs`. Anything unusual, such as a
// change of the tenant's configuration, leaves the ending to RunsStore.finish.

import { Injectable } from '@nestjs/common';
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
import { checkConfigSql } from '../../infra/index.js';
import { noticeBatchShare, type RunRow } from '../runs/run-record.js';
import type { RunShare } from './run-shares.service.js';

/** What a resumed run's steps count for until they have been read. */
const ASSUMED_STEPS_BYTES = 1024 * 1024;

const MAX_BATCH_WRITES = 500;
const MAX_BATCH_BYTES = 8 * 1024 * 1024;
/** The most of one commit that one tenant may fill. */
const TENANT_SHARE = 0.1;

/** One write of one run. Its values are encrypted; the database function gets them as slices of one binary parameter. */
export interface JournalWrite<Bytes = Buffer> {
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
export interface Ending {
  version: number;
  agent: string;
  outcome: Buffer;
  notice: PackedNotice;
}

/** `hasNext`: the session has another run, whose turn it is now. */
export type Ended = { hasNext: boolean };

/** Reads runs' steps, and commits the writes of all runs in this process in shared batches. */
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

  async readSteps(run: RunRow, share: RunShare): Promise<Map<string, unknown>> {
    const read = (): Promise<Rows.RunStep[]> => this.database.prisma.runStep.findMany({ where: { runId: run.id } });
    const sizeOf = (rows: Rows.RunStep[]): number => rows.reduce((bytes, { value }) => bytes + value.length, 0);
    const steps = new Map<string, unknown>();
    for (const { name, value } of run.feedLast > 0 ? await share.load(ASSUMED_STEPS_BYTES, read, sizeOf) : [])
      steps.set(name, this.vault.decrypt(value, run.id));
    return steps;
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
