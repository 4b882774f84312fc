import { expect, test } from 'vitest';
import { startReceiver } from '../../../../../test/support/receiver.js';
import { askHookline } from './request.js';

const REQUEST = { program: 'codex', key: 'hl_any', body: '{}' };

test('gives up on a server that has frozen', async () => {
  const { url } = await startReceiver(() => 'raw');
  await expect(askHookline({ ...REQUEST, url }, 20)).rejects.toThrow('it has stopped answering');
});

test('goes on waiting for a server that answers other requests', async () => {
  const checks = () => server.requests.filter(({ path }) => path === '/healthz').length;
  const server = await startReceiver(async (_, { path }) => {
    if (path === '/healthz') return 404;
    await expect.poll(checks, { timeout: 10_000 }).toBeGreaterThan(1);
    return { headers: { 'hookline-adapter': 'codex' }, body: { decision: 'block' } };
  });
  expect(await askHookline({ ...REQUEST, url: server.url }, 400)).toBe('{"decision":"block"}');
});
