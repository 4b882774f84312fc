import { getEventListeners } from 'node:events';
import { createServer } from 'node:net';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, test, vi } from 'vitest';
import { certificateFor, closeOnReuse, flood, listen, startEgress, startReceiver, trickle } from '../test/listeners.js';
import { type Egress, type EgressRequest, parseTarget } from './index.js';

const post = (egress: Egress, url: string, options: Partial<EgressRequest> = {}) =>
  egress.request({ target: parseTarget(url), method: 'POST', body: 'hi', timeoutMs: 4000, maxBytes: 1000, ...options });

test('sends the query as written and the credentials as Basic auth', async () => {
  const { port, requests } = await startReceiver((response) => response.writeHead(201, { 'X-Id': '7' }).end('made'));
  const response = await post(startEgress(), `http://u:p%40ss@localhost:${port}/in?path=a%2Fb`);
  expect(response).toMatchObject({
    status: 201,
    headers: { 'x-id': '7' },
    body: Buffer.from('made'),
    truncated: false,
  });
  expect(requests[0]?.url).toBe('/in?path=a%2Fb');
  expect(requests[0]?.headers.authorization).toBe(`Basic ${btoa('u:p@ss')}`);
  expect(requests[0]?.body.toString()).toBe('hi');
});

describe('limits', () => {
  test('a 200 MB answer is cut off and its connection dropped', async () => {
    const answer = flood();
    const { url, open } = await startReceiver(answer.respond);
    expect(await post(startEgress(), url)).toMatchObject({ body: Buffer.alloc(1000, 'x'), truncated: true });
    await expect.poll(() => open.size).toBe(0);
    expect(answer.sent).toBeLessThan(50e6);
  });

  test.each([
    ['large', Buffer.alloc(500_000, 'x'), {}],
    ['compressed', gzipSync(Buffer.alloc(500_000, 'x')), { 'content-encoding': 'gzip' }],
  ])('a %s answer is read only once it is admitted', async (_, body, headers) => {
    const { url } = await startReceiver((response) => response.writeHead(200, headers).end(body));
    const steps: string[] = [];
    const admitLargeBody = async (bytes: number) => {
      await post(egress, (await startReceiver()).url, { admitLargeBody });
      steps.push(`admitted ${bytes}`);
    };
    const egress = startEgress();
    steps.push(`read ${(await post(egress, url, { maxBytes: 1e6, admitLargeBody })).body.length}`);
    expect(steps).toEqual(['admitted 1000000', 'read 500000']);
  });

  test('an answer of exactly the limit is whole', async () => {
    const { url } = await startReceiver((response) => response.end('x'.repeat(1000)));
    expect((await post(startEgress(), url)).truncated).toBe(false);
  });

  test('a trickle ends at the deadline, with what had come', async () => {
    const { url, open } = await startReceiver(trickle);
    const egress = startEgress();
    // On a stalled machine the deadline can come before the answer begins, and that is another case.
    const error = await vi.waitUntil(async () => {
      const failure = await post(egress, url, { timeoutMs: 500 }).catch((thrown) => thrown);
      return failure.body?.length > 0 && failure;
    }, 20_000);
    expect(error).toMatchObject({ kind: 'timeout', status: 200, maybeSent: true });
    expect(error.body.toString()).toMatch(/^\.+$/);
    await expect.poll(() => open.size).toBe(0);
  });
});

describe.each([
  ['gzip', gzipSync],
  ['deflate', deflateSync],
  ['Deflate', deflateRawSync],
  ['br', brotliCompressSync],
])('an answer in %s', (encoding, compress) => {
  const read = async (bytes: Buffer) => {
    const { url } = await startReceiver((response) => response.setHeader('content-encoding', encoding).end(bytes));
    return post(startEgress(), url);
  };

  test('is decoded', async () => {
    expect(await read(compress('hello'))).toMatchObject({ body: Buffer.from('hello'), truncated: false });
  });

  test.each([50_000, 3_000_000])('that unpacks to %d bytes is held to the limit', async (size) => {
    expect(await read(compress(Buffer.alloc(size)))).toMatchObject({ body: Buffer.alloc(1000), truncated: true });
  });

  test('that is broken is kept as it came', async () => {
    const broken = compress('hello, hello').subarray(0, -2);
    expect((await read(broken)).body).toEqual(broken);
  });
});

describe('odd servers', () => {
  const answering = (text: string) => listen(createServer((socket) => socket.once('data', () => socket.end(text))));

  test.each([
    ['not HTTP', 'SSH-2.0-banner\r\n', 'protocol'],
    ['huge headers', `HTTP/1.1 200 OK\r\nx: ${'x'.repeat(100_000)}\r\n\r\n`, 'protocol'],
    ['an upgrade', 'HTTP/1.1 101 Switching\r\nconnection: upgrade\r\nupgrade: x\r\n\r\n', 'protocol'],
    ['nothing', '', 'reset'],
    ['half a body', 'HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\nhalf', 'reset'],
  ])('an answer of %s fails', async (_name, text, kind) => {
    const { url } = await answering(text);
    await expect(post(startEgress(), url)).rejects.toMatchObject({ kind, maybeSent: true });
  });

  test.each([
    'HTTP/1.0 200 OK\r\n\r\nok',
    'HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: 2\r\n\r\nok',
  ])('%j is read, time after time', async (text) => {
    const { url } = await answering(text);
    const egress = startEgress();
    for (let i = 0; i < 3; i++) expect(await post(egress, url)).toMatchObject({ status: 200, body: Buffer.from('ok') });
  });
});

describe('connections', () => {
  test('one is reused, and closed when idle', async () => {
    const { url, accepted, open } = await startReceiver((response) =>
      response.writeHead(204, { connection: 'keep-alive', 'keep-alive': 'timeout=3' }).end(),
    );
    const egress = startEgress();
    for (let i = 0; i < 3; i++) await post(egress, url);
    expect(accepted).toHaveLength(1);
    await expect.poll(() => open.size, { timeout: 3000 }).toBe(0);
    expect((await post(egress, url)).status).toBe(204);
  });

  test.each(['http', 'https'])(
    'over %s, a stale one is replaced by a new one, not the next stale one',
    async (scheme) => {
      const tls = scheme === 'https' ? await certificateFor('receiver.test') : undefined;
      const { port, accepted } = await startReceiver(closeOnReuse(), { tls });
      const url = `${scheme}://receiver.test:${port}`;
      const egress = startEgress({ ca: tls?.cert });
      await Promise.all([post(egress, url), post(egress, url)]);
      const beforeSend = vi.fn();
      expect((await post(egress, url, { resendOnStaleConnection: true, beforeSend })).status).toBe(200);
      expect(accepted).toHaveLength(3);
      expect(beforeSend).toHaveBeenCalledTimes(2);
    },
  );

  test('nothing is sent twice unless the caller asks', async () => {
    const { url, requests } = await startReceiver(closeOnReuse());
    const egress = startEgress();
    await post(egress, url);
    await expect(post(egress, url)).rejects.toMatchObject({ kind: 'reset', maybeSent: true });
    expect(requests).toHaveLength(2);
  });

  test('a reset that comes before the write costs nothing', async () => {
    const { url, requests, accepted } = await startReceiver();
    const egress = startEgress();
    await post(egress, url);
    await new Promise(setImmediate);
    accepted[0]?.resetAndDestroy();
    expect((await post(egress, url)).status).toBe(200);
    expect(requests).toHaveLength(2);
  });

  test('nothing is sent again after a new connection closes, or after the first byte of an answer', async () => {
    const { url, requests } = await startReceiver((response, { url: path, socket }) =>
      path === '/' ? response.end() : socket.end(path === '/begun' ? 'HT' : ''),
    );
    const egress = startEgress();
    const options = { resendOnStaleConnection: true };
    await expect(post(egress, `${url}/new`, options)).rejects.toMatchObject({ kind: 'reset' });
    await post(egress, url);
    await expect(post(egress, `${url}/begun`, options)).rejects.toMatchObject({ kind: 'reset' });
    expect(requests.map((request) => request.url)).toEqual(['/new', '/', '/begun']);
  });
});

describe('stopping', () => {
  test('beforeSend can stop a request, on a reused connection and on a new one', async () => {
    const { url, requests, open, accepted } = await startReceiver();
    const egress = startEgress();
    const lost = new Error('lease lost');
    const beforeSend = () => {
      throw lost;
    };
    await post(egress, url);
    await expect(post(egress, url, { beforeSend })).rejects.toBe(lost);
    await expect(post(egress, url, { beforeSend })).rejects.toBe(lost);
    await expect.poll(() => [accepted.length, open.size]).toEqual([2, 0]);
    expect(requests).toHaveLength(1);
  });

  test('hanging requests block no other, and one listener on their signal aborts them all', async () => {
    const { url, requests } = await startReceiver((response, request) => request.url === '/' && response.end());
    const egress = startEgress();
    const controller = new AbortController();
    const { signal } = controller;
    const hanging = Array.from({ length: 100 }, () => post(egress, `${url}/hang`, { signal }).catch((error) => error));
    await expect.poll(() => requests.length, { timeout: 3000 }).toBe(100);
    expect((await post(egress, url)).status).toBe(200);
    expect(getEventListeners(signal, 'abort')).toHaveLength(1);
    controller.abort();
    for (const error of await Promise.all(hanging)) expect(error).toMatchObject({ kind: 'aborted', maybeSent: true });
    await expect(post(egress, url, { signal })).rejects.toMatchObject({ kind: 'aborted', maybeSent: false });
  });

  test('close ends running requests and idle connections', async () => {
    const { url, requests, open } = await startReceiver((response, request) => request.url === '/' && response.end());
    const egress = startEgress();
    const hanging = post(egress, `${url}/hang`).catch((error) => error);
    await post(egress, url);
    await expect.poll(() => requests.length).toBe(2);
    await egress.close();
    expect(await hanging).toMatchObject({ kind: 'aborted' });
    await expect.poll(() => open.size).toBe(0);
    await expect(post(egress, url)).rejects.toMatchObject({ kind: 'aborted' });
  });

  test('a header with a line break is never sent', async () => {
    const { url, accepted } = await startReceiver();
    const response = post(startEgress(), url, { headers: { a: 'b\r\nc: d' } });
    await expect(response).rejects.toMatchObject({ kind: 'protocol', maybeSent: false });
    expect(accepted).toEqual([]);
  });
});
