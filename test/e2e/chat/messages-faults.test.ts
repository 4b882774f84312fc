import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { chatOf, STAGES } from '../../support/messages.js';
import { startReceiver } from '../../support/receiver.js';
import { hasRedis } from '../../support/redis.js';
import { tenantAt } from '../../support/tenant.js';

const SLOW = { timeout: 120_000 };
const POINTS = [
  'receive user',
  'generate user',
  'send assistant',
  'sent assistant',
  'generate assistant',
  'complete user',
];

describe.each(hasRedis ? (['postgres', 'redis'] as const) : (['postgres'] as const))('with queues in %s', (queues) => {
  const gateway = useGateway({ queues, services: ['api'] });

  test("a session's messages pass one at a time, in the order in which they were accepted", SLOW, async () => {
    const chat = chatOf(await gateway.addTenant());
    const { url } = await startReceiver(async ({ metadata }) => {
      await sleep(metadata.delayMs);
      return { body: metadata.answered ? { reply: { text: 'ok' } } : {} };
    });
    await chat.tenant.addHook({ url, events: ['message.receive'], mode: 'blocking' });
    const posts = fc.array(fc.record({ session: fc.nat(2), delayMs: fc.nat(20), answered: fc.boolean() }), {
      minLength: 6,
      maxLength: 12,
    });
    let round = 0;
    const property = fc.asyncProperty(posts, async (messages) => {
      round++;
      const expected = new Map<string, string[]>();
      const ids: string[] = [];
      for (const [number, { session, ...metadata }] of messages.entries()) {
        const sessionKey = `${round}-${session}`;
        ids.push((await chat.say('hi', { sessionKey, metadata: { ...metadata, number } }, 0)).id);
        const types = metadata.answered ? STAGES : [...STAGES.slice(0, 2), 'message.complete'];
        expected.set(sessionKey, [...(expected.get(sessionKey) ?? []), ...types.map((type) => `${number} ${type}`)]);
      }
      await Promise.all(ids.map(chat.ended));
      for (const [sessionKey, wanted] of expected)
        expect((await chat.events(sessionKey)).map(({ type, metadata }) => `${metadata.number} ${type}`)).toEqual(
          wanted,
        );
    });
    await fc.assert(property, { seed: 6, numRuns: 4 });
  });

  test('kill -9 at any stage loses no message, and repeats no event', SLOW, async () => {
    const doomed = await gateway.start('api', { HOOKLINE_LEASE_MS: '3000' });
    const chat = chatOf(await gateway.addTenant());
    const reached = new Set<string>();
    const { url } = await startReceiver(({ type, data, sessionKey }) => {
      const isHeld = `message.${POINTS[Number(sessionKey)]}` === `${type} ${data.role}` && !reached.has(sessionKey);
      if (isHeld) reached.add(sessionKey);
      return isHeld ? 'raw' : 200;
    });
    await chat.tenant.addHook({ url, mode: 'blocking', timeoutMs: 60_000 });
    await chat.rule('message.receive', { reply: { text: 'pong' } });
    const early = chatOf(tenantAt(doomed.url, chat.tenant));
    const sessions = POINTS.map((_, index) => String(index));
    const post = (content: string) => Promise.all(sessions.map((sessionKey) => early.say(content, { sessionKey }, 0)));
    const messages = [...(await post('first')), ...(await post('second'))];
    await expect.poll(() => reached.size, { timeout: 30_000 }).toBe(POINTS.length);
    await doomed.kill();

    for (const { id } of messages)
      expect(await chat.ended(id)).toMatchObject({ status: 'completed', reply: { text: 'pong' } });
    for (const sessionKey of sessions) {
      const events = await chat.events(sessionKey);
      expect(events.map(({ type }) => type)).toEqual([...STAGES, ...STAGES]);
      expect([events[0].data.content, events[STAGES.length].data.content]).toEqual(['first', 'second']);
    }
  });
});
