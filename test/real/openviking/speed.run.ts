// Prints how fast messages are synced and recalled through Hookline, beside a bare client that makes the same calls.

import { expect, onTestFinished, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { apiOf, connect, ended, said } from '../../support/openviking-account.js';
import { describeWith } from '../needs.js';
import { OPENVIKING, startRealOpenViking } from './server.js';

const ROUNDS = 5;
const RECALLS = 100;

const range = (length: number) => Array.from({ length }, (_, index) => index);
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]!;

/** The median milliseconds of each way. They take turns, so that a busy machine slows both alike. */
async function compare(rounds: number, ways: ((round: number) => Promise<unknown>)[]): Promise<number[]> {
  const times = ways.map((): number[] => []);
  for (const round of range(rounds)) {
    for (const [index, way] of ways.entries()) {
      const began = performance.now();
      await way(round);
      times[index]!.push(performance.now() - began);
    }
  }
  return times.map(median);
}

describeWith('the speed of OpenViking', { program: OPENVIKING }, ({ program }) => {
  const gateway = useGateway();

  test('is printed', async () => {
    const server = await startRealOpenViking(program, 'dev');
    onTestFinished(server.stop);
    const account = { url: server.url, access: {} };
    const [api, { tenant, sync, recall, sessionId }] = [apiOf(account), await connect(gateway, account)];
    const isBehind = async () =>
      (await tenant.request('GET', '/v1/deliveries?status=pending&limit=1')).body.items.length;

    for (const [sessions, messages] of [
      [1, 500],
      [50, 10],
    ] as const) {
      const texts = range(messages).map((index) => `message ${index}`);
      const keys = (round: number) => range(sessions).map((session) => `s${sessions}-${round}-${session}`);
      const times = await compare(ROUNDS, [
        async (round) => {
          await tenant.sendBatch(keys(round).flatMap((key) => texts.map((text) => said('42', text, key))));
          await expect.poll(isBehind, { timeout: 120_000, interval: 25 }).toBe(0);
        },
        (round) =>
          Promise.all(
            keys(round).map(async (key) => {
              await api.call('POST', '/sessions', { session_id: key, memory_policy: { self: { enabled: false } } });
              for (let at = 0; at < messages; at += 100) {
                const batch = texts.slice(at, at + 100).map((content) => ({ role: 'user', content, peer_id: '42' }));
                await api.call('POST', `/sessions/${key}/messages/batch`, { messages: batch });
              }
            }),
          ),
      ]);
      for (const id of keys(0).flatMap((key) => [key, sessionId(key)])) expect(await api.texts(id)).toEqual(texts);
      const [ours, bare] = times.map((ms) => Math.round((sessions * messages * 1000) / ms));
      console.log(`${sessions} × ${messages} messages: ${ours} a second through Hookline, ${bare} bare`);
    }

    const facts = (user: number) => [
      `My name is ${user}`,
      ...range(3).map((index) => `I like tea ${index} of ${user}`),
    ];
    await sync([...range(51).flatMap((user) => facts(user).map((text) => said(String(user), text))), ended()]);
    await api.extracted(sessionId());
    const folder = `${await api.home()}/peers/42/memories`;
    const [ours, bare] = await compare(RECALLS, [
      async () => expect(await recall('42', 'tea')).toHaveLength(4),
      () =>
        Promise.all([
          api.call('POST', '/search/find', { query: 'tea', target_uri: folder, level: 2, limit: 11 }),
          api.read(`${folder}/profile.md`),
        ]),
    ]);
    console.log(`a recall among 51 speakers: ${ours!.toFixed(1)} ms through Hookline, ${bare!.toFixed(1)} ms bare`);
  });
});
