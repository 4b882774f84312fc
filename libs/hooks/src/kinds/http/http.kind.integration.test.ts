import { gzipSync } from 'node:zlib';
import { DEFAULT_LIMITS, Envelope } from '#contracts';
import { Webhook } from 'standardwebhooks';
import { describe, expect, test } from 'vitest';
import {
  certificateFor,
  closeOnReuse,
  flood,
  type Respond,
  startEgress,
  startReceiver,
  trickle,
} from '../../../../egress/test/listeners.js';
import type { DeliveryCall } from '../../kind.js';
import { HookFailure } from '../../outcome.js';
import { decodeSecret, newSecret } from '../../signing.js';
import type { HttpConfig } from './http.config.js';
import { httpKind } from './http.kind.js';

type Options = Partial<DeliveryCall<HttpConfig>>;

const secret = newSecret();
const DATA = '{"b":9007199254740993,"2":1.10,"a":"\\u0000\\ud83d"}';
const EVENT = `{"id":"evt_1","type":"a.b","sessionKey":"张三","metadata":{},"data":${DATA}}`;

function callTo(config: HttpConfig, options: Options = {}): DeliveryCall<HttpConfig> {
  const envelope = new Envelope('evt_1', Buffer.from(EVENT));
  return {
    hookId: 'hk_1',
    config,
    envelope,
    batch: [envelope],
    signingKeys: [decodeSecret(secret)!],
    timeoutMs: 4000,
    services: { egress: startEgress(), limits: DEFAULT_LIMITS },
    uncertain: false,
    signal: new AbortController().signal,
    beforeSend: () => {},
    ...options,
  };
}

const deliver = (config: HttpConfig, options?: Options) => httpKind.deliver!(callTo(config, options));
const deliverTo = async (respond: Respond, options?: Options) =>
  deliver({ url: (await startReceiver(respond)).url }, options);
const decideBy = async (respond: Respond, options?: Options) =>
  httpKind.decide!(callTo({ url: (await startReceiver(respond)).url }, options));
const answer =
  (status: number, body: string | Buffer = '', headers = {}): Respond =>
  (response) =>
    response.writeHead(status, headers).end(body);

describe('the receiver gets', () => {
  test.each([
    ['event', EVENT],
    ['data', DATA],
  ] as const)('the exact bytes of the %s, signed', async (body, expected) => {
    const { url, requests } = await startReceiver();
    await deliver({ url, body });
    const { headers, method, body: bytes } = requests[0]!;
    expect([method, bytes.toString()]).toEqual(['POST', expected]);
    expect(headers).toMatchObject({
      'webhook-id': 'evt_1',
      'content-type': 'application/json',
      'user-agent': 'Hookline',
    });
    expect(new Webhook(secret).verify(bytes, headers as Record<string, string>)).toEqual(JSON.parse(expected));
  });

  test('the query as written, Basic auth, custom headers and the trace context', async () => {
    const { port, requests } = await startReceiver();
    await deliver(
      { url: `http://u:p%40ss@receiver.test:${port}/?to=a%2Fb`, headers: { 'Content-Type': 'text/plain', 'X-A': 'é' } },
      { traceHeaders: { traceparent: '00-1-2-01' } },
    );
    expect(requests[0]?.url).toBe('/?to=a%2Fb');
    expect(requests[0]?.headers).toMatchObject({
      authorization: `Basic ${btoa('u:p@ss')}`,
      'content-type': 'text/plain',
      'x-a': 'é',
      traceparent: '00-1-2-01',
    });
  });

  test('nothing once the right to the delivery is lost', async () => {
    const { url, requests } = await startReceiver();
    const beforeSend = () => {
      throw new Error('lease lost');
    };
    await expect(deliver({ url }, { beforeSend })).rejects.toThrow('lease lost');
    expect(await deliver({ url }, { signal: AbortSignal.abort() })).toMatchObject({
      result: 'retry',
      uncertain: false,
    });
    expect(requests).toEqual([]);
  });
});

describe('an attempt', () => {
  test.each([
    [200, 'delivered'],
    [204, 'delivered'],
    [304, 'retry'],
    [404, 'retry'],
    [410, 'gone'],
    [500, 'retry'],
  ])('answered with %d ends as %s', async (statusCode, result) => {
    expect(await deliverTo(answer(statusCode))).toMatchObject({ result, statusCode });
  });

  test('honours Retry-After', async () => {
    expect(await deliverTo(answer(429, 'slow down', { 'retry-after': '7' }))).toEqual({
      result: 'retry',
      error: 'the receiver answered 429 Too Many Requests',
      afterMs: 7000,
      statusCode: 429,
      response: Buffer.from('slow down'),
    });
  });

  test('names a redirect and does not follow it', async () => {
    const next = await startReceiver();
    const outcome = await deliverTo(answer(302, '', { location: `http://u:p@127.0.0.1:${next.port}/new` }));
    const error = expect.stringContaining(`Location http://[hidden]@127.0.0.1:${next.port}/new`);
    expect(outcome).toMatchObject({ result: 'retry', statusCode: 302, error });
    expect(next.accepted).toEqual([]);
  });

  test('is delivered by a 200 whose body is 200 MB, or never ends', async () => {
    expect(await deliverTo(flood().respond)).toMatchObject({ result: 'delivered', response: Buffer.alloc(8192, 'x') });
    // Sent again if a stall lets the deadline pass before the status has come.
    await expect
      .poll(() => deliverTo(trickle, { timeoutMs: 500 }))
      .toMatchObject({ result: 'delivered', statusCode: 200 });
  });

  test('keeps an answer with gzip, NUL and invalid UTF-8', async () => {
    const bytes = Buffer.from([0x61, 0, 0xff, 0xc3]);
    expect((await deliverTo(answer(500, gzipSync(bytes), { 'content-encoding': 'gzip' }))).response).toEqual(bytes);
  });

  test('goes through at once when its idle connection was closed', async () => {
    const { url, accepted } = await startReceiver(closeOnReuse());
    const call = callTo({ url });
    await httpKind.deliver!(call);
    expect((await httpKind.deliver!(call)).result).toBe('delivered');
    expect(accepted).toHaveLength(2);
  });

  test('with no answer is uncertain', async () => {
    // Sent again if a stall lets the deadline pass before the request has gone out.
    await expect
      .poll(() => deliverTo(() => {}, { timeoutMs: 500 }))
      .toEqual({ result: 'retry', uncertain: true, error: expect.stringContaining('after 500 ms') });
  });

  test('that could not be sent says why, and is certain', async () => {
    const { port } = await startReceiver(undefined, { tls: await certificateFor('receiver.test') });
    const failure = (cause: string) => ({ result: 'retry', uncertain: false, error: expect.stringContaining(cause) });
    expect(await deliver({ url: 'http://unknown.test' })).toEqual(failure('does not resolve'));
    expect(await deliver({ url: `https://receiver.test:${port}` })).toEqual(failure('certificate is self-signed'));
  });

  test('keeps no secret that the receiver echoes', async () => {
    const { port } = await startReceiver((response, { headers }) => {
      const { authorization = '', 'x-key': key } = headers;
      const echo = { authorization, user: atob(authorization.slice(6)), key, token: String(key).slice(7) };
      response.writeHead(307, { location: `/login?key=${echo.token}` }).end(JSON.stringify(echo));
    });
    const outcome = await deliver({ url: `http://u:p%40ss@127.0.0.1:${port}`, headers: { 'X-Key': 'Bearer sk-123' } });
    expect(String(outcome.response)).toBe(
      '{"authorization":"[hidden]","user":"u:[hidden]","key":"[hidden]","token":"[hidden]"}',
    );
    expect(outcome).toMatchObject({ error: expect.stringContaining('/login?key=[hidden]') });
  });
});

describe('a blocking call', () => {
  test.each(['', ' \r\n', '\ufeff'])('reads %j as no objection', async (body) => {
    expect((await decideBy(answer(200, body))).answer.text).toBe('{}');
  });

  test.each(['', '\ufeff'])('passes on the exact answer, after %j', async (mark) => {
    expect((await decideBy(answer(200, `${mark}{"data":${DATA}}`))).answer.text).toBe(`{"data":${DATA}}`);
  });

  test('reads a long answer whole, and masks and shortens only what is kept of it', async () => {
    const text = JSON.stringify({ reason: 'sk-12345678', context: 'x'.repeat(100_000) });
    const { url } = await startReceiver(answer(200, text));
    const decision = await httpKind.decide!(callTo({ url, headers: { 'x-key': 'sk-12345678' } }));
    expect(decision.answer.text).toBe(text);
    expect(String(decision.response)).toMatch(/^\{"reason":"\[hidden\]","context":"x{8000,8192}$/);
  });

  test.each<[string, Respond, number | undefined]>([
    ['410 Gone', answer(410), 410],
    ['500 Internal Server Error', answer(500, '{}'), 500],
    ['could not be read', answer(200, 'private words'), 200],
    ['could not be read', answer(200, Buffer.from([0x22, 0xff, 0x22])), 200],
    ['larger than 1048576 bytes', answer(200, ' '.repeat(1024 * 1024 + 1)), 200],
    ['closed the connection', (response) => response.writeHead(200).write(' ', () => response.destroy()), 200],
    ['timed out', trickle, 200],
    ['timed out', () => {}, undefined],
  ])('fails with "%s" (%#)', async (cause, respond, statusCode) => {
    const timeoutMs = cause === 'timed out' ? 500 : 4000;
    const failure: HookFailure = await decideBy(respond, { timeoutMs }).catch((error) => error);
    expect(failure).toBeInstanceOf(HookFailure);
    expect(failure.message).toContain(cause);
    expect(failure.message).not.toContain('private');
    expect(failure.diagnostics.statusCode).toBe(statusCode);
  });
});
