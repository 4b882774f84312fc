import { once } from 'node:events';
import { Agent as HttpsAgent, get as httpsGet } from 'node:https';
import { createServer, type Socket } from 'node:net';
import { describe, expect, test, vi } from 'vitest';
import { certificateFor, listen, startEgress, startReceiver } from '../test/listeners.js';
import { startProxy } from '../test/proxy.js';
import { guardedTunnel } from './guarded-tunnel.js';
import { type Egress, EgressProxy, LOOPBACK_NETWORKS, parseTarget } from './index.js';

const request = (egress: Egress, url: string, timeoutMs = 4000) =>
  egress.request({ target: parseTarget(url), method: 'GET', timeoutMs, maxBytes: 100 });
const fetchWith = (egress: Egress, url: string) => egress.fetch(url);
const names = { 'receiver.test': '127.0.0.1', 'outside.test': '127.0.0.1' };
const tls = await certificateFor('receiver.test');

describe.each([
  ['request', request],
  ['fetch', fetchWith],
])('%s', (_name, get) => {
  test.each(['http', 'https'])('asks the proxy for the checked address, and speaks %s to the name', async (scheme) => {
    const { port, requests } = await startReceiver(undefined, scheme === 'https' ? { tls } : {});
    const { url, asked } = await startProxy({ authorization: `Basic ${btoa('me:p@ss')}` });
    const egress = startEgress({ proxy: new EgressProxy({ url: url.replace('//', '//me:p%40ss@') }), ca: tls.cert });
    expect((await get(egress, `${scheme}://receiver.test:${port}/path`)).status).toBe(200);
    expect(asked).toEqual([`127.0.0.1:${port}`]);
    expect(requests).toMatchObject([{ url: '/path', headers: { host: `receiver.test:${port}` } }]);
    expect(requests[0]!.headers).not.toHaveProperty('proxy-authorization');
  });

  test.each(['127.0.0.1', 'receiver.test', 'localhost'])('never asks for %s unless it is allowed', async (host) => {
    const { port } = await startReceiver();
    const { url, accepted } = await startProxy({ names });
    const resolves = host === 'receiver.test' ? '' : '*';
    const egress = startEgress({ proxy: new EgressProxy({ url, resolves }), allowNetworks: [] });
    await expect(get(egress, `http://${host}:${port}`)).rejects.toMatchObject({ kind: 'refused-address' });
    expect(accepted).toEqual([]);
  });

  test('reaches a host in NO_PROXY directly, and still guards it', async () => {
    const { port } = await startReceiver();
    const { url, accepted } = await startProxy();
    const proxy = new EgressProxy({ url, noProxy: 'other.test,receiver.test' });
    const address = `http://receiver.test:${port}`;
    expect((await get(startEgress({ proxy }), address)).status).toBe(200);
    await expect(get(startEgress({ proxy, allowNetworks: [] }), address)).rejects.toThrow('not a public address');
    expect(accepted).toEqual([]);
  });

  test('gives a proxy that lists names the name, but only where a certificate will prove it', async () => {
    const [secure, plain] = [await startReceiver(undefined, { tls }), await startReceiver()];
    const { url, asked } = await startProxy({ names, allowedNames: ['receiver.test'] });
    const egress = startEgress({ proxy: new EgressProxy({ url }), ca: tls.cert });
    expect((await get(egress, `https://receiver.test:${secure.port}`)).status).toBe(200);
    await expect(get(egress, `http://receiver.test:${plain.port}`)).rejects.toThrow(/403.*HOOKLINE_PROXY_RESOLVES/);
    expect(asked).toEqual([`127.0.0.1:${secure.port}`, `receiver.test:${secure.port}`, `127.0.0.1:${plain.port}`]);
  });

  test('leaves a name that it cannot look up to the proxy only if the operator has listed it', async () => {
    const { port } = await startReceiver();
    const { url, asked } = await startProxy({ names });
    const through = (resolves?: string) =>
      get(startEgress({ proxy: new EgressProxy({ url, resolves }) }), `http://outside.test:${port}`);
    await expect(through()).rejects.toThrow(/does not resolve.*HOOKLINE_PROXY_RESOLVES/);
    expect((await through('.test')).status).toBe(200);
    expect(asked).toEqual([`outside.test:${port}`]);
  });

  test("verifies the receiver's certificate through the tunnel", async () => {
    const other = await certificateFor('other.test');
    const { port, requests } = await startReceiver(undefined, { tls: other });
    const egress = startEgress({ proxy: new EgressProxy(await startProxy()), ca: other.cert });
    await expect(get(egress, `https://receiver.test:${port}`)).rejects.toThrow('is for another host name');
    expect(requests).toEqual([]);
  });

  test('says what is wrong with the proxy, never where it is, and does not go round it', async () => {
    const receiver = await startReceiver();
    const locked = await startProxy({ authorization: 'Basic right' });
    const rude = await listen(createServer((socket) => socket.end('SSH-2.0\r\n')));
    const hangsUp = await listen(createServer((socket) => socket.destroy()));
    const cases = [
      [locked, 'wants another user or password'],
      [rude, 'its answer is not HTTP'],
      [hangsUp, 'the egress proxy failed'],
    ] as const;
    for (const [{ url, port }, cause] of cases) {
      const proxy = new EgressProxy({ url: url.replace('//', '//me:hunter2@') });
      const error = await get(startEgress({ proxy }), receiver.url).catch((caught) => caught);
      expect(error).toMatchObject({ kind: 'connect', maybeSent: false, message: expect.stringContaining(cause) });
      expect(error.message).not.toMatch(new RegExp(`hunter2|:${port}\\b`));
    }
    expect(receiver.accepted).toEqual([]);
  });
});

test("speaks TLS to a proxy, under the proxy's own name", async () => {
  const own = await certificateFor('localhost');
  const { port } = await startReceiver(undefined, { tls });
  const url = `https://localhost:${(await startProxy({ tls: own })).port}`;
  const through = (ca?: string) =>
    request(startEgress({ proxy: new EgressProxy({ url, ca }), ca: tls.cert }), `https://receiver.test:${port}`);
  expect((await through(own.cert)).status).toBe(200);
  await expect(through()).rejects.toThrow('the egress proxy failed (its certificate is self-signed)');
});

test('one tunnel carries one request after another', async () => {
  const receiver = await startReceiver();
  const proxy = await startProxy();
  const egress = startEgress({ proxy: new EgressProxy(proxy) });
  for (let sent = 0; sent < 3; sent++) await request(egress, receiver.url);
  expect([receiver.requests.length, proxy.asked.length]).toEqual([3, 1]);
});

test('the deadline covers a proxy that does not answer, and closes its socket', async () => {
  const { url, open, accepted } = await listen(createServer((socket) => socket.resume()));
  const response = request(startEgress({ proxy: new EgressProxy({ url }) }), url, 300);
  await expect(response).rejects.toMatchObject({ kind: 'timeout', maybeSent: false });
  await expect.poll(() => [accepted.length, open.size]).toEqual([1, 0]);
});

test("a name's next address is tried when the proxy refuses the first", async () => {
  const { port } = await startReceiver();
  const { url, asked } = await startProxy({ allowedNames: ['127.0.0.1'] });
  const lookup = async () => ['127.0.0.2', '127.0.0.1'];
  const egress = startEgress({ proxy: new EgressProxy({ url }), allowNetworks: LOOPBACK_NETWORKS, lookup });
  expect((await request(egress, `http://receiver.test:${port}`)).status).toBe(200);
  expect(asked).toEqual([`127.0.0.2:${port}`, `127.0.0.1:${port}`]);
});

test("a name's next address is tried when the first is silent, and the first tunnel is closed", async () => {
  const { port } = await startReceiver();
  const { url, asked, open } = await startProxy({ silent: '127.0.0.2' });
  const lookup = async () => ['127.0.0.2', '127.0.0.1'];
  const egress = startEgress({ proxy: new EgressProxy({ url }), allowNetworks: LOOPBACK_NETWORKS, lookup });
  expect((await request(egress, `http://receiver.test:${port}`, 8000)).status).toBe(200);
  expect(asked).toEqual([`127.0.0.2:${port}`, `127.0.0.1:${port}`]);
  await expect.poll(() => open.size).toBe(1);
});

test('the 407 with which Smokescreen forbids a host is not taken for a wrong password', async () => {
  const { port } = await startReceiver(undefined, { tls });
  const forbids = '407 Request rejected by proxy\r\nX-Smokescreen-Error: denied';
  const proxy = new EgressProxy(await startProxy({ names, allowedNames: ['receiver.test'], forbids }));
  const egress = startEgress({ proxy, ca: tls.cert });
  await expect(proxy.check(AbortSignal.timeout(4000))).resolves.toBeUndefined();
  await expect(request(egress, `https://127.0.0.1:${port}`)).rejects.toThrow('407, as it does not allow it');
  expect((await request(egress, `https://receiver.test:${port}`)).status).toBe(200);
});

test('a proxy on another machine is never asked for loopback, which would be its own', async () => {
  const proxy = new EgressProxy({ url: 'http://proxy.test:3128' });
  const tunnel = vi.spyOn(proxy, 'tunnel').mockResolvedValue({} as Socket);
  expect(['127.0.0.1', '::1', 'localhost', 'a.test'].filter((host) => proxy.isUsedFor(host, 80))).toEqual(['a.test']);
  const destination = { hostname: 'a.test', host: 'a.test', port: 80, isSecure: false };
  const opening = guardedTunnel(proxy, destination, async () => ['127.0.0.1'], new AbortController().signal);
  await expect(opening).rejects.toMatchObject({ kind: 'refused-address' });
  expect(tunnel).not.toHaveBeenCalled();
});

test('an adopted agent goes through the proxy with its own certificates', async () => {
  const { port } = await startReceiver(undefined, { tls });
  const { url, asked } = await startProxy({ names });
  const address = `https://receiver.test:${port}`;
  const agent = new EgressProxy({ url }).adopt(new HttpsAgent({ ca: tls.cert }), address);
  const [response] = await once(httpsGet(address, { agent }), 'response');
  expect([response.resume().statusCode, asked]).toEqual([200, [`receiver.test:${port}`]]);
});

test('a check passes on a proxy that forbids the tunnel, and fails on one that refuses the password', async () => {
  const { url } = await startProxy({ authorization: `Basic ${btoa('me:right')}`, allowedNames: [] });
  const check = (password: string) =>
    new EgressProxy({ url: url.replace('//', `//me:${password}@`) }).check(AbortSignal.timeout(4000));
  await expect(check('right')).resolves.toBeUndefined();
  await expect(check('wrong')).rejects.toThrow('wants another user or password');
});
