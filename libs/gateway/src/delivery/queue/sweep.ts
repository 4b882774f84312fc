import { Routine } from '#platform';
import type { HookRef } from '../../tenancy/index.js';

export interface DueHook extends HookRef {
  /** How long its oldest delivery has been waiting for a worker. */
  overdueMs: number;
}

/** Finds the hooks that have deliveries due, including deleted hooks that left some. It costs one index lookup a hook. */
export const sweep = new Routine<{ lookaheadMs: number }, DueHook[]>(
  'sweep',
  `
DECLARE
  horizon timestamptz := now() + (input->>'lookaheadMs')::int * interval '1 ms';
  due jsonb;
BEGIN
  WITH RECURSIVE oldest AS (
    (SELECT hook_id, tenant_id, due_at FROM pending_deliveries
     WHERE lease IS NULL AND due_at IS NOT NULL ORDER BY hook_id, due_at LIMIT 1)
    UNION ALL
    SELECT next.* FROM oldest, LATERAL (
      SELECT hook_id, tenant_id, due_at FROM pending_deliveries
      WHERE lease IS NULL AND due_at IS NOT NULL AND hook_id > oldest.hook_id ORDER BY hook_id, due_at LIMIT 1) AS next
  )
  SELECT coalesce(jsonb_agg(jsonb_build_object('hookId', hook_id, 'tenantId', tenant_id, 'overdueMs',
    greatest(0, floor(extract(epoch FROM now() - greatest(due_at, probe_at)) * 1000))) ORDER BY due_at), '[]')
  INTO due FROM (SELECT * FROM oldest WHERE due_at <= horizon) AS o LEFT JOIN LATERAL (
    SELECT h.enabled AND NOT h.paused
             AND (h.kind = 'channel' OR (SELECT hooks_enabled FROM tenants WHERE id = h.tenant_id)) AS active,
           (SELECT probe_at FROM hook_states WHERE hook_id = h.id) AS probe_at
    FROM hooks h WHERE h.id = o.hook_id LIMIT 1) AS hook ON true
  WHERE active IS NOT false AND (probe_at IS NULL OR probe_at <= horizon);
  RETURN due;
END`,
);

/** Work due within this time gets a timer in a worker; the sweeper finds the rest as it comes near. */
export const LOOKAHEAD_MS = 1000;
