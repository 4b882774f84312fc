import type { KindFixture } from './fixture.js';

export const cardFixture: KindFixture = {
  kind: 'card',
  modes: ['blocking'],
  notApplicable: {
    timeout: 'every drawing ends; card.test.ts has one that is overdue',
    retry: 'what it cannot draw goes as text, which is no failure',
    secrets: 'its config has no credentials',
    egress: 'it makes no requests',
  },
  badConfigs: [
    [{ theme: 'blue' }, 'config.theme', 'dark'],
    [{ width: 10 }, 'config.width', '360'],
  ],
  event: { type: 'message.send', data: { content: '# 你好' } },
  setUp: () => ({ config: { threshold: 0 } }),
};
