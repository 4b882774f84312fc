import { Routine, type Slice, sliceOf } from '#platform';

export interface RunWriteRow {
  id: string;
  lease: string;
  activeMs: number;
  progress?: Slice;
  steps: { name: string; value: Slice }[];
  last?: number;
  entries?: Slice;
}

/** Stores steps, progress and feed entries of runs that still carry their lease. Safe to repeat. Says which did. */
export const writeRuns = new Routine<{ runs: RunWriteRow[] }, boolean[]>(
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
    IF w.last IS NOT NULL THEN
      INSERT INTO run_feed (run_id, last, entries) VALUES (w.id, w.last, ${sliceOf('w.entries')}) ON CONFLICT DO NOTHING;
    END IF;
  END LOOP;
  RETURN to_jsonb(ARRAY(SELECT unnest(held)));
END`,
);
