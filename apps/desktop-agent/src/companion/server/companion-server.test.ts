import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { SyntheticInputTracker } from '../synthetic-input.js';
import type { CompanionView } from '../view.js';
import { CompanionServer } from './companion-server.js';

const CONSENTS = ['/v1/runs', '/v1/runs/run_1/plan', '/v1/approvals/apr_1/decision', 'connect', 'point'];
const WITHDRAWALS = ['/v1/runs/run_1/cancel', 'pause', 'disconnect', 'quit'];

test('a click that may be a run’s gives no consent, but can withdraw it', async () => {
  let done: string[] = [];
  const gateway = createServer(({ url = '' }, response) => (done.push(url), response.end('{}')));
  await once(gateway.listen(0, '127.0.0.1'), 'listening');
  const input = new SyntheticInputTracker();
  let now = 0;
  const server = new CompanionServer({
    files: new Map(),
    gateway: { url: `http://127.0.0.1:${(gateway.address() as AddressInfo).port}`, apiKey: 'key' },
    view: () => ({}) as CompanionView,
    act: async ({ action }) => void done.push(action),
    mayBeSyntheticInput: () => input.isRecent(now),
  });
  await server.listen();
  onTestFinished(() => (server.close(), gateway.close().closeAllConnections()));
  const { origin, hash } = new URL(server.createPageUrl());
  const post = (path: string, body: string, token = '') =>
    fetch(`${origin}${path}`, { method: 'POST', headers: { origin, authorization: `Bearer ${token}` }, body });
  const token = (await (await post('/local/token', hash.slice(1))).json()) as string;
  async function passing(): Promise<string[]> {
    done = [];
    for (const action of [...CONSENTS, ...WITHDRAWALS]) {
      const path = action.startsWith('/') ? action : '/local/actions';
      await (await post(path, JSON.stringify({ action, source: 'desktop' }), token)).text();
    }
    return done;
  }

  input.began({ tool: 'desktop_screenshot' });
  expect(await passing()).toEqual([...CONSENTS, ...WITHDRAWALS]);
  input.began({ tool: 'desktop_click' });
  expect(await passing()).toEqual(WITHDRAWALS);
  input.ended({ tool: 'desktop_click' }, {}, now);
  now += 1000;
  expect(await passing()).toEqual(WITHDRAWALS);
  now += 1000;
  expect(await passing()).toEqual([...CONSENTS, ...WITHDRAWALS]);
});
