import { Routine } from '#platform';
import { IDEMPOTENCY_HOURS } from '../../events/index.js';
import { MESSAGE_LOCK } from '../../infra/index.js';

export interface Enqueueing {
  id: string;
  tenant: string;
  session: string;
  owner: string;
  user?: string | null;
  repeatKey?: string;
  fingerprint?: string;
  inLine: boolean;
  /** Given if this process could start it at once. */
  lease?: string;
  leaseMs: number;
  perTenant: number;
  perSession: number;
}

export type Enqueued =
  | { outcome: 'leased' | 'queued' | 'tenant full' | 'session full' }
  | { outcome: 'repeat'; id: string; fingerprint: string | null };

// Ids can commit out of order, and the end of one message races with the arrival of the next.
const LOCK_SESSION = `PERFORM pg_advisory_xact_lock(${MESSAGE_LOCK}, hashtext(tenant || ':' || session));`;

const MAKE_NEXT_DUE = `UPDATE messages SET due_at = now() WHERE status = 'queued' AND due_at IS NULL AND id = (
    SELECT id FROM messages WHERE tenant_id = tenant AND session_key = session AND in_line AND finished_at IS NULL
    ORDER BY seq LIMIT 1);`;

const DECLARE = `
DECLARE
  tenant text := input->>'tenant';
  session text := input->>'session';`;

/** Adds a message, whose progress is the blob. Only a session's head is due. */
export const enqueueMessage = new Routine<Enqueueing, Enqueued>(
  'enqueue_message',
  `${DECLARE}
  lines boolean := (input->'inLine')::boolean;
  earlier record;
  ahead int;
  leased boolean;
BEGIN
  ${LOCK_SESSION}
  SELECT id, fingerprint, created_at INTO earlier FROM messages
  WHERE tenant_id = tenant AND repeat_key = input->>'repeatKey';
  IF FOUND THEN
    IF earlier.created_at > now() - interval '${IDEMPOTENCY_HOURS} hours' THEN
      RETURN jsonb_build_object('outcome', 'repeat', 'id', earlier.id, 'fingerprint', earlier.fingerprint);
    END IF;
    UPDATE messages SET repeat_key = NULL WHERE id = earlier.id;
  END IF;
  SELECT count(*) INTO ahead FROM messages
  WHERE tenant_id = tenant AND session_key = session AND in_line = lines AND finished_at IS NULL;
  IF ahead >= (input->'perSession')::int THEN RETURN '{"outcome": "session full"}'; END IF;
  -- A full tenant can still stop and approve what fills it.
  IF (SELECT count(*) FROM messages WHERE tenant_id = tenant AND finished_at IS NULL)
     >= (input->'perTenant')::bigint * (CASE WHEN lines THEN 1 ELSE 2 END) THEN
    RETURN '{"outcome": "tenant full"}';
  END IF;
  leased := input ? 'lease' AND (ahead = 0 OR NOT lines);
  INSERT INTO messages (
    id, tenant_id, session_key, owner_id, user_key, repeat_key, fingerprint, in_line, progress, status, lease, due_at)
  VALUES (input->>'id', tenant, session, input->>'owner', input->>'user', input->>'repeatKey', input->>'fingerprint',
    lines, blob,
    CASE WHEN leased THEN 'running' ELSE 'queued' END,
    CASE WHEN leased THEN input->>'lease' END,
    CASE WHEN leased THEN now() + (input->'leaseMs')::int * interval '1 ms' WHEN ahead = 0 OR NOT lines THEN now() END);
  RETURN jsonb_build_object('outcome', CASE WHEN leased THEN 'leased' ELSE 'queued' END);
END`,
);

export interface Leaving {
  id: string;
  tenant: string;
  session: string;
  /** With these two the message ends, and the blob is what is kept of it. Without, it only gives up its turn. */
  lease?: string;
  status?: string;
}

/** Takes a message out of its session's line, and makes the next one due. Says whether there is one. */
export const leaveLine = new Routine<Leaving, boolean>(
  'leave_line',
  `${DECLARE}
BEGIN
  ${LOCK_SESSION}
  IF input ? 'status' THEN
    UPDATE messages SET status = input->>'status', progress = blob, finished_at = now(), in_line = false,
      lease = NULL, due_at = NULL, approval_id = NULL, delivery_ids = '{}'
    WHERE id = input->>'id' AND lease = input->>'lease';
  ELSE
    UPDATE messages SET in_line = false WHERE id = input->>'id';
  END IF;
  ${MAKE_NEXT_DUE}
  RETURN to_jsonb(FOUND);
END`,
);

/** Deletes a session's messages, finished or not: all, one user's, or with null those of nobody. Counts them. */
export const eraseMessages = new Routine<{ tenant: string; session: string; user?: string | null }, number>(
  'erase_messages',
  `${DECLARE}
  erased int;
BEGIN
  ${LOCK_SESSION}
  DELETE FROM messages WHERE tenant_id = tenant AND session_key = session
    AND (NOT input ? 'user' OR user_key IS NOT DISTINCT FROM input->>'user');
  GET DIAGNOSTICS erased = ROW_COUNT;
  ${MAKE_NEXT_DUE}
  RETURN to_jsonb(erased);
END`,
);
