import { Routine } from '#platform';

/**
 * Deletes events with their deliveries, attempts, runs, approvals, proxy records and idempotency keys, and returns how
 * many. It skips an event that is locked or still has a pending delivery.
 */
export const deleteEvents = new Routine<{ tenant: string; ids: string[] }, number>(
  'delete_events',
  `
DECLARE
  tenant text := input->>'tenant';
  picked tid[];
  event_ids text[];
  keys text[];
  delivery_ids text[];
BEGIN
  SELECT array_agg(e.ctid), array_agg(e.id), array_agg(e.idempotency_key) FILTER (WHERE e.idempotency_key IS NOT NULL)
  INTO picked, event_ids, keys FROM jsonb_array_elements_text(input->'ids') AS wanted, LATERAL (
    SELECT ctid, id, idempotency_key FROM events WHERE tenant_id = tenant AND id = wanted
      AND (SELECT true FROM pending_deliveries WHERE event_id = wanted LIMIT 1) IS NULL
    ORDER BY tenant_id, id LIMIT 1 FOR UPDATE SKIP LOCKED) AS e;
  WITH gone AS (DELETE FROM settled_deliveries WHERE event_id = ANY (event_ids) RETURNING id)
  SELECT array_agg(id) INTO delivery_ids FROM gone;
  DELETE FROM attempts WHERE delivery_id = ANY (delivery_ids);
  -- A key that has expired may be in use again by a later event.
  DELETE FROM idempotency_keys WHERE key = ANY (keys) AND event_id = ANY (event_ids);
  DELETE FROM runs WHERE event_id = ANY (event_ids);
  DELETE FROM approvals WHERE event_id = ANY (event_ids);
  DELETE FROM proxy_records WHERE event_id = ANY (event_ids);
  DELETE FROM events WHERE ctid = ANY (picked);
  RETURN coalesce(cardinality(picked), 0);
END`,
);
