import { Injectable } from '@nestjs/common';
import { type ChatMessage, type CommandRequest, foldName, idIn, levelOf, type ParsedCommand, reaches } from '#chat';
import { type Actor, firstIdAt, isId, oneLine, timeOfId } from '#contracts';
import { visible } from '#contracts/display';
import { type Rows, storableText } from '#platform';
import { approvalDto, ApprovalsStore } from '../../events/index.js';
import { ConfigCacheStore, RecordMask } from '../../tenancy/index.js';

const MAX_LISTED = 10;
const MAX_REASON_LENGTH = 2000;

/** A key that relays messages speaks for every sender, so its scope alone makes none of them an approver. */
export function mayDecide({ origin, metadata, bot }: ChatMessage): boolean {
  const isTrusted = origin.type === 'channel' ? origin.verified : origin.mayApprove;
  return isTrusted && reaches(levelOf(metadata, bot), 'admin');
}

/** The id that `/approve` or `/deny` names, right or wrong. Anything else starts the reason. */
export function approvalNamedBy({ args: [first = ''] }: ParsedCommand): string | undefined {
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

  /** Gives the reply. */
  async decide(tenantId: string, request: CommandRequest, command: ParsedCommand): Promise<string> {
    const { message } = request;
    const id = approvalNamedBy(command);
    const found = await (id === undefined ? this.waiting(tenantId, request) : this.named(tenantId, id, message));
    const [approval, another] = found;
    if (!approval)
      return id === undefined ? 'Nothing here is waiting for approval.' : 'There is no such approval here.';
    if (another) return [`Say which, as in /${command.name} ${approval.id}`, ...found.map(lineOf)].join('\n');
    const reason = storableText(command.args.slice(id === undefined ? 0 : 1).join(' '), MAX_REASON_LENGTH) || undefined;
    const status = command.name === 'approve' ? 'approved' : 'denied';
    const by = await this.deciderOf(tenantId, request);
    if (await this.approvals.settle(approval, { status, by, reason }))
      return `${status === 'approved' ? 'Approved' : 'Denied'} ${lineOf(approval)}`;
    const ended = approvalDto(await this.approvals.find(tenantId, approval.id));
    return ended.decidedBy ? `${ended.id} was already ${ended.status}.` : `${ended.id} has expired.`;
  }

  /** The name is stored, so it has the sender's id as the record shows it. */
  private async deciderOf(tenantId: string, { message: { actor }, metadata }: CommandRequest): Promise<Actor> {
    const userId = idIn(metadata, 'userId');
    if (userId === undefined) return actor;
    const shownId = (await RecordMask.of(await this.configs.required(tenantId))?.whole(userId)) ?? userId;
    return { ...actor, name: `${storableText(shownId, 200)} via ${actor.name}` };
  }

  /** Only those older than the message: its sender cannot have seen a later one, however late it is processed. */
  private waiting(tenantId: string, { id, message }: CommandRequest): Promise<Rows.Approval[]> {
    const before = firstIdAt('apr', timeOfId(id).getTime() + 1);
    return this.approvals.openIn(tenantId, message.sessionKey, before, MAX_LISTED);
  }

  /** A channel's admin runs that bot, and not the tenant: what its other bots and programs ask is out of reach. */
  private async named(tenantId: string, id: string, { origin, sessionKey }: ChatMessage): Promise<Rows.Approval[]> {
    const whole = id.startsWith('apr_') ? id : `apr_${id}`;
    const row = isId('apr', whole) && (await this.approvals.lookUp(tenantId, whole));
    if (!row) return [];
    return origin.type === 'key' || row.sessionKey === sessionKey || row.ownerId === origin.channelId ? [row] : [];
  }
}

/** A hook's reason may quote what waits, which must not be able to hide text or pose as another line of the list. */
function lineOf({ id, question, eventType }: Rows.Approval): string {
  return `${id}: ${oneLine(visible(question ?? eventType))}`;
}
