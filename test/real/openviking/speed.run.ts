// Prints how fast messages are synced and recalled through Hookline, beside a bare client that makes the same calls.

import { existsSync, readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { apiOf, connect, ended, said } from '../../support/openviking-account.js';
import { query } from '../../support/postgres.js';
import { describeWith } from '../needs.js';
import { OPENVIKING, startRealOpenViking } from './server.js';

const ROUNDS = 3;
const RECALLS = 50;

const range = (length: number) => Array.from({ length }, (_, index) => index);
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]!;

/** The milliseconds of CPU that a process has used. NaN except on Linux. */
function cpuOf(pid: number): number {
  const file = `/proc/${pid}/stat`;
  const fields = existsSync(file) ? readFileSync(file, 'utf8').split(') ')[1]!.split(' ') : [];
  return (Number(fields[11]) + Number(fields[12])) * 10;
}

/**
 * For each way, the median time of a round and the mean CPU time of each process. The ways take turns, so that a busy
 * machine slows both alike.
 */
async function compare(rounds: number, pids: number[], ways: ((round: number) => Promise<unknown>)[]) {
  const results = ways.map(() => ({ times: [] as number[], cpu: pids.map(() => 0) }));
  for (const round of range(rounds)) {
    for (const [index, result] of results.entries()) {
      const [before, began] = [pids.map(cpuOf), performance.now()];
      await ways[index]!(round);
      result.times.push(performance.now() - began);
      result.cpu = pids.map((pid, at) => result.cpu[at]! + (cpuOf(pid) - before[at]!) / rounds);
    }
  }
  return results.map(({ times, cpu }) => ({ ms: median(times), cpu }));
}

function print(title: string, count: number, results: Awaited<ReturnType<typeof compare>>) {
  const each = (ms: number) => `${(ms / count).toFixed(2)} ms`;
  const lines = results.map(
    ({ ms, cpu: [ours, theirs] }, index) =>
      `  ${index === 0 ? 'through Hookline' : 'bare'}: ${Math.round((count * 1000) / ms)} a second, ${each(ms)} each; CPU: Hookline ${each(ours!)}, OpenViking ${each(theirs!)}`,
  );
  console.log([title, ...lines].join('\n'));
}

describeWith('the speed of OpenViking', { program: OPENVIKING }, ({ program }) => {
  const gateway = useGateway();

  test('is printed', async () => {
    const server = await startRealOpenViking(program, 'dev');
    onTestFinished(() => server.stop());
    const pids = [gateway.processes[0]!.pid, server.pid];
    const account = { url: server.url, access: {} };
    const [api, { tenant, sync, recall, sessionId }] = [apiOf(account), await connect(gateway, account)];
    // Asking the API would add to Hookline's CPU time.
    const pending = () => query(gateway.databaseUrl, 'SELECT 1 FROM hookline.pending_deliveries LIMIT 1');
    // The first calls load code in both programs.
    await sync(range(100).map((index) => said('42', `message ${index}`, 'warm-up')));

    for (const [sessions, messages] of [
      [1, 500],
      [10, 10],
    ] as const) {
      const texts = range(messages).map((index) => `message ${index}`);
      const keys = (round: number) => range(sessions).map((session) => `s${sessions}-${round}-${session}`);
      const times = await compare(ROUNDS, pids, [
        async (round) => {
          await tenant.sendBatch(keys(round).flatMap((key) => texts.map((text) => said('42', text, key))));
          await expect.poll(pending, { timeout: 120_000, interval: 100 }).toEqual([]);
        },
        (round) =>
          Promise.all(
            keys(round).map(async (key) => {
              await api.call('POST', '/sessions', { session_id: key, memory_policy: { self: { enabled: false } } });
              for (let at = 0; at < messages; at += 100) {
                const batch = texts.slice(at, at + 100).map((content) => ({
                  role: 'user',
                  content,
                  peer_id: '42',
                  source_message_ids: [crypto.randomUUID()],
                }));
                await api.call('POST', `/sessions/${key}/messages/batch`, { messages: batch });
              }
            }),
          ),
      ]);
      for (const id of keys(0).flatMap((key) => [key, sessionId(key)])) expect(await api.texts(id)).toEqual(texts);
      print(`${sessions} × ${messages} messages`, sessions * messages, times);
    }

    const facts = (user: number) => [
      `My name is ${user}`,
      ...range(3).map((index) => `I like tea ${index} of ${user}`),
    ];
    await sync([...range(51).flatMap((user) => facts(user).map((text) => said(String(user), text))), ended()]);
    await api.extracted(sessionId());
    const folder = `${await api.home()}/peers/42/memories`;
    const times = await compare(RECALLS, pids, [
      async () => expect(await recall('42', 'tea')).toHaveLength(4),
      () =>
        Promise.all([
          api.call('POST', '/search/find', { query: 'tea', target_uri: folder, level: 2, limit: 11 }),
          api.read(`${folder}/profile.md`),
        ]),
    ]);
    print('a recall among 51 speakers', 1, times);
  });
});
