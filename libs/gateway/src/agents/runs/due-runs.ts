import { Routine } from '#platform';

export interface DueRun {
  id: string;
  tenantId: string;
  depth: number;
  judging: boolean;
}

const DUE_PER_TENANT = 50;
const DUE_LIMIT = 200;

/** A run has its session's turn once it has started, or when no other has and none came before it. */
export const HAS_TURN = `(r.started_at IS NOT NULL OR (
  SELECT true FROM hookline.runs o WHERE o.tenant_id = r.tenant_id AND o.session_key = r.session_key
    AND o.finished_at IS NULL AND (o.started_at IS NOT NULL OR o.seq < r.seq) LIMIT 1) IS NULL)`;

export const dueRuns = Routine.ofRows<DueRun>(
  'due_runs',
  `SELECT id, tenant_id AS "tenantId", depth, judging FROM (
     SELECT id, tenant_id, depth, judging, seq,
       row_number() OVER (PARTITION BY tenant_id, depth, judging ORDER BY seq) AS turn
     FROM hookline.runs r WHERE due_at <= now() AND ${HAS_TURN}) AS due
   WHERE turn <= ${DUE_PER_TENANT} ORDER BY turn, depth DESC, seq LIMIT ${DUE_LIMIT}`,
);
