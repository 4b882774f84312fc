import { Routine } from '#platform';

const DUE_PER_TENANT = 50;
const DUE_LIMIT = 200;

/** Not `IS NOT NULL`, which PostgreSQL takes to fit nearly every row until it has statistics, and reads them all. */
const WAITS = `waits_for IN ('approval', 'run', 'deliveries')`;
const IS_OVER = `CASE m.waits_for
  WHEN 'approval' THEN NOT EXISTS (
    SELECT FROM hookline.approvals WHERE id = m.approval_id AND status = 'pending' AND expires_at > now())
  WHEN 'run' THEN NOT EXISTS (
    SELECT FROM hookline.runs WHERE id = m.run_id AND finished_at IS NULL AND approval_id IS NOT DISTINCT FROM m.approval_id)
  ELSE NOT EXISTS (SELECT FROM hookline.pending_deliveries WHERE id = ANY (m.delivery_ids)) END`;

/** The heads that nobody works on, and the messages whose wait is over, with tenants in turn. */
export const DUE_MESSAGES = `SELECT id, tenant_id AS "tenantId" FROM (
    SELECT *, row_number() OVER (PARTITION BY tenant_id ORDER BY seq) AS turn FROM (
      SELECT id, tenant_id, seq FROM hookline.messages WHERE due_at <= now()
      UNION ALL SELECT id, tenant_id, seq FROM hookline.messages m WHERE ${WAITS} AND ${IS_OVER}
    ) AS ready) AS due
  WHERE turn <= ${DUE_PER_TENANT} ORDER BY turn, seq LIMIT ${DUE_LIMIT}`;

export const dueMessages = Routine.ofRows<{ id: string; tenantId: string }>('due_messages', DUE_MESSAGES);
