import type { Json } from '#contracts';
import type { BotSettings } from '../message.js';
import { idIn, isGroupMessage, type Level } from '../metadata.js';

const GROUP_ROLES = new Map<string, Level>([
  ['admin', 'group_admin'],
  ['administrator', 'group_admin'],
  ['group_admin', 'group_admin'],
  ['owner', 'group_owner'],
  ['creator', 'group_owner'],
  ['group_owner', 'group_owner'],
]);

/** Anyone can own a group and invite the bot, so a role there never makes an `admin` or `owner` of the bot. */
export function levelOf(metadata: Json, { owners, admins }: BotSettings): Level {
  const userId = idIn(metadata, 'userId');
  if (userId !== undefined && owners.includes(userId)) return 'owner';
  if (userId !== undefined && admins.includes(userId)) return 'admin';
  const role = metadata.get('senderRole')?.value;
  if (typeof role !== 'string' || !isGroupMessage(metadata)) return 'user';
  return GROUP_ROLES.get(role.trim().toLowerCase()) ?? 'user';
}
