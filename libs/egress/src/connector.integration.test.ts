import { createServer } from 'node:net';
import { describe, expect, test } from 'vitest';
import { certificateFor, listen, startEgress, startReceiver } from '../test/listeners.js';
import { connectFailure } from './egress-error.js';
import { type Egress, parseNetworks, parseTarget } from './index.js';

const request = (egress: Egress, url: string, timeoutMs = 4000) =>
  egress.request({ target: parseTarget(url), method: 'GET', timeoutMs, maxBytes: 100 });
const fetchWith = (egress: Egress, url: string) => egress.fetch(url);

describe.each([
  ['request', request],
  ['fetch', fetchWith],
])('%s', (_name, get) => {
  test.each(['127.0.0.1', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]', 'receiver.test', 'localhost'])(
    'never connects to %s unless it is allowed',
    async (host) => {
      const { port, accepted } = await startReceiver();
      await expect(get(startEgress({ allowNetworks: [] }), `http://${host}:${port}`)).rejects.toMatchObject({
        kind: 'refused-address',
        message: expect.stringContaining('HOOKLINE_ALLOW_NETWORKS'),
        maybeSent: false,
      });
      expect(accepted).toEqual([]);
    },
  );

  // Other systems have no second loopback address.
  test.runIf(process.platform === 'linux')('uses only the allowed addresses of a name', async () => {
    const allowed = await startReceiver();
    const refused = await startReceiver(undefined, { host: '127.0.0.2', port: allowed.port });
    const egress = startEgress({
      allowNetworks: parseNetworks('127.0.0.1'),
      lookup: () => Promise.resolve(['127.0.0.2', '127.0.0.1']),
    });
    expect((await get(egress, `http://receiver.test:${allowed.port}`)).status).toBe(200);
    expect([allowed.accepted.length, refused.accepted.length]).toEqual([1, 0]);
  });

  test('says that a name does not resolve, and nothing else of the URL', async () => {
    await expect(get(startEgress(), 'http://u:p@unknown.test/token?key=1')).rejects.toMatchObject({
      kind: 'dns',
      message: 'the host name unknown.test does not resolve; check its spelling',
      maybeSent: false,
    });
  });

  test('reaches a receiver whose certificate is trusted', async () => {
    const tls = await certificateFor('receiver.test');
    const { port } = await startReceiver(undefined, { tls });
    expect((await get(startEgress({ ca: tls.cert }), `https://receiver.test:${port}`)).status).toBe(200);
  });

  test.each([
    { cause: 'is self-signed', name: 'receiver.test', trusted: false, validity: {} },
    { cause: 'is for another host name', name: 'other.test', trusted: true, validity: {} },
    {
      cause: 'has expired',
      name: 'receiver.test',
      trusted: true,
      validity: { notBeforeDate: new Date('2020-01-01'), notAfterDate: new Date('2021-01-01') },
    },
  ])('says that a certificate $cause', async ({ cause, name, trusted, validity }) => {
    const tls = await certificateFor(name, validity);
    const { port, requests } = await startReceiver(undefined, { tls });
    const egress = startEgress({ ca: trusted ? tls.cert : undefined });
    await expect(get(egress, `https://receiver.test:${port}`)).rejects.toMatchObject({
      kind: 'tls',
      message: `no secure connection to receiver.test:${port}: its certificate ${cause}`,
      maybeSent: false,
    });
    expect(requests).toEqual([]);
  });

  test('says that a port does not speak TLS', async () => {
    const { port } = await startReceiver();
    await expect(get(startEgress(), `https://127.0.0.1:${port}`)).rejects.toThrow('should the URL start with http://');
  });
});

test('a refused connection is explained without the address behind the name', () => {
  const error = Object.assign(new Error('connect ECONNREFUSED 10.0.0.7:80'), { code: 'ECONNREFUSED' });
  expect(connectFailure('a.test', error)).toMatchObject({
    kind: 'connect',
    message: 'could not connect to a.test: the connection was refused; check that the server is listening on that port',
  });
});

test('the deadline covers the name lookup', async () => {
  const egress = startEgress({ lookup: () => new Promise(() => {}) });
  await expect(request(egress, 'http://slow.test', 20)).rejects.toMatchObject({ kind: 'timeout', maybeSent: false });
});

test('the deadline covers the TLS handshake, and closes its socket', async () => {
  const { port, open, accepted } = await listen(createServer((socket) => socket.resume()));
  const response = request(startEgress(), `https://receiver.test:${port}`, 300);
  await expect(response).rejects.toMatchObject({ kind: 'timeout', maybeSent: false });
  await expect.poll(() => [accepted.length, open.size]).toEqual([1, 0]);
});
