import { Routine } from '#platform';
import { TAKE_ORDERING_LOCKS } from '../../infra/index.js';

export interface ReleaseInput {
  eventId: string;
  sessionKey: string | null;
  verdict: string;
  orderingLocks: string[];
}

/**
 * Ends the hold on a decided event's deliveries. Those whose hook takes the verdict join the end of their line, and
 * the others are cancelled. Returns the hooks that now have work.
 */
export const releaseHeld = new Routine<ReleaseInput, string[]>(
  'release_held',
  `
DECLARE
  held record;
  fits boolean;
  joins text;
  hook_ids text[] := '{}';
BEGIN
  ${TAKE_ORDERING_LOCKS}
  FOR held IN SELECT * FROM pending_deliveries WHERE event_id = input->>'eventId' FOR UPDATE LOOP
    CONTINUE WHEN held.status <> 'held';
    SELECT input->>'verdict' = ANY (verdicts) AND mode <> 'blocking', CASE WHEN ordered THEN input->>'sessionKey' END
    INTO fits, joins FROM hooks WHERE id = held.hook_id;
    IF fits THEN
      UPDATE pending_deliveries SET status = 'pending', lane = joins, seq = DEFAULT, due_at = CASE
        WHEN NOT EXISTS (SELECT FROM pending_deliveries p WHERE p.hook_id = held.hook_id AND p.lane = joins)
        THEN clock_timestamp() END
      WHERE id = held.id;
      hook_ids := hook_ids || held.hook_id;
    ELSE
      DELETE FROM pending_deliveries WHERE id = held.id;
      INSERT INTO settled_deliveries (tenant_id, id, hook_id, event_id, status, attempts, settled_at)
      VALUES (held.tenant_id, held.id, held.hook_id, held.event_id, 'cancelled', 0, clock_timestamp());
    END IF;
  END LOOP;
  RETURN to_jsonb(hook_ids);
END`,
);
