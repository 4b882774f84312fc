import { Injectable } from '@nestjs/common';
import { type ChatMessage, type CommandRequest, foldName, idIn, levelOf, type ParsedCommand, reaches } from '#chat';
import { type Actor, firstIdAt, isId, oneLine, timeOfId } from '#contracts';
import { visible } from '#contracts/display';
import { type Rows, storableText } from '#platform';
import { approvalDto, ApprovalsStore } from '../../events/index.js';
import { ConfigCacheStore, RecordMask } from '../../tenancy/index.js';

const MAX_LISTED = 10;
const MAX_REASON_LENGTH = 2000;

/**
 * Whether the sender may use `/approve` and `/deny`. A key that relays messages acts for every sender, so its `approve`
 * scope is not enough: the sender must also be an admin.
 */
export function mayDecide({ origin, metadata, bot }: ChatMessage): boolean {
  const isTrusted = origin.type === 'channel' ? origin.verified : origin.mayApprove;
  return isTrusted && reaches(levelOf(metadata, bot), 'admin');
}

/**
 * The first argument of `/approve` or `/deny`, if it looks like an approval's id. Otherwise it is part of the reason.
 */
export function approvalIdArgument({ args: [first = ''] }: ParsedCommand): string | undefined {
  const id = foldName(first);
  return id.startsWith('apr_') || isId('apr', `apr_${id}`) ? id : undefined;
}

/** `/approve` and `/deny`, for a sender who may use them. */
@Injectable()
export class ChatApprovalsService {
  constructor(
    private readonly approvals: ApprovalsStore,
    private readonly configs: ConfigCacheStore,
  ) {}

  /** Returns the text of the reply. */
  async decide(tenantId: string, request: CommandRequest, command: ParsedCommand): Promise<string> {
    const { message } = request;
    const id = approvalIdArgument(command);
    const found = await (id === undefined ? this.findPending(tenantId, request) : this.findById(tenantId, id, message));
    const [approval, another] = found;
    if (!approval)
      return id === undefined ? 'Nothing here is waiting for approval.' : 'There is no such approval here.';
    if (another) return [`Say which, as in /${command.name} ${approval.id}`, ...found.map(describeApproval)].join('\n');
    const reason = storableText(command.args.slice(id === undefined ? 0 : 1).join(' '), MAX_REASON_LENGTH) || undefined;
    const status = command.name === 'approve' ? 'approved' : 'denied';
    const by = await this.decidingActor(tenantId, request);
    if (await this.approvals.settle(approval, { status, by, reason }))
      return `${status === 'approved' ? 'Approved' : 'Denied'} ${describeApproval(approval)}`;
    const ended = approvalDto(await this.approvals.find(tenantId, approval.id));
    return ended.decidedBy ? `${ended.id} was already ${ended.status}.` : `${ended.id} has expired.`;
  }

  /** The actor's name is stored, so the sender's id in it is redacted as it is in the event log. */
  private async decidingActor(tenantId: string, { message: { actor }, metadata }: CommandRequest): Promise<Actor> {
    const userId = idIn(metadata, 'userId');
    if (userId === undefined) return actor;
    const shownId = (await RecordMask.of(await this.configs.required(tenantId))?.whole(userId)) ?? userId;
    return { ...actor, name: `${storableText(shownId, 200)} via ${actor.name}` };
  }

  /** Only those older than the message: its sender cannot have seen a later one, however late it is processed. */
  private findPending(tenantId: string, { id, message }: CommandRequest): Promise<Rows.Approval[]> {
    const before = firstIdAt('apr', timeOfId(id).getTime() + 1);
    return this.approvals.openIn(tenantId, message.sessionKey, before, MAX_LISTED);
  }

  /**
   * A channel's admin is in charge of that bot, not of the tenant, and cannot reach the approvals of its other bots and
   * programs.
   */
  private async findById(tenantId: string, id: string, { origin, sessionKey }: ChatMessage): Promise<Rows.Approval[]> {
    const whole = id.startsWith('apr_') ? id : `apr_${id}`;
    const row = isId('apr', whole) && (await this.approvals.lookUp(tenantId, whole));
    if (!row) return [];
    return origin.type === 'key' || row.sessionKey === sessionKey || row.ownerId === origin.channelId ? [row] : [];
  }
}

/** A hook's reason may quote what waits, which must not be able to hide text or pose as another line of the list. */
function describeApproval({ id, question, eventType }: Rows.Approval): string {
  return `${id}: ${oneLine(visible(question ?? eventType))}`;
}
