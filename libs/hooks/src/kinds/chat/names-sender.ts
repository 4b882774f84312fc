import { idIn, isGroupMessage } from '#chat';
import type { Json } from '#contracts';
import { admits, admitsGroup } from './incoming.js';
import type { WhitelistConfig } from './whitelist.kind.js';

/** Whether a whitelist admits a message's sender by name. An empty list admits everyone, and names nobody. */
export function namesSender({ users = [], groups }: WhitelistConfig, metadata: Json): boolean {
  if (users.length === 0 || !admits(users, idIn(metadata, 'userId'))) return false;
  return !isGroupMessage(metadata) || admitsGroup(groups, metadata);
}
