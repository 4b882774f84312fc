// The statements of the chat message queue, which is the table `messages`. MessageQueueStore calls them.
//
// A session's messages are handled one at a time, in the order of `seq`. Those that take part in that order have
// `in_line` set, and the oldest unfinished one of them is the session's head. Only the head is given a `due_at`, so a
// worker can take any row that is due without looking at its neighbours. Whatever removes the head (finishing it,
// skipping it, erasing it) makes the next one due in the same transaction. Urgent commands such as /stop are not in
// line, and are due at once.
//
// A worker holds a message by writing its token to `lease`. `due_at` is then the end of the lease, so the message of a
// worker that died simply becomes due again. A message that waits for an approval, a run or its reply's deliveries has
// no lease and no `due_at`: `waits_for` says what it waits for, and DUE_MESSAGES finds it once that is over.
//
// Adding and removing take an advisory lock on the session. Without it, a message that arrives just as the head ends
// could be missed by both transactions, and never become due.

import { Routine } from '#platform';
import { IDEMPOTENCY_HOURS } from '../../events/index.js';
import { MESSAGE_LOCK } from '../../infra/index.js';

export interface EnqueueInput {
  id: string;
  tenant: string;
  session: string;
  owner: string;
  user?: string | null;
  repeatKey?: string;
  fingerprint?: string;
  inLine: boolean;
  /** Set if this process has a free slot. If nothing is ahead of the message, it is inserted already leased. */
  lease?: string;
  leaseMs: number;
  perTenant: number;
  perSession: number;
}

export type EnqueueResult =
  | { outcome: 'leased' | 'queued' | 'tenant full' | 'session full' }
  | { outcome: 'repeat'; id: string; fingerprint: string | null };

const LOCK_SESSION = `PERFORM pg_advisory_xact_lock(${MESSAGE_LOCK}, hashtext(tenant || ':' || session));`;

const MAKE_NEXT_DUE = `UPDATE messages SET due_at = now() WHERE status = 'queued' AND due_at IS NULL AND id = (
    SELECT id FROM messages WHERE tenant_id = tenant AND session_key = session AND in_line AND finished_at IS NULL
    ORDER BY seq LIMIT 1);`;

const DECLARE = `
DECLARE
  tenant text := input->>'tenant';
  session text := input->>'session';`;

/** Adds a message, unless it is a repeat or a limit is reached. The blob is its encrypted progress. */
export const enqueueMessage = new Routine<EnqueueInput, EnqueueResult>(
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
  -- Urgent commands get twice the limit, so that a full tenant can still /stop or /approve what fills it.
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

export interface DequeueInput {
  id: string;
  tenant: string;
  session: string;
  /** With these two the message ends, and the blob is its final progress. Without them it only leaves the line. */
  lease?: string;
  status?: string;
}

/** Takes a message out of its session's line, and makes the next one due. Returns whether there is a next one. */
export const dequeueMessage = new Routine<DequeueInput, boolean>(
  'dequeue_message',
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

/**
 * Deletes a session's messages, finished or not, and returns their number. `user` limits it to one user's messages, or
 * with null to those that have no user.
 */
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

const DUE_PER_TENANT = 50;
const DUE_LIMIT = 200;

/** Not `IS NOT NULL`: without statistics, PostgreSQL assumes that nearly every row matches that, and scans them all. */
const IS_WAITING = `waits_for IN ('approval', 'run', 'deliveries')`;
const WAIT_IS_OVER = `CASE m.waits_for
  WHEN 'approval' THEN NOT EXISTS (
    SELECT FROM hookline.approvals WHERE id = m.approval_id AND status = 'pending' AND expires_at > now())
  WHEN 'run' THEN NOT EXISTS (
    SELECT FROM hookline.runs WHERE id = m.run_id AND finished_at IS NULL AND approval_id IS NOT DISTINCT FROM m.approval_id)
  ELSE NOT EXISTS (SELECT FROM hookline.pending_deliveries WHERE id = ANY (m.delivery_ids)) END`;

/**
 * The messages that are due, and those whose wait is over. Tenants are interleaved, so that none can starve another.
 */
export const DUE_MESSAGES = `SELECT id, tenant_id AS "tenantId" FROM (
    SELECT *, row_number() OVER (PARTITION BY tenant_id ORDER BY seq) AS turn FROM (
      SELECT id, tenant_id, seq FROM hookline.messages WHERE due_at <= now()
      UNION ALL SELECT id, tenant_id, seq FROM hookline.messages m WHERE ${IS_WAITING} AND ${WAIT_IS_OVER}
    ) AS ready) AS due
  WHERE turn <= ${DUE_PER_TENANT} ORDER BY turn, seq LIMIT ${DUE_LIMIT}`;

export const dueMessages = Routine.ofRows<{ id: string; tenantId: string }>('due_messages', DUE_MESSAGES);
