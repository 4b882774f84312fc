import { Routine, type Slice, sliceOf } from '#platform';
import type { Causes } from '../work.js';
import { HOOK_LOCK, LOCK_LANES, TENANT_LOCK } from './locks.js';

/** Rows name their guard and their offer by position, counted from 1. */
export interface AcceptInput {
  guards: { n: number; tenant: string; version: number }[];
  lanes: string[];
  events: {
    guard: number;
    id: string;
    type: string;
    session?: string;
    verdict: string;
    body: Slice;
    decision?: Slice;
    causes?: Causes;
    key?: string;
    traceparent?: string;
  }[];
  sessions: { guard: number; key: string; id: string }[];
  answers: { guard: number; event: string; key: string; claim: string; answer: Slice; final: boolean }[];
  /** Hooks whose deliveries the caller could start at once. */
  offers: { n: number; hook: string; concurrency: number }[];
  deliveries: {
    guard: number;
    id: string;
    hook: string;
    event: string;
    size: number;
    lane?: string;
    /** An earlier row of this input is in the same lane. */
    behind?: true;
    /** Leased whatever else is going on. */
    own?: true;
    offer?: number;
    /** Its place among the rows with that offer. */
    rank?: number;
    attempts?: number;
    step?: number;
    owed?: number;
  }[];
  lease?: string;
  leaseMs?: number;
}

export interface AcceptOutput {
  /** For each guard, whether its rows were stored. */
  fresh: boolean[];
  leased: string[];
}

/** Stores events and their deliveries, except those matched against a configuration that has since changed. */
export const accept = new Routine<AcceptInput, AcceptOutput>(
  'accept',
  `
DECLARE
  moment timestamptz;
  token text := input->>'lease';
  lease_end timestamptz;
  owners text[];
  fresh boolean[];
  locked boolean[];
  room int[];
  leased jsonb;
  answer record;
BEGIN
  ${LOCK_LANES}
  moment := clock_timestamp();
  lease_end := moment + (input->>'leaseMs')::int * interval '1 ms';

  -- Only tried: one tenant's change of configuration must not stall the commit that all tenants share.
  SELECT array_agg(tenant ORDER BY n),
         array_agg(pg_try_advisory_xact_lock_shared(${TENANT_LOCK}, hashtext(tenant)) ORDER BY n)
  INTO owners, locked FROM jsonb_to_recordset(input->'guards') AS g (n int, tenant text);
  -- A statement of its own, so that its snapshot is younger than the locks.
  SELECT array_agg(locked[n] AND version IS NOT DISTINCT FROM (SELECT config_version FROM tenants WHERE id = tenant) ORDER BY n)
  INTO fresh FROM jsonb_to_recordset(input->'guards') AS g (n int, tenant text, version int);

  FOR answer IN
    SELECT * FROM jsonb_to_recordset(input->'answers') AS a (
      guard int, event text, key text, claim text, answer jsonb, final boolean)
    WHERE fresh[guard] ORDER BY key COLLATE "C"
  LOOP
    UPDATE idempotency_keys k
    SET answer = ${sliceOf('answer.answer')}, event_id = answer.event,
        claimed_until = CASE WHEN NOT answer.final THEN claimed_until END
    WHERE k.key = answer.key AND k.claim = answer.claim;
    IF NOT FOUND THEN
      RAISE EXCEPTION 'another request took over the idempotency key' USING ERRCODE = 'HL001';
    END IF;
  END LOOP;

  IF input->'sessions' <> '[]' THEN
    INSERT INTO sessions (tenant_id, key, id, active_at)
    SELECT DISTINCT ON (1, 2) owners[guard] COLLATE "C", key COLLATE "C", id, moment
    FROM jsonb_to_recordset(input->'sessions') AS s (guard int, key text, id text)
    WHERE fresh[guard] ORDER BY 1, 2
    ON CONFLICT (tenant_id, key) DO UPDATE SET active_at = excluded.active_at;
  END IF;

  INSERT INTO events (tenant_id, id, type, notice, session_key, verdict, body, decision, causes, idempotency_key, traceparent)
  SELECT owners[guard], id, type, starts_with(type, 'hookline.'), session, verdict,
         ${sliceOf('body')}, ${sliceOf('decision')}, causes, key, traceparent
  FROM jsonb_to_recordset(input->'events') AS e (
    guard int, id text, type text, session text, verdict text, body jsonb, decision jsonb, causes jsonb, key text,
    traceparent text)
  WHERE fresh[guard];

  -- An offer is taken only where a claim would have taken the same rows: no backlog, no open breaker, free capacity.
  IF input->'offers' <> '[]' THEN
    SELECT array_agg(pg_try_advisory_xact_lock(${HOOK_LOCK}, hashtext(hook)) ORDER BY n)
    INTO locked FROM jsonb_to_recordset(input->'offers') AS o (n int, hook text);
    SELECT array_agg(CASE
      WHEN NOT locked[n] THEN 0
      WHEN (SELECT min(due_at) FROM pending_deliveries WHERE hook_id = hook AND lease IS NULL) <= moment THEN 0
      WHEN (SELECT probe_at FROM hook_states WHERE hook_id = hook) IS NOT NULL THEN 0
      ELSE concurrency - (SELECT count(*) FROM pending_deliveries WHERE hook_id = hook AND lease_until IS NOT NULL)
    END ORDER BY n)
    INTO room FROM jsonb_to_recordset(input->'offers') AS o (n int, hook text, concurrency int);
  END IF;

  WITH placed AS MATERIALIZED (
    SELECT d.*, d.lane IS NULL OR (behind IS NULL AND (
      SELECT min(p.seq) FROM pending_deliveries p WHERE p.hook_id = d.hook AND p.lane = d.lane) IS NULL) AS head
    FROM jsonb_to_recordset(input->'deliveries') AS d (
      guard int, id text, hook text, event text, size int, lane text, behind boolean, own boolean, offer int, rank int,
      attempts int, step int, owed int)
    WHERE fresh[guard]
  ), stored AS (
    INSERT INTO pending_deliveries (
      id, tenant_id, hook_id, event_id, status, size, lane, due_at, lease, lease_until, attempts, step, owed, uncertain)
    SELECT id, owners[guard], hook, event, 'pending', size, lane, CASE WHEN head THEN moment END,
           CASE WHEN taken THEN token END, CASE WHEN taken THEN lease_end END,
           coalesce(attempts, 0), coalesce(step, 0), coalesce(owed, 0), attempts IS NOT NULL
    FROM (SELECT *, own OR (head AND rank <= room[offer]) AS taken FROM placed) AS d
    RETURNING id, lease
  )
  SELECT coalesce(jsonb_agg(id), '[]') INTO leased FROM stored WHERE lease IS NOT NULL;

  RETURN jsonb_build_object('fresh', fresh, 'leased', leased);
END`,
);
