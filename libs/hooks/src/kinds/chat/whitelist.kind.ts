import { idIn, isGroupMessage } from '#chat';
import { type HookEvent, Json } from '#contracts';
import { defineKind } from '../../kind.js';
import { admits, eventWarnings, IdList, idWarnings, isCommand, isIncomingChat, isOwnMessage } from './incoming.js';

export class WhitelistConfig {
  @IdList('The senders to answer, by `userId`, in private and in groups. Empty: everyone.')
  users?: string[];

  @IdList('The groups to answer in, by `groupId`. Empty: every group.')
  groups?: string[];
}

interface Admission {
  whitelistUser: boolean;
  whitelistGroup: boolean;
}

export const whitelistKind = defineKind<WhitelistConfig>({
  name: 'whitelist',
  description: 'Mutes chat messages from senders and groups that are not listed, and those not meant for the bot.',
  config: WhitelistConfig,
  modes: ['blocking'],
  defaultMode: 'blocking',
  local: true,
  check: ({ config, events }) => [
    ...eventWarnings('whitelist', events),
    ...idWarnings('config.users', config.users),
    ...idWarnings('config.groups', config.groups),
  ],
  // Not a policy: its verdict and reason vary.
  decide({ config, envelope: { event } }) {
    if (!isIncomingChat(event)) return { answer: Json.EMPTY_OBJECT };
    const admission: Admission = {
      whitelistUser: admits(config.users, idIn(event.metadata, 'userId')),
      whitelistGroup: isGroupMessage(event.metadata) && admits(config.groups, idIn(event.metadata, 'groupId')),
    };
    const reason = whyMuted(event, admission);
    if (!reason) return { answer: Json.of({ metadata: admission }) };
    return { answer: Json.of({ verdict: 'mute', reason, metadata: { ...admission, postProcessOnly: true } }) };
  },
});

/** A reason names no id, since reasons are stored where a rule may have redacted it. */
function whyMuted(event: HookEvent, { whitelistUser, whitelistGroup }: Admission): string | undefined {
  const { metadata } = event;
  const inGroup = isGroupMessage(metadata);
  if (isOwnMessage(metadata)) return "the message is the bot's own";
  if (inGroup && !whitelistGroup) {
    return idIn(metadata, 'groupId') ? 'the group is not on the whitelist' : 'the message has no metadata.groupId';
  }
  if (!whitelistUser) {
    return idIn(metadata, 'userId') ? 'the sender is not on the whitelist' : 'the message has no metadata.userId';
  }
  if (!inGroup || metadata.get('mentioned')?.value === true || isCommand(event)) return undefined;
  return 'the group message neither mentions the bot nor is a command';
}
