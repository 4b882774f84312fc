import { getEventListeners } from 'node:events';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { flood, startEgress, startReceiver, trickle } from '../test/listeners.js';

test("takes and gives Node's own Request, FormData and Response", async () => {
  const { url, requests } = await startReceiver((response) => response.end('{"ok":true}'));
  const { fetch } = startEgress();
  const body = new FormData();
  body.set('field', 'value');
  const response = await fetch(new Request(`${url}/in`, { method: 'POST', body, headers: { 'x-key': 'k' } }));
  expect(response).toBeInstanceOf(Response);
  expect([response.url, await response.json()]).toEqual([`${url}/in`, { ok: true }]);
  expect(requests[0]?.headers).toMatchObject({ 'x-key': 'k', 'content-type': expect.stringContaining('multipart') });
  expect(requests[0]?.body.toString()).toContain('name="field"');
});

test('sends credentials as Basic auth, and leaves no listener on the signal', async () => {
  const { port, requests } = await startReceiver((response) => response.writeHead(204).end());
  const { signal } = new AbortController();
  expect((await startEgress().fetch(`http://u:p@127.0.0.1:${port}`, { signal })).status).toBe(204);
  expect(requests[0]?.headers.authorization).toBe(`Basic ${btoa('u:p')}`);
  expect(getEventListeners(signal, 'abort')).toEqual([]);
});

test('follows no redirect, even when asked to', async () => {
  const { url, requests } = await startReceiver((response) => response.writeHead(302, { location: '/next' }).end());
  const response = await startEgress().fetch(url, { redirect: 'follow' });
  expect([response.status, response.headers.get('location'), requests.length]).toEqual([302, '/next', 1]);
});

test('streams, until the caller aborts', async () => {
  const { url, open, accepted } = await startReceiver(trickle);
  const controller = new AbortController();
  const reader = (await startEgress().fetch(url, { signal: controller.signal })).body!.getReader();
  expect(Buffer.from((await reader.read()).value).toString()).toMatch(/^\.+$/);
  controller.abort();
  await expect.poll(() => reader.read().catch((error) => error.name)).toBe('AbortError');
  await expect.poll(() => open.has(accepted[0]!)).toBe(false);
});

test('cuts off an answer that is too large, also after decompression', async () => {
  const { fetch } = startEgress({ fetchLimits: { maxBytes: 10_000 } });
  const plain = await startReceiver(flood().respond);
  const packed = await startReceiver((response) =>
    response.setHeader('content-encoding', 'gzip').end(gzipSync(Buffer.alloc(1e6))),
  );
  for (const { url } of [plain, packed]) {
    await expect((await fetch(url)).text()).rejects.toThrow('larger than 10000 bytes');
  }
  await expect.poll(() => plain.open.has(plain.accepted[0]!)).toBe(false);
});

test('cuts off an answer that never ends', async () => {
  const { url } = await startReceiver(trickle);
  const { fetch } = startEgress({ fetchLimits: { timeoutMs: 200 } });
  await expect(fetch(url).then((response) => response.text())).rejects.toMatchObject({ kind: 'timeout' });
});
