import { type PermissionLevel, type MessageProgress, meetsLevel } from '#chat';
import { Json } from '#contracts';
import type { EventLineage } from '#hooks';
import type { Sql } from '#platform';

export const MAX_DEPTH = 8;
export const MAX_DESCENDANTS = 1000;

/** The causes of an event that a hook raises while handling another. */
export function causedBy(hookId: string, eventId: string, causes?: EventLineage): EventLineage {
  const earlier = causes?.hookIds ?? [];
  return {
    ...causes,
    rootId: causes && earlier.length > 0 ? causes.rootId : eventId,
    parentId: eventId,
    hookIds: [...earlier, hookId],
  };
}

/** The causes of a chat message's events and of its run. */
export function causesOfMessage(messageId: string, { origin, metadata }: MessageProgress): EventLineage | undefined {
  if (origin.type !== 'channel') return undefined;
  // A message that release 0.1.0 left unfinished has only its sender's level to go by.
  const mayUseTools =
    origin.mayUseTools ?? meetsLevel(Json.trusted(metadata).get('senderLevel')?.value as PermissionLevel, 'admin');
  return mayUseTools ? undefined : { rootId: messageId, hookIds: [], unlistedSender: true };
}

/** Counts one more descendant, and says whether it is still within the limits. */
export async function countDescendant(sql: Sql, tenantId: string, causes: EventLineage): Promise<boolean> {
  if (causes.hookIds.length === 0) return true;
  if (causes.hookIds.length > MAX_DEPTH) return false;
  const [row] = await sql.query<{ descendants: number }>(
    `INSERT INTO hookline.lineages AS l (tenant_id, root_id, descendants) VALUES ($1, $2, 1)
     ON CONFLICT (tenant_id, root_id) DO UPDATE SET descendants = l.descendants + 1 RETURNING descendants`,
    [tenantId, causes.rootId],
  );
  return (row?.descendants ?? 0) <= MAX_DESCENDANTS;
}
