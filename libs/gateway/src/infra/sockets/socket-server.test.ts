import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { Problem } from '#contracts';
import { createLog, Metrics, ShutdownController } from '#platform';
import { writeThenRead } from '../../../../../test/support/sockets.js';
import { dial, refusalOf } from '../../../../../test/support/web-sockets.js';
import type { Opener, OpenSocket, SocketLimits, SocketRoute } from './socket-route.js';
import { SocketServer, UpgradeMessage } from './socket-server.js';

const LIMITS: SocketLimits = {
  maxMessageBytes: 1024,
  rate: { perSecond: 1000, burst: 1000, past: 'slow' },
  heartbeatMs: 60_000,
  maxSockets: 10,
  maxUnsentBytes: 1024 * 1024,
};
const metrics = new Metrics();
const echo: Opener = (socket) => (text) => void socket.send(text);
const numbers = (length: number) => Array.from({ length }, (_, index) => String(index));

async function serve(limits: Partial<SocketLimits> = {}, accept: SocketRoute['accept'] = async () => echo) {
  const stopping = new ShutdownController();
  const sockets = new SocketServer(stopping, metrics, createLog('silent'));
  const server = createServer({ IncomingMessage: UpgradeMessage }, (request, response) => request.pipe(response));
  sockets.route({ path: '/things/:id', limits: { ...LIMITS, ...limits }, accept });
  sockets.install(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(async () => {
    stopping.abort();
    await once(server.close(), 'close');
  });
  const root = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { root, url: `${root}/things/1`, stopping };
}

test('a route sees the path, the query and the headers before the upgrade', async () => {
  const { root } = await serve({}, async ({ params, query, headers }) => (socket) => {
    socket.send([params.id, query.get('token'), headers['x-self-id']].join());
    return () => {};
  });
  const { messages } = await dial(`${root}//things/%E5%BC%A0/?token=a%2Bb`, { headers: { 'x-self-id': '7' } });
  await expect.poll(() => messages).toEqual(['张,a+b,7']);
});

test('refusals are problems, and a fault gives nothing away', async () => {
  const { root } = await serve({}, ({ params }) =>
    Promise.reject(params.id === 'locked' ? new Problem('unauthorized', 'send a token') : new Error('a secret')),
  );
  expect(await refusalOf(`${root}/things/locked`)).toMatchObject({
    status: 401,
    headers: { 'content-type': 'application/problem+json', 'www-authenticate': 'Bearer' },
    body: { code: 'unauthorized', detail: 'send a token' },
  });
  const fault = await refusalOf(`${root}/things/broken`);
  expect(fault.status).toBe(500);
  expect(JSON.stringify(fault)).not.toContain('secret');
  expect((await refusalOf(`${root}/other`)).status).toBe(404);
  expect((await refusalOf(`${root}/things/%zz`)).status).toBe(400);
  expect((await refusalOf(`${root}/things/%00`)).status).toBe(400);
});

test('half a handshake is a 400 that names what is missing', async () => {
  const { root } = await serve();
  const answer = await writeThenRead(root, [
    'GET /things/1 HTTP/1.1',
    'host: a',
    'connection: upgrade',
    'upgrade: WebSocket',
  ]);
  expect(answer).toMatchObject({ status: 400, body: { detail: expect.stringContaining('Sec-WebSocket-Key') } });
});

test('a request that offers h2c is served as any other, with its body', async () => {
  const { root } = await serve();
  const head = ['POST /things/1 HTTP/1.0', 'connection: Upgrade, HTTP2-Settings', 'upgrade: h2c', 'content-length: 7'];
  expect(await writeThenRead(root, head, '{"a":1}')).toMatchObject({ status: 200, body: { a: 1 } });
});

test('past the cap on sockets there is a 503, until one closes', async () => {
  const { url } = await serve({ maxSockets: 1 });
  const { socket } = await dial(url);
  expect(await refusalOf(url)).toMatchObject({ status: 503, headers: { 'retry-after': '1' } });
  socket.close();
  await expect.poll(async () => (await dial(url)).messages).toEqual([]);
});

test.each([
  ['too large', Buffer.alloc(1025, 'a'), 1009],
  ['not text', Buffer.from([0xff]), 1003],
])('a message that is %s closes the socket', async (_, message, code) => {
  const { socket, closed } = await dial((await serve()).url);
  socket.send(message);
  expect((await closed).code).toBe(code);
});

test('a flood is slowed down, and nothing is lost or reordered', async () => {
  const { socket, messages } = await dial((await serve({ rate: { perSecond: 200, burst: 10, past: 'slow' } })).url);
  const began = performance.now();
  for (const text of numbers(50)) socket.send(text);
  await expect.poll(() => messages).toEqual(numbers(50));
  expect(performance.now() - began).toBeGreaterThanOrEqual(195);
});

test.each(['send', 'ping'] as const)('or the flood closes the socket (%s)', async (method) => {
  const { socket, closed } = await dial((await serve({ rate: { perSecond: 1, burst: 5, past: 'close' } })).url);
  for (const text of numbers(50)) socket[method](text);
  expect(await closed).toEqual({ code: 1008, reason: 'more than 1 messages a second' });
});

test('messages wait for the opener and for each other, also when the peer has closed', async () => {
  const seen: string[] = [];
  const turn = () => new Promise((resolve) => setImmediate(resolve));
  const { url } = await serve({}, async () => async () => {
    await turn();
    return async (text) => {
      seen.push(text);
      await turn();
      seen.push(text);
    };
  });
  const { socket } = await dial(url);
  for (const text of numbers(20)) socket.send(text);
  socket.close();
  await expect.poll(() => seen).toEqual(numbers(20).flatMap((text) => [text, text]));
});

test("a receiver's refusal is the reason for the close, cut between characters", async () => {
  const refuse = () => Promise.reject(new Problem('invalid_request', `a${'张'.repeat(100)}`));
  const { socket, closed } = await dial((await serve({}, async () => () => refuse)).url);
  socket.send('?');
  expect(await closed).toEqual({ code: 1008, reason: `a${'张'.repeat(40)}` });
});

test('a peer that answers no ping is cut off, and one that does is kept', async () => {
  const { url } = await serve({ heartbeatMs: 100 });
  const alive = await dial(url);
  const dead = await dial(url, { autoPong: false });
  let pings = 0;
  dead.socket.on('ping', () => pings++);
  expect((await dead.closed).code).toBe(1006);
  expect(pings).toBe(2);
  await once(alive.socket, 'ping');
});

test('a peer that does not read is closed', async () => {
  const opened: OpenSocket[] = [];
  const { url } = await serve({}, async () => (socket) => {
    opened.push(socket);
    return () => {};
  });
  const { socket, closed } = await dial(url);
  const megabyte = 'x'.repeat(1024 * 1024);
  expect(numbers(64).map(() => opened[0]!.send(megabyte))).toContain(false);
  expect(opened[0]!.closed.aborted).toBe(true);
  socket.terminate();
  await closed;
});

test('a stop refuses a handshake that is still being authenticated', async () => {
  const { url, stopping } = await serve({}, () => {
    stopping.abort();
    return new Promise(() => {});
  });
  expect((await refusalOf(url)).status).toBe(503);
});

test('large messages from more sockets than there is room for all arrive, in order with small ones', async () => {
  const size = 6 * 1024 * 1024;
  const { url } = await serve(
    { maxMessageBytes: size },
    async () => (socket) => (text) => void socket.send(String(text.length)),
  );
  const peers = await Promise.all(numbers(8).map(() => dial(url)));
  const large = 'x'.repeat(size);
  for (const { socket } of peers) for (const text of [large, 'small']) socket.send(text);
  await expect.poll(() => peers.map(({ messages }) => messages)).toEqual(peers.map(() => [String(size), '5']));
});
