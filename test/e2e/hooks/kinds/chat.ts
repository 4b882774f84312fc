import type { KindFixture } from './fixture.js';

const SHARED = {
  modes: ['blocking'],
  notApplicable: {
    timeout: 'it waits for nothing',
    retry: 'it has nothing that can be down',
    secrets: 'its config has no credentials',
    egress: 'it makes no requests',
  },
  event: {
    type: 'message.receive',
    data: { role: 'user', content: 'hello' },
    metadata: { userId: 'u1', groupId: 7, senderLevel: 'admin' },
  },
} satisfies Partial<KindFixture>;

export const whitelistFixture: KindFixture = {
  ...SHARED,
  kind: 'whitelist',
  badConfigs: [
    [{ users: 'u1' }, 'config.users', 'list'],
    [{ groups: [1.5] }, 'config.groups[0]', 'whole number'],
  ],
  setUp: () => ({ config: { users: ['u1'], groups: [7] } }),
};

export const reactionFixture: KindFixture = {
  ...SHARED,
  kind: 'reaction',
  badConfigs: [
    [{ reactions: [] }, 'config.reactions', 'at least 1'],
    [{ reactions: [{ keywords: ['\u3000'], emoji: '👍' }] }, 'config.reactions[0].keywords[0]', 'blank'],
  ],
  setUp: () => ({ config: { groups: [7], reactions: [{ keywords: ['hello'], emoji: '👍' }] } }),
};

export const echoFixture: KindFixture = {
  ...SHARED,
  kind: 'echo',
  badConfigs: [[{ command: '//' }, 'config.command', 'name of a command']],
  setUp: () => ({ config: { command: '/say' } }),
};
