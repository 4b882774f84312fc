import { Routine } from '#platform';

export const IDEMPOTENCY_HOURS = 24;

export interface KeyClaim {
  key: string;
  tenant: string;
  fingerprint: string;
  claim: string;
}

export interface KeyState {
  claim: string;
  fingerprint: string;
  /** Base64. Null until the request that holds the key has finished, or has stored its event and died. */
  answer: string | null;
}

/** Claims the keys that are new, expired or abandoned, and returns the state of the others. */
export const claimKeys = new Routine<{ claims: KeyClaim[]; leaseMs: number }, Record<string, KeyState>>(
  'claim_keys',
  `
DECLARE
  states jsonb;
BEGIN
  INSERT INTO idempotency_keys AS k (key, tenant_id, fingerprint, claim, claimed_until, created_at)
  SELECT DISTINCT ON (1) key COLLATE "C", tenant, fingerprint, claim,
         now() + (input->>'leaseMs')::int * interval '1 ms', now()
  FROM ROWS FROM (jsonb_to_recordset(input->'claims') AS (key text, tenant text, fingerprint text, claim text))
    WITH ORDINALITY AS c ORDER BY 1, ordinality
  ON CONFLICT (key) DO UPDATE SET
    fingerprint = excluded.fingerprint, claim = excluded.claim, claimed_until = excluded.claimed_until,
    created_at = excluded.created_at, answer = NULL, event_id = NULL
  WHERE k.created_at < now() - interval '${IDEMPOTENCY_HOURS} hours' OR (k.answer IS NULL AND k.claimed_until < now());

  SELECT jsonb_object_agg(key, jsonb_build_object('claim', claim, 'fingerprint', fingerprint,
    'answer', CASE WHEN claimed_until IS NULL OR claimed_until < now() THEN encode(answer, 'base64') END))
  INTO states FROM idempotency_keys
  WHERE key = ANY (ARRAY(SELECT value->>'key' FROM jsonb_array_elements(input->'claims')));
  RETURN coalesce(states, '{}');
END`,
);

/** Moves the end of claims, given as key → claim. A negative time gives them up; one with no answer leaves no row. */
export const moveClaims = new Routine<{ claims: Record<string, string>; ms: number }, null>(
  'move_claims',
  `
DECLARE
  claims jsonb := input->'claims';
  picked tid[];
BEGIN
  picked := ARRAY(
    SELECT ctid FROM idempotency_keys WHERE key = ANY (ARRAY(SELECT jsonb_object_keys(claims)))
      AND claim = claims->>key AND claimed_until IS NOT NULL ORDER BY key FOR UPDATE);
  DELETE FROM idempotency_keys WHERE ctid = ANY (picked) AND answer IS NULL AND (input->>'ms')::int < 0;
  UPDATE idempotency_keys SET claimed_until = now() + (input->>'ms')::int * interval '1 ms' WHERE ctid = ANY (picked);
  RETURN NULL;
END`,
);
