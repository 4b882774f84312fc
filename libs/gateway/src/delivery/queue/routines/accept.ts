import type { Causes } from '#hooks';
import { Routine, type Slice, sliceOf } from '#platform';
import { HOOK_LOCK, LOCK_LANES, TENANT_LOCK } from '../../../infra/index.js';
import type { NewApproval } from '../work.js';

/** The error's code when an event's producer no longer exists. */
export const PRODUCER_ERASED = 'HL002';

/** Rows name their guard and their offer by position, counted from 1. */
export interface AcceptInput {
  guards: { tenant: string; version: number }[];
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
    user?: string;
    parent?: string;
    key?: string;
    traceparent?: string;
  }[];
  /** The ids of runs, messages, pending deliveries and devices that must still exist. */
  producers: string[];
  sessions: { guard: number; key: string; id: string }[];
  answers: { guard: number; event: string; key: string; claim: string; answer: Slice; final: boolean }[];
  approvals: (NewApproval & { guard: number; event: string; type: string; session?: string })[];
  /** Hooks whose deliveries the caller could start at once. */
  offers: { hook: string; concurrency: number }[];
  deliveries: {
    guard: number;
    id: string;
    hook: string;
    event: string;
    size: number;
    lane?: string;
    held?: true;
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
    uncertain?: true;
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
  guards jsonb := input->'guards';
  offers jsonb := input->'offers';
  lease_end timestamptz;
  owners text[];
  fresh boolean[];
  version int;
  offered text;
  running int;
  room int[];
  leased text[];
  answer record;
  producer text;
BEGIN
  ${LOCK_LANES}
  moment := clock_timestamp();
  lease_end := moment + (input->>'leaseMs')::int * interval '1 ms';

  FOR n IN 1 .. jsonb_array_length(guards) LOOP
    owners[n] := guards->(n - 1)->>'tenant';
    -- Only tried: one tenant's change of configuration must not stall the commit that all tenants share.
    fresh[n] := pg_try_advisory_xact_lock_shared(${TENANT_LOCK}, hashtext(owners[n]));
    -- A statement of its own, so that its snapshot is younger than the lock.
    SELECT config_version INTO version FROM tenants WHERE id = owners[n];
    fresh[n] := fresh[n] AND FOUND AND version = (guards->(n - 1)->'version')::int;
  END LOOP;

  -- After the tenants' locks: an erasure removes a producer, and then waits for those who hold its tenant's.
  IF input->'producers' <> '[]' THEN
    FOR producer IN SELECT jsonb_array_elements_text(input->'producers') LOOP
      CASE left(producer, 3)
        WHEN 'run' THEN PERFORM FROM runs WHERE id = producer;
        WHEN 'msg' THEN PERFORM FROM messages WHERE id = producer;
        WHEN 'dlv' THEN PERFORM FROM pending_deliveries WHERE id = producer;
        WHEN 'dev' THEN PERFORM FROM devices WHERE id = producer;
      END CASE;
      IF NOT FOUND THEN RAISE EXCEPTION 'what raised an event has been erased' USING ERRCODE = '${PRODUCER_ERASED}'; END IF;
    END LOOP;
  END IF;

  IF input->'answers' <> '[]' THEN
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
  END IF;

  IF input->'sessions' <> '[]' THEN
    INSERT INTO sessions (tenant_id, key, id, active_at)
    SELECT DISTINCT ON (1, 2) owners[guard] COLLATE "C", key COLLATE "C", id, moment
    FROM jsonb_to_recordset(input->'sessions') AS s (guard int, key text, id text)
    WHERE fresh[guard] ORDER BY 1, 2
    ON CONFLICT (tenant_id, key) DO UPDATE SET active_at = excluded.active_at;
  END IF;

  INSERT INTO events (
    tenant_id, id, type, notice, session_key, verdict, body, decision, causes, idempotency_key, traceparent, user_key,
    parent_id)
  SELECT owners[guard], id, type, starts_with(type, 'hookline.'), session, verdict,
         ${sliceOf('body')}, ${sliceOf('decision')}, causes, key, traceparent, e."user", parent
  FROM jsonb_to_recordset(input->'events') AS e (
    guard int, id text, type text, session text, verdict text, body jsonb, decision jsonb, causes jsonb, key text,
    traceparent text, "user" text, parent text)
  WHERE fresh[guard];

  IF input->'approvals' <> '[]' THEN
    INSERT INTO approvals (id, tenant_id, event_id, event_type, session_key, owner_id, question, status, expires_at)
    SELECT id, owners[guard], event, type, session, "ownerId", question, 'pending', "expiresAt"
    FROM jsonb_to_recordset(input->'approvals') AS a (
      guard int, id text, event text, type text, session text, "ownerId" text, question text, "expiresAt" timestamptz)
    WHERE fresh[guard];
    INSERT INTO approval_originals (approval_id, content)
    SELECT id, decode(original, 'base64') FROM jsonb_to_recordset(input->'approvals') AS a (guard int, id text, original text)
    WHERE fresh[guard] AND original IS NOT NULL;
  END IF;

  IF input->'deliveries' = '[]' THEN
    RETURN jsonb_build_object('fresh', fresh, 'leased', '[]'::jsonb);
  END IF;

  -- An offer is taken only where a claim would have taken the same rows: no backlog, no open breaker, free capacity.
  FOR n IN 1 .. jsonb_array_length(offers) LOOP
    offered := offers->(n - 1)->>'hook';
    room[n] := 0;
    CONTINUE WHEN NOT pg_try_advisory_xact_lock(${HOOK_LOCK}, hashtext(offered));
    SELECT (SELECT count(*) FROM pending_deliveries WHERE hook_id = offered AND lease_until IS NOT NULL)
    INTO running FROM hook_states WHERE hook_id = offered AND probe_at IS NULL AND NOT EXISTS (
      SELECT FROM pending_deliveries WHERE hook_id = offered AND lease IS NULL AND due_at <= moment);
    IF FOUND THEN room[n] := (offers->(n - 1)->'concurrency')::int - running; END IF;
  END LOOP;

  WITH stored AS (
    INSERT INTO pending_deliveries (
      id, tenant_id, hook_id, event_id, status, size, lane, due_at, lease, lease_until, attempts, step, owed, uncertain,
      requeued_at)
    SELECT id, owners[guard], hook, event, CASE WHEN held THEN 'held' ELSE 'pending' END, size, lane,
           CASE WHEN head AND held IS NULL THEN moment END,
           CASE WHEN taken THEN token END, CASE WHEN taken THEN lease_end END,
           coalesce(attempts, 0), coalesce(step, 0), coalesce(owed, 0), uncertain IS TRUE,
           CASE WHEN owed IS NOT NULL THEN moment END
    FROM (
      SELECT *, own OR (head AND rank <= room[offer]) AS taken FROM (
        SELECT d.*, d.lane IS NULL OR (behind IS NULL AND (
          SELECT true FROM pending_deliveries p WHERE p.hook_id = d.hook AND p.lane = d.lane LIMIT 1) IS NULL) AS head
        FROM jsonb_to_recordset(input->'deliveries') AS d (
          guard int, id text, hook text, event text, size int, lane text, behind boolean, own boolean, offer int,
          rank int, held boolean, attempts int, step int, owed int, uncertain boolean)
        -- OFFSET keeps the planner from copying the lane's probe into each use of it.
        WHERE fresh[guard] OFFSET 0) AS placed
    ) AS d
    RETURNING id, lease
  )
  SELECT coalesce(array_agg(id), '{}') INTO leased FROM stored WHERE lease IS NOT NULL;

  RETURN jsonb_build_object('fresh', fresh, 'leased', leased);
END`,
);
