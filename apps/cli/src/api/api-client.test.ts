import { expect, test } from 'vitest';
import { startReceiver } from '../../../../test/support/receiver.js';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { ApiClient } from './api-client.js';
import { announceServer } from './local-server.js';

test("a missing key sends the user to the server's folder only from elsewhere", () => {
  const dataDir = scratchFolder('data');
  const env = { HOOKLINE_DATA_DIR: dataDir };
  expect(() => new ApiClient({}, env)).toThrow('or run this in the folder where Hookline is running');

  announceServer(dataDir, 'http://127.0.0.1:4665');
  expect(() => new ApiClient({}, env)).toThrow(`set it to a tenant's API key, since ${dataDir} has no api-key`);
  expect(() => new ApiClient({ tenant: 'acme' }, env)).toThrow(
    `set it to the admin key, since ${dataDir} has no admin-key`,
  );
});

test.each([
  [{ status: 302, headers: { location: '/login' } }, 3, 'redirects to /login, not as Hookline does'],
  [{ status: 200, body: '<html>' }, 3, 'answered 200, not as Hookline does'],
  [{ status: 400, body: { code: 'tenant_required', detail: 'name one' } }, 2, 'add --tenant <id>'],
  [{ status: 401, body: { code: 'unauthorized', detail: 'revoked' } }, 2, 'HOOKLINE_API_KEY was refused: revoked'],
  [{ status: 404, body: { code: 'not_found', detail: 'no such hook' } }, 1, 'no such hook'],
  [{ status: 429, body: { code: 'rate_limited', detail: 'slow down' } }, 3, 'slow down'],
])('the response %j is not retried, and exits with %i', async (response, exitCode, message) => {
  const server = await startReceiver(() => response);
  const api = new ApiClient({}, { HOOKLINE_URL: server.url, HOOKLINE_API_KEY: 'key' });
  await expect(api.get('/v1/me')).rejects.toMatchObject({ exitCode, message: expect.stringContaining(message) });
  expect(server.requests).toHaveLength(1);
});

test('a server that is silent or gone exits with 3, and the cause is named', async () => {
  const server = await startReceiver(() => 'raw');
  const api = new ApiClient({}, { HOOKLINE_URL: server.url, HOOKLINE_API_KEY: 'key' });
  await expect(api.get('/v1/me', { timeoutMs: 20 })).rejects.toMatchObject({ exitCode: 3, reason: 'timed out' });
  server.close();
  await expect.poll(() => api.get('/v1/me').catch((error) => error.reason)).toBe('ECONNREFUSED');
});

test('a page may hold more JSON values than one event may', async () => {
  const server = await startReceiver(() => ({ body: { items: Array(150_000).fill(0) } }));
  const api = new ApiClient({}, { HOOKLINE_URL: server.url, HOOKLINE_API_KEY: 'key' });
  expect((await api.get('/v1/events')).items).toHaveLength(150_000);
});
