import { expect, test } from 'vitest';
import { IncomingMessages } from './incoming-messages.js';

test('a tenant with no room reads only its largest message, and holds back no other tenant', () => {
  const incoming = new IncomingMessages(100);
  const [small, large, other] = [{}, {}, {}];
  incoming.add('busy', small, 20);
  incoming.add('busy', large, 40);
  incoming.add('quiet', other, 1);
  expect([incoming.mayRead('busy', small), incoming.mayRead('busy', large)]).toEqual([false, true]);
  expect(incoming.mayRead('quiet', {})).toBe(true);
  incoming.release('busy', large);
  expect(incoming.mayRead('busy', {})).toBe(true);
});
