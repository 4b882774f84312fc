import { Injectable } from '@nestjs/common';
import { queuedBehindApprovalText, isGroupMessage, type MessageProgress } from '#chat';
import { Json } from '#contracts';
import { Database, Vault } from '#platform';
import { EventsStore } from '../../events/index.js';
import { eventFromRow } from '../../tenancy/index.js';

/** SQL for the first message in the session of the queued message `m`, and the approval `a` that it waits for. */
export const WAITING_HEAD = `LATERAL (
    SELECT * FROM hookline.messages WHERE tenant_id = m.tenant_id AND session_key = m.session_key AND in_line
      AND finished_at IS NULL AND m.in_line AND m.status = 'queued' ORDER BY seq LIMIT 1
  ) AS head JOIN hookline.approvals a ON a.id = head.approval_id AND a.status = 'pending' AND a.expires_at > now()`;

const GROUP_NOTICE_GAP_MS = 60_000;
/** The tool's name is quoted only if it looks like one, since a hook may have replaced it with any text. */
const TOOL_NAME = /^[\w.-]{1,64}$/;

/** The approval that the first message of a session (its head) waits for, as seen from a message behind it. */
export interface ApprovalAhead {
  approvalId: string;
  /** The event that asked for the approval. */
  eventId: string;
  toolName?: string;
  headId: string;
  head: MessageProgress;
}

/** An approval can take a day, and holds up the later messages of its session. Their senders are told why. */
@Injectable()
export class ApprovalAheadStore {
  constructor(
    private readonly database: Database,
    private readonly events: EventsStore,
    private readonly vault: Vault,
  ) {}

  async find(tenantId: string, id: string): Promise<ApprovalAhead | undefined> {
    const [row] = await this.database.query<{ approvalId: string; eventId: string; headId: string; progress: Buffer }>(
      `SELECT a.id AS "approvalId", a.event_id AS "eventId", head.id AS "headId", head.progress
       FROM hookline.messages m, ${WAITING_HEAD} WHERE m.tenant_id = $1 AND m.id = $2`,
      [tenantId, id],
    );
    if (!row) return undefined;
    const { approvalId, eventId, headId } = row;
    const name = eventFromRow(await this.events.find(tenantId, eventId)).data.get('toolName')?.value;
    const toolName = typeof name === 'string' && TOOL_NAME.test(name) ? name : undefined;
    return { approvalId, eventId, toolName, headId, head: this.vault.decrypt(row.progress, headId) };
  }

  /**
   * Whether to tell the chat. If so, it is recorded as told. No hook has seen the queued message yet, so in a group it
   * may not be meant for the bot: a group is told once, and again only when the bot is addressed.
   */
  async claimNotice({ headId, head }: ApprovalAhead, message: MessageProgress): Promise<boolean> {
    const metadata = Json.trusted(message.metadata);
    const mentioned = metadata.get('mentioned')?.value === true;
    if (head.verdict === 'mute' && !mentioned) return false;
    if (!isGroupMessage(metadata)) return true;
    const addressed = mentioned || (Boolean(message.userKey) && message.userKey === head.userKey);
    const claimed = await this.database.query(
      `UPDATE hookline.messages SET told_at = now() WHERE id = $1
         AND (told_at IS NULL OR told_at < parked_at OR ($2 AND told_at < now() - $3 * interval '1 ms')) RETURNING 1`,
      [headId, addressed, GROUP_NOTICE_GAP_MS],
    );
    return claimed.length > 0;
  }
}

/** What to tell the sender of the queued message. */
export function approvalAheadText({ approvalId, toolName }: ApprovalAhead, { metadata }: MessageProgress): string {
  return queuedBehindApprovalText(approvalId, toolName, Json.trusted(metadata));
}
