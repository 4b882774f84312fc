import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startReceiver } from '../../../../test/support/receiver.js';
import { httpFetch } from './http-fetch.js';

function useFakeTimeouts() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
}

test('a request names its client', async () => {
  const server = await startReceiver();
  await (await httpFetch(server.url, {})).text();
  expect(server.requests[0]!.headers['user-agent']).toBe('Hookline');
});

test('a connection that is not made within 10 s fails', async () => {
  const silent = createServer();
  await once(silent.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void silent.close());
  useFakeTimeouts();
  const failure = httpFetch(`https://127.0.0.1:${(silent.address() as AddressInfo).port}`, {}).catch((error) => error);
  const [socket] = await once(silent, 'connection');
  onTestFinished(() => socket.destroy());
  vi.advanceTimersByTime(10_000);
  expect(await failure).toMatchObject({ code: 'ETIMEDOUT' });
});

test('an answer may take longer than that, on a new connection or a kept one', async () => {
  const server = await startReceiver(() => (vi.advanceTimersByTime(60_000), { body: 'late' }));
  useFakeTimeouts();
  for (let calls = 0; calls < 2; calls++) expect(await (await httpFetch(server.url, {})).text()).toBe('late');
});

test('a stream can be cancelled while its data still arrives', async () => {
  let closed!: Promise<unknown>;
  const server = await startReceiver((_event, _request, response) => {
    closed = once(response, 'close');
    for (let chunks = 0; chunks < 1000; chunks++) response.write('x'.repeat(1000));
    return 'raw';
  });
  for (const reads of [0, 1, 20]) {
    const reader = (await httpFetch(server.url, {})).body!.getReader();
    for (let count = 0; count < reads; count++) await reader.read();
    await reader.cancel();
    await closed;
  }
});
