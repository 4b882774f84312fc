import { expect, test } from 'vitest';
import { parseCommand } from '#chat';
import { DEFAULT_LIMITS, Json } from '#contracts';
import { type KindServices, newSecret } from '#hooks';
import { flood, type Respond, startEgress, startReceiver } from '../../../../../egress/test/listeners.js';
import { httpCommand, type HttpCommandConfig } from './http.command.js';

async function commandAt(respond: Respond, config: Partial<HttpCommandConfig> = {}) {
  const receiver = await startReceiver(respond);
  const invocation = {
    id: 'msg_1',
    name: 'deploy',
    command: parseCommand('/deploy')!,
    config: { url: receiver.url, secret: newSecret(), ...config },
    level: 'user' as const,
    sessionKey: 'chat',
    metadata: Json.EMPTY_OBJECT,
    services: { egress: startEgress(), limits: DEFAULT_LIMITS } as KindServices,
  };
  return { receiver, run: async (resumed = false) => httpCommand.run({ ...invocation, resumed }) };
}

test('after a crash, a call with side effects is not sent again', async () => {
  const { receiver, run } = await commandAt((response) => response.end('done'));
  await expect(run(true)).rejects.toMatchObject({ chatMessage: expect.stringContaining('may or may not') });
  expect(receiver.requests).toEqual([]);
});

test('an idempotent one is, under the same id', async () => {
  const { receiver, run } = await commandAt((response) => response.end('done'), { idempotent: true });
  await run();
  expect(await run(true)).toMatchObject({ reply: { text: 'done' } });
  expect(receiver.requests.map(({ headers }) => headers['webhook-id'])).toEqual(['msg_1', 'msg_1']);
});

test.each<[string, Respond, number, string]>([
  ['silence', () => {}, 300, 'may or may not'],
  ['an endless answer', flood().respond, 30_000, 'ran, but'],
])('the sender is told what %s means', async (_, respond, timeoutMs, chatMessage) => {
  const { run } = await commandAt(respond, { timeoutMs });
  await expect(run()).rejects.toMatchObject({ chatMessage: expect.stringContaining(chatMessage) });
});
