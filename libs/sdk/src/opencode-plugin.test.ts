import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { HooklinePlugin } from './opencode-plugin.js';

test('an output that a hook set to null does not reach the model', async () => {
  const server = createServer((_, response) => response.end('{"toolOutput":null}'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close().closeAllConnections();
  });
  vi.stubEnv('HOOKLINE_URL', `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  vi.stubEnv('HOOKLINE_API_KEY', 'hl_unused');
  const plugin = await HooklinePlugin({ directory: '/app' });
  const results = [{ output: 'secret' }, { content: [{ type: 'text', text: 'secret' }] }];
  for (const result of results) {
    await plugin['tool.execute.after']({ sessionID: 'a', callID: 'b', tool: 'read', args: {} }, result);
  }
  expect(results).toEqual([{ output: 'null' }, { content: [{ type: 'text', text: 'null' }] }]);
});
