import { Routine } from '#platform';
import { deliveryJson } from './claim.js';
import type { Delivery } from './delivery.js';

const LEASE_END = `clock_timestamp() + (input->>'leaseMs')::int * interval '1 ms'`;

/** Extends leases that are still running, given as delivery id → lease. Returns the leases extended. */
export const renew = new Routine<{ held: Record<string, string>; leaseMs: number }, string[]>(
  'renew',
  `
DECLARE
  held jsonb := input->'held';
  picked tid[];
  leases jsonb;
BEGIN
  picked := ARRAY(
    SELECT ctid FROM pending_deliveries WHERE id = ANY (ARRAY(SELECT jsonb_object_keys(held)))
      AND lease = held->>id AND coalesce(lease_until > clock_timestamp(), false) FOR UPDATE SKIP LOCKED);
  WITH renewed AS (UPDATE pending_deliveries SET lease_until = ${LEASE_END} WHERE ctid = ANY (picked) RETURNING lease)
  SELECT coalesce(jsonb_agg(DISTINCT lease), '[]') INTO leases FROM renewed;
  RETURN leases;
END`,
);

export interface ExpiredDelivery extends Delivery {
  expiredAt: number;
}

/** Takes over deliveries whose lease ran out, so that the caller can settle them. */
export const takeExpired = new Routine<{ lease: string; leaseMs: number; limit: number }, ExpiredDelivery[]>(
  'take_expired',
  `
DECLARE
  picked tid[];
  taken jsonb;
BEGIN
  SELECT array_agg(ctid), coalesce(jsonb_agg(${deliveryJson('expired')}
    || jsonb_build_object('expiredAt', floor(extract(epoch FROM lease_until) * 1000))), '[]')
  INTO picked, taken FROM (
    SELECT ctid, * FROM pending_deliveries WHERE lease_until < now() LIMIT (input->>'limit')::int FOR UPDATE SKIP LOCKED
  ) AS expired;
  UPDATE pending_deliveries SET lease = input->>'lease', lease_until = ${LEASE_END} WHERE ctid = ANY (picked);
  RETURN taken;
END`,
);

/**
 * Marks deliveries cancelled and leases them to the caller, who then settles them. One with an attempt running
 * keeps its lease, so that the attempt is logged and its line waits for it, unless `steal` is set.
 */
export const markCancelled = new Routine<{ ids: string[]; steal: boolean; lease: string; leaseMs: number }, Delivery[]>(
  'mark_cancelled',
  `
DECLARE
  picked tid[];
  taken jsonb;
  token text := input->>'lease';
  steal boolean := input->'steal';
BEGIN
  picked := ARRAY(
    SELECT ctid FROM pending_deliveries WHERE id = ANY (ARRAY(SELECT jsonb_array_elements_text(input->'ids')))
    FOR UPDATE SKIP LOCKED);
  WITH marked AS (
    UPDATE pending_deliveries SET status = 'cancelled', owed = 0,
      lease = CASE WHEN steal OR lease IS NULL THEN token ELSE lease END,
      lease_until = CASE WHEN steal OR lease IS NULL THEN ${LEASE_END} ELSE lease_until END
    WHERE ctid = ANY (picked) RETURNING *
  )
  SELECT coalesce(jsonb_agg(${deliveryJson('marked')}), '[]') INTO taken FROM marked WHERE lease = token;
  RETURN taken;
END`,
);
