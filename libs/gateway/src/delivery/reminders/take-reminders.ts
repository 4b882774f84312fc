import { Routine } from '#platform';
import { LOCK_LANES, TENANT_LOCK } from '../../infra/index.js';

export interface TakenReminder {
  hookId: string;
  sessionKey: string;
  afterMs: number;
  ordered: boolean;
  configVersion: number;
}

/**
 * Removes the due reminders of these sessions, and returns those that call for a notice. One is put off while its
 * hook takes no deliveries, or has some waiting in that session, which is then not idle.
 */
export const takeReminders = new Routine<{ tenant: string; sessions: string[]; lanes: string[] }, TakenReminder[]>(
  'take_reminders',
  `
DECLARE
  tenant text := input->>'tenant';
  due record;
  hook record;
  taken jsonb[] := '{}';
BEGIN
  ${LOCK_LANES}
  PERFORM pg_advisory_xact_lock_shared(${TENANT_LOCK}, hashtext(tenant));
  FOR due IN
    SELECT ctid AS place, * FROM reminders
    WHERE tenant_id = tenant AND session_key = ANY (ARRAY(SELECT jsonb_array_elements_text(input->'sessions')))
      AND coalesce(due_at <= clock_timestamp(), false) FOR UPDATE SKIP LOCKED
  LOOP
    SELECT h.ordered, h.mode, h.enabled AND t.hooks_enabled AS active, t.config_version INTO hook
    FROM hooks h, LATERAL (SELECT * FROM tenants WHERE id = tenant LIMIT 1) AS t WHERE h.id = due.hook_id;
    IF NOT hook.active OR EXISTS (SELECT FROM pending_deliveries WHERE hook_id = due.hook_id AND lane = due.session_key) THEN
      UPDATE reminders SET due_at = clock_timestamp() + greatest(after_ms, 1000) * interval '1 ms' WHERE ctid = due.place;
      CONTINUE;
    END IF;
    DELETE FROM reminders WHERE ctid = due.place;
    -- A session that is being erased has lost its events before its own row.
    CONTINUE WHEN hook.mode = 'blocking'
      OR (SELECT min(seq) FROM events WHERE tenant_id = tenant AND session_key = due.session_key) IS NULL;
    taken := taken || jsonb_build_object('hookId', due.hook_id, 'sessionKey', due.session_key,
      'afterMs', due.after_ms, 'ordered', hook.ordered, 'configVersion', hook.config_version);
  END LOOP;
  RETURN to_jsonb(taken);
END`,
);
