import type { BREAKER_THRESHOLDS } from '#hooks';
import { Routine } from '#platform';

export const ERASED_ERROR = 'the text of this error was removed when its event was erased';

/** What one process saw of one hook since its last flush. Times are in milliseconds. */
export interface HealthCounts {
  successes: number;
  failures: number;
  /** The failures since the last success, and when the first of them ended. */
  streak: number;
  streakFrom?: number;
  successAt?: number;
  failureAt?: number;
  /** Until when the receiver asked to be left alone. */
  retryAfter?: number;
  error?: string;
  filterError?: string;
  /** The event that each error may quote, and when that was last known to exist. */
  errorEvent?: string;
  filterErrorEvent?: string;
  errorAsOf?: number;
  filterErrorAsOf?: number;
}

/** Whether the event with this id is stored, for the hook whose state is `s`. */
export function isStored(eventId: string): string {
  return `coalesce((SELECT true FROM hookline.events WHERE id = ${eventId}
    AND tenant_id = (SELECT tenant_id FROM hookline.hooks WHERE id = s.hook_id) LIMIT 1), false)`;
}

/** SQL for two columns: an error, and the id of the event that it may quote. That event may have been erased since. */
function unlessErased(field: 'error' | 'filterError', stored: string): string {
  const isErased = `to_timestamp("${field}AsOf" / 1000) <= s.erased_at AND NOT ${isStored(`"${field}Event"`)}`;
  return `CASE WHEN ${isErased} THEN '${ERASED_ERROR}' ELSE coalesce("${field}", ${stored}) END,
        CASE WHEN ${isErased} THEN NULL ELSE coalesce("${field}Event", ${stored}_event_id) END`;
}

/** Adds to the hooks' health, and opens or closes their breakers. Returns the hooks that it skipped as locked. */
export const addHealthCounts = new Routine<
  { counts: Record<string, HealthCounts>; breaker: typeof BREAKER_THRESHOLDS },
  string[]
>(
  'add_health_counts',
  `
DECLARE
  counts jsonb := input->'counts';
  breaker jsonb := input->'breaker';
  ids text[] := ARRAY(SELECT jsonb_object_keys(counts));
  free text[];
BEGIN
  -- Never waiting for a row is what keeps this out of deadlocks with claims.
  free := ARRAY(SELECT hook_id FROM hook_states WHERE hook_id = ANY (ids) FOR UPDATE SKIP LOCKED);
  UPDATE hook_states s SET (
    successes, failures, failures_in_row, failing_since, last_success_at, last_failure_at, last_error,
    last_error_event_id, filter_error, filter_error_event_id, filter_error_at, retry_after, probe_at
  ) = (
    SELECT s.successes + t.successes, s.failures + t.failures, in_row, since,
      greatest(s.last_success_at, to_timestamp("successAt" / 1000)), failed_at,
      ${unlessErased('error', 's.last_error')}, ${unlessErased('filterError', 's.filter_error')},
      CASE WHEN "filterError" IS NULL THEN s.filter_error_at ELSE now() END,
      greatest(s.retry_after, to_timestamp("retryAfter" / 1000)),
      CASE WHEN in_row >= (breaker->'floodFailures')::int OR (in_row >= (breaker->'failures')::int
        AND failed_at - since >= (breaker->'streakMs')::int * interval '1 ms')
      THEN coalesce(s.probe_at, now() + (breaker->'minProbeMs')::int * interval '1 ms') END
    FROM jsonb_to_record(counts->s.hook_id) AS t (
      successes int, failures int, streak int, "streakFrom" float8, "successAt" float8, "failureAt" float8,
      "retryAfter" float8, "errorEvent" text, "filterErrorEvent" text,
      error text, "filterError" text, "errorAsOf" float8, "filterErrorAsOf" float8),
    LATERAL (SELECT
      least(streak::bigint + CASE WHEN t.successes = 0 THEN s.failures_in_row ELSE 0 END, 2147483647) AS in_row,
      coalesce(CASE WHEN t.successes = 0 THEN s.failing_since END, to_timestamp("streakFrom" / 1000)) AS since,
      greatest(s.last_failure_at, to_timestamp("failureAt" / 1000)) AS failed_at) AS run
  ) WHERE hook_id = ANY (free);
  IF cardinality(free) = cardinality(ids) THEN RETURN '[]'; END IF;
  RETURN to_jsonb(ARRAY(SELECT hook_id FROM hook_states WHERE hook_id = ANY (ids) EXCEPT SELECT unnest(free) COLLATE "C"));
END`,
);
