import { expect, test } from 'vitest';
import type { ChatMessage } from '#chat';
import { Json } from '#contracts';
import { mayDecide } from './built-in-commands.service.js';

test.each([
  [true, 1, ['1'], true],
  [false, 1, ['1'], false],
  [true, 7, ['1'], false],
  [true, 7, [], false],
])(
  "on a channel (verified: %s), a group's owner %i with the admins %j may decide: %s",
  (verified, userId, admins, may) => {
    const message: ChatMessage = {
      sessionKey: 'chat',
      content: Json.of('/approve'),
      metadata: Json.of({ userId, groupId: 9, senderRole: 'owner' }),
      agent: null,
      actor: { type: 'channel', id: 'chn_1', name: 'qq' },
      origin: {
        type: 'channel',
        channelId: 'chn_1',
        verified,
        address: { type: 'group', chatId: '9', messageId: '1' },
      },
      bot: { owners: [], admins },
    };
    expect(mayDecide(message)).toBe(may);
  },
);
