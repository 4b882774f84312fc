import { describe, expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { query } from '../../support/postgres.js';
import { startReceiver } from '../../support/receiver.js';
import { chunked, writeThenRead } from '../../support/sockets.js';
import { tablesHolding } from '../../support/tables.js';
import { rawRequest, type Tenant } from '../../support/tenant.js';

const gateway = useGateway();
const MIB = 1024 * 1024;

const post = (tenant: Tenant, body: unknown, headers?: Record<string, string>) =>
  tenant.request('POST', '/v1/events', body, headers);
const postBatch = (tenant: Tenant, events: unknown[]) => tenant.request('POST', '/v1/events/batch', { events });
const listed = async (tenant: Tenant, query = ''): Promise<any[]> =>
  (await tenant.request('GET', `/v1/events?${query}`)).body.items;
const idsOf = (things: { id: string }[]) => things.map(({ id }) => id);

async function pages(tenant: Tenant, path: string) {
  const found: any[][] = [];
  for (let cursor: string | null = ''; cursor !== null;) {
    const { body } = await tenant.request('GET', path + (cursor && `&cursor=${cursor}`));
    found.push(body.items);
    cursor = body.nextCursor;
  }
  return found;
}

function eventOfSize(bytes: number) {
  const empty = '{"type":"a.b","data":""}';
  return `${empty.slice(0, -2)}${'x'.repeat(bytes - empty.length)}"}`;
}

function head(tenant: Tenant, ...more: string[]) {
  return [
    'POST /v1/events HTTP/1.1',
    'host: test',
    `authorization: Bearer ${tenant.apiKey}`,
    'connection: close',
    ...more,
  ];
}

describe('posting', () => {
  test('an event is answered, and stored with its actor and its time in UTC', async () => {
    const tenant = await gateway.addTenant();
    const event = { type: 'message.generate', sessionKey: 's', data: { role: 'user' }, metadata: { userId: '42' } };
    const { status, body } = await post(tenant, { ...event, timestamp: '2025-01-31T09:30:00' });
    expect(status).toBe(200);
    expect(body).toEqual({
      id: expect.stringMatching(/^evt_/),
      verdict: 'allow',
      reason: null,
      reply: null,
      context: [],
      metadata: event.metadata,
      hooks: [],
    });
    expect((await tenant.request('GET', `/v1/events/${body.id}`)).body).toMatchObject({
      ...event,
      timestamp: '2025-01-31T09:30:00.000Z',
      actor: { type: 'key', name: 'first key' },
    });
  });

  test.each([
    { type: 'order.paid', data: [1, 'two'] },
    { type: 'order.paid', data: { role: 5, content: false } },
    { type: 'cron.execute', data: 'nightly' },
    { type: 'message.receive', data: { content: [{ type: 'text', text: 'hi' }], extra: 1 } },
  ])('%j is stored as it is', async (event) => {
    const tenant = await gateway.addTenant();
    await tenant.send(event);
    expect(await listed(tenant)).toMatchObject([event]);
  });

  test('null for an optional field means absent', async () => {
    const tenant = await gateway.addTenant();
    const nulls = { sessionKey: null, timestamp: null, data: null, metadata: null, reply: null };
    expect((await post(tenant, { type: 'message.send', ...nulls })).status).toBe(200);
    expect(await listed(tenant)).toMatchObject([{ sessionKey: null, data: {}, metadata: {}, reply: null }]);
  });

  test.each([
    ['', /type/],
    ['{"type":"hello"}', /dotted name/],
    ['{"type":"hookline.hook.disabled"}', /reserved/],
    ['{"type":"a.b","session_key":"s"}', /session_key.*sessionKey/],
    ['{"type":"a.b","type":"a.c"}', /type.*twice/],
    ['{"type":"a.b","data":{"k":1,"k":2}}', /twice/],
    ['{"type":"a.b","metadata":[]}', /metadata/],
    ['{"type":"a.b","timestamp":"2025-02-30T00:00:00Z"}', /timestamp/],
    ['{"type":"a.b","sessionKey":"a\\u0000"}', /sessionKey.*NUL/],
    ['{"type":"message.receive","data":{"role":"robot"}}', /data\.role/],
    ['{"type":"message.receive","data":{"content":5}}', /data\.content/],
    ['{"type":"tool.pre_execute","data":{"toolName":5}}', /data\.toolName/],
    ['{"type":"tool.post_execute","data":{"isError":"no"}}', /data\.isError/],
    ['{"type":"message.send","data":{"content":"a"},"reply":{"text":"b"}}', /one value/],
    ['{"type":"a.b",', /JSON/],
  ])('%s is refused with its cause, and nothing is stored', async (body, cause) => {
    const tenant = await gateway.addTenant();
    const refusal = await post(tenant, body, { 'idempotency-key': 'k' });
    expect(refusal.body).toMatchObject({ status: 400, detail: expect.stringMatching(cause) });
    expect(await tablesHolding(gateway.databaseUrl, tenant.id)).toEqual(['hookline.api_keys', 'hookline.tenants']);
  });

  test('a batch is answered in order, and a bad event fails alone', async () => {
    const tenant = await gateway.addTenant();
    const { results } = (await postBatch(tenant, [{ type: 'a.one' }, { type: 'bad' }, 7, { type: 'a.two' }])).body;
    expect(results.map((result: any) => result.verdict ?? result.error.status)).toEqual(['allow', 400, 400, 'allow']);
    expect(idsOf(await listed(tenant))).toEqual([results[3].id, results[0].id]);
    expect((await postBatch(tenant, [])).body).toEqual({ results: [] });
  });

  test('a dry run asks the blocking hooks, and stores and delivers nothing', async () => {
    const tenant = await gateway.addTenant();
    const judge = await startReceiver(() => ({ body: { verdict: 'mute', reason: 'quiet' } }));
    await tenant.addHook({ url: `${judge.url}/blocking`, mode: 'blocking' });
    await tenant.addHook({ url: `${judge.url}/sync`, mode: 'sync' });
    const event = { type: 'a.b', sessionKey: 'only-rehearsed' };
    const single = await tenant.request('POST', '/v1/events?dryRun=true', event);
    const batch = await tenant.request('POST', '/v1/events/batch?dryRun=true', { events: [event] });
    expect([single.body, ...batch.body.results]).toMatchObject([{ verdict: 'mute' }, { reason: 'quiet' }]);
    expect((await tenant.request('POST', '/v1/events?dryrun=true', event)).body.detail).toMatch(/dryRun/);
    expect(judge.requests.map(({ path }) => path)).toEqual(['/blocking', '/blocking']);
    expect(await tablesHolding(gateway.databaseUrl, 'only-rehearsed', single.body.id)).toEqual([]);
  });
});

describe('payloads stay exact', () => {
  test.each([
    '{"id":9007199254740993,"price":1.10,"huge":1e400,"zero":-0}',
    '{"b":1,"2":0,"a":2}',
    '{"text":"a\\u0000b","\\u0000":"\\ud83d"}',
    '{"__proto__":{"verdict":"block"},"constructor":{"prototype":{"verdict":"block"}}}',
  ])('%s is stored, listed and delivered, alone and in a batch', async (json) => {
    const [tenant, receiver] = await Promise.all([gateway.addTenant(), startReceiver()]);
    await tenant.addHook({ url: receiver.url });
    const event = `{"type":"a.b","data":${json},"metadata":${json}}`;
    const single = await post(tenant, event, { 'idempotency-key': 'k' });
    const batch = await tenant.request('POST', '/v1/events/batch', `{"events":[${event}]}`);
    expect([single.body.verdict, batch.body.results[0].verdict]).toEqual(['allow', 'allow']);
    await expect.poll(() => receiver.requests).toHaveLength(2);
    const list = await tenant.request('GET', '/v1/events');
    for (const text of [list.text, ...receiver.requests.map(({ body }) => body)]) {
      expect(text).toContain(`"data":${json}`);
      expect(text).toContain(`"metadata":${json}`);
    }
  });

  test("digits survive a hook's change to another field, and its answer may hold any character", async () => {
    const [tenant, receiver] = await Promise.all([gateway.addTenant(), startReceiver()]);
    const odd = 'a\0\ud83d';
    const judge = await startReceiver(({ data }) => ({
      body: { data: { ...data, card: odd }, reason: odd, context: odd, reply: { text: odd } },
    }));
    await tenant.addHook({ url: judge.url, mode: 'blocking' });
    await tenant.addHook({ url: receiver.url });
    await post(tenant, '{"type":"a.b","data":{"id":9007199254740993,"price":1.10,"card":"4111"}}');
    await expect.poll(() => receiver.requests[0]?.body).toContain('{"id":9007199254740993,"price":1.10,"card":"a');
    expect(await listed(tenant)).toMatchObject([{ data: { card: odd }, context: [odd], reply: { text: odd } }]);
  });

  test.each([
    ['\ufeff', 'application/json'],
    ['', 'application/json; charset=UTF-8'],
    ['', 'application/x-www-form-urlencoded'],
  ])('a body that starts with %j and is sent as %s is accepted', async (start, type) => {
    const tenant = await gateway.addTenant();
    const event = '{"type":"a.b","data":"é"}';
    await post(tenant, start + event, { 'content-type': type });
    await tenant.request('POST', '/v1/events/batch', `${start}{"events":[${event}]}`, { 'content-type': type });
    expect(await listed(tenant)).toMatchObject([{ data: 'é' }, { data: 'é' }]);
  });
});

describe('limits', () => {
  test('an event may be 1 MiB, alone or in a batch', async () => {
    const tenant = await gateway.addTenant();
    expect((await post(tenant, eventOfSize(MIB))).status).toBe(200);
    expect((await post(tenant, eventOfSize(MIB + 1))).body).toMatchObject({ status: 413, code: 'too_large' });
    const events = [MIB, MIB + 1].map((size) => JSON.parse(eventOfSize(size)));
    expect((await postBatch(tenant, events)).body.results).toMatchObject([{}, { error: { status: 413 } }]);
    expect(await listed(tenant)).toHaveLength(2);
  });

  test('a batch may hold 500 events and 8 MiB', async () => {
    const tenant = await gateway.addTenant();
    const small = Array.from({ length: 501 }, () => ({ type: 'a.b' }));
    const large = Array.from({ length: 8 }, () => JSON.parse(eventOfSize(MIB)));
    expect((await postBatch(tenant, small)).status).toBe(413);
    expect((await postBatch(tenant, large)).status).toBe(413);
    expect(await listed(tenant)).toEqual([]);
    expect(await tenant.sendBatch(small.slice(1))).toHaveLength(500);
  });

  test('JSON may nest 64 levels, alone or in a batch', async () => {
    const tenant = await gateway.addTenant();
    const nested = (levels: number) => `{"type":"a.b","data":${'['.repeat(levels - 1)}${']'.repeat(levels - 1)}}`;
    const events = [64, 65, 200_000].map(nested);
    const alone = await Promise.all(events.map((event) => post(tenant, event)));
    expect(alone.map(({ status }) => status)).toEqual([200, 400, 400]);
    const batch = await tenant.request('POST', '/v1/events/batch', `{"events":[${events.join()}]}`);
    expect(batch.body.results.map((result: any) => result.error?.status)).toEqual([undefined, 400, 400]);
  });

  test('a session key may be 512 bytes', async () => {
    const tenant = await gateway.addTenant();
    expect((await post(tenant, { type: 'a.b', sessionKey: 'é'.repeat(256) })).status).toBe(200);
    expect((await post(tenant, { type: 'a.b', sessionKey: `${'é'.repeat(256)}x` })).body.detail).toMatch(/512 bytes/);
  });

  test('a client that writes all of an oversized body before it reads gets its 413', async () => {
    const tenant = await gateway.addTenant();
    const body = eventOfSize(20 * MIB);
    const sized = await writeThenRead(gateway.url, head(tenant, `content-length: ${body.length}`), body);
    const streamed = await writeThenRead(gateway.url, head(tenant, 'transfer-encoding: chunked'), chunked(body));
    expect([sized.body.code, streamed.body.code]).toEqual(['too_large', 'too_large']);
  });

  test('small bodies sent in chunks do not count as large ones', async () => {
    const tenant = await gateway.addTenant();
    const crowd = 100;
    const waiting: (() => void)[] = [];
    const judge = await startReceiver(
      () =>
        new Promise((resolve) => {
          if (waiting.push(() => resolve(200)) === crowd) waiting.forEach((release) => release());
        }),
    );
    await tenant.addHook({ url: judge.url, mode: 'blocking', timeoutMs: 30_000 });
    const send = () =>
      writeThenRead(gateway.url, head(tenant, 'transfer-encoding: chunked'), chunked('{"type":"a.b"}'));
    const answers = await Promise.all(Array.from({ length: crowd }, send));
    expect(new Set(answers.map(({ body }) => body.verdict))).toEqual(new Set(['allow']));
  });

  test('a tenant past its rate gets 429 and Retry-After, and no other tenant does', async () => {
    const [hasty, other] = await Promise.all([gateway.addTenant({ eventsPerSecond: 1 }), gateway.addTenant()]);
    await hasty.sendBatch(Array.from({ length: 100 }, () => ({})));
    const refusal = await post(hasty, { type: 'a.late' });
    expect(refusal.body).toMatchObject({ status: 429, code: 'rate_limited' });
    expect(Number(refusal.headers.get('retry-after'))).toBeGreaterThan(1);
    expect(await listed(hasty, 'type=a.late')).toEqual([]);
    expect((await other.send()).verdict).toBe('allow');
  });
});

describe('lists', () => {
  test('events are filtered by type, session, verdict and time; notices only by name', async () => {
    const tenant = await gateway.addTenant();
    const judge = await startReceiver(() => ({ body: { block: true } }));
    await tenant.addHook({ url: judge.url, mode: 'blocking', events: ['tool.*'] });
    const first = await tenant.send({ type: 'message.receive', sessionKey: 'a' });
    const { receivedAt } = (await listed(tenant))[0];
    const boundary = new Date(Date.parse(receivedAt) + 1).toISOString();
    await expect.poll(() => Date.now()).toBeGreaterThan(Date.parse(boundary));
    const second = await tenant.send({ type: 'tool.pre_execute', sessionKey: 'a' });
    const third = await tenant.send({ type: 'messages.other', sessionKey: 'b' });
    const expected = {
      '': [third, second, first],
      'type=*': [third, second, first],
      'type=message.*': [first],
      'type=tool.pre_execute': [second],
      'sessionKey=a': [second, first],
      'sessionKey=a&verdict=allow': [first],
      'verdict=block': [second],
      [`since=${boundary}`]: [third, second],
      [`until=${boundary.replace('Z', '+00:00')}`]: [first],
    };
    for (const [query, events] of Object.entries(expected)) {
      expect(idsOf(await listed(tenant, query)), query).toEqual(idsOf(events));
    }
    expect(await listed(tenant, 'type=hookline.*')).toMatchObject([{ type: 'hookline.config.changed' }]);
  });

  test('pages hold each thing once', async () => {
    const tenant = await gateway.addTenant();
    const sent = idsOf(await tenant.sendBatch([...'aaaabc'].map((sessionKey) => ({ sessionKey }))));
    const all = await pages(tenant, '/v1/events?limit=3');
    expect(all.map(idsOf)).toEqual([sent.slice(3).toReversed(), sent.slice(0, 3).toReversed()]);
    const ofA = sent.slice(0, 4);
    expect(idsOf((await pages(tenant, '/v1/events?limit=3&sessionKey=a')).flat())).toEqual(ofA.toReversed());
    expect(idsOf((await pages(tenant, '/v1/sessions/a/events?limit=3')).flat())).toEqual(ofA);
    const sessions = (await pages(tenant, '/v1/sessions?limit=1')).flat();
    expect(sessions.map(({ sessionKey }): string => sessionKey).toSorted()).toEqual(['a', 'b', 'c']);
  });

  test.each([3, 40])('a pattern that covers %i types pages through them all, newest first', async (count) => {
    const tenant = await gateway.addTenant();
    await tenant.sendBatch([{ type: 'ordeal.placed' }, { type: 'orders.placed' }]);
    const events = Array.from({ length: 40 }, (_, index) => ({ type: `order.step${(index * 7) % count}` }));
    const sent = idsOf(await tenant.sendBatch(events));
    expect(idsOf((await pages(tenant, '/v1/events?limit=9&type=order.*')).flat())).toEqual(sent.toReversed());
  });

  test('a page of large events ends early, and the next goes on from there', async () => {
    const tenant = await gateway.addTenant();
    for (let count = 0; count < 9; count++) await post(tenant, eventOfSize(MIB));
    expect((await pages(tenant, '/v1/events?limit=50')).map(({ length }) => length)).toEqual([7, 2]);
  });

  test.each([
    'limit=0',
    'limit=1001',
    'limit=x',
    'cursor=x',
    'verdict=deny',
    'since=soon',
    'type=a*b',
    'sessionKey=%00',
  ])('?%s is refused by name', async (query) => {
    const { body } = await (await gateway.addTenant()).request('GET', `/v1/events?${query}`);
    expect(body).toMatchObject({ status: 400, errors: [{ path: query.split('=')[0] }] });
  });

  test('any session key works in routes, filters and ordered hooks', async () => {
    const [tenant, receiver] = await Promise.all([gateway.addTenant(), startReceiver()]);
    await tenant.addHook({ url: receiver.url, ordered: true });
    const keys = ['qq:group/7', 12345, '张三', '100%', '%2F', '%00', 'a?b#c;d', ' a+b ', '//a/', '😀'.repeat(128)];
    for (const sessionKey of keys) {
      const { id } = await tenant.send({ sessionKey });
      const encoded = encodeURIComponent(sessionKey);
      const session = (await tenant.request('GET', `/v1/sessions/${encoded}`)).body;
      expect(session.sessionKey).toBe(String(sessionKey));
      for (const path of [
        `sessions/${encoded}/events`,
        `sessions/${session.id}/events`,
        `events?sessionKey=${encoded}`,
      ]) {
        expect((await tenant.request('GET', `/v1/${path}`)).body.items, path).toMatchObject([{ id }]);
      }
    }
    await expect
      .poll(() => new Set(receiver.events().map(({ sessionKey }) => sessionKey)))
      .toEqual(new Set(keys.map(String)));
  });
});

describe('every error is problem+json', () => {
  test.each([
    ['GET', '/v1/nothing', {}, 'not_found'],
    ['PUT', '/v1/events', {}, 'method_not_allowed'],
    ['GET', '/docs/nothing.js', {}, 'not_found'],
    ['GET', '/v1/events/evt_nothing', {}, 'not_found'],
    ['GET', '/v1/events/a%00', {}, 'not_found'],
    ['GET', `/v1/sessions/${'x'.repeat(9000)}`, {}, 'not_found'],
    ['GET', '/v1/sessions/100%', {}, 'invalid_request'],
    ['GET', '/v1/sessions/%ff', {}, 'invalid_request'],
    ['GET', '/v1/events', { authorization: 'Basic YTpi' }, 'unauthorized'],
    ['POST', '/v1/events', { 'content-type': 'application/xml' }, 'unsupported_media_type'],
    ['POST', '/v1/events', { 'content-encoding': 'gzip' }, 'unsupported_media_type'],
  ])('case %#', async (method, path, headers, code) => {
    const tenant = await gateway.addTenant();
    const answer = await tenant.request(method, path, method === 'GET' ? undefined : { type: 'a.b' }, headers);
    expect(answer.headers.get('content-type')).toMatch(/^application\/problem\+json/);
    expect(answer.body).toMatchObject({ code, status: answer.status, detail: expect.any(String) });
  });

  test('also for huge headers, and for what is not HTTP', async () => {
    const huge = await writeThenRead(gateway.url, ['GET /healthz HTTP/1.1', `cookie: ${'x'.repeat(8 * MIB)}`]);
    const garbled = await writeThenRead(gateway.url, ['hello there']);
    expect([huge.status, garbled.status]).toEqual([431, 400]);
    for (const { headers } of [huge, garbled]) expect(headers).toContain('application/problem+json');
    expect((await rawRequest(`${gateway.url}/healthz`, 'GET')).status).toBe(200);
  });
});

test('a batch with more deliveries than one commit holds is stored whole and in order, and a repeat adds nothing', async () => {
  const tenant = await gateway.addTenant();
  const { url } = await startReceiver();
  for (let made = 0; made < 6; made++) await tenant.addHook({ url, paused: true });
  const events = Array.from({ length: 500 }, (_, n) => ({ type: 'a.b', sessionKey: 's', idempotencyKey: `k${n}` }));
  const { results } = (await postBatch(tenant, events)).body;
  expect((await postBatch(tenant, events)).body.results).toEqual(results);
  const rows = await query<{ id: string; commit: string; deliveries: number }>(
    gateway.databaseUrl,
    `SELECT id, xmin::text AS commit, (SELECT count(*)::int FROM hookline.pending_deliveries WHERE event_id = e.id) AS deliveries
     FROM hookline.events e WHERE tenant_id = $1 AND NOT notice ORDER BY seq`,
    [tenant.id],
  );
  expect(idsOf(rows)).toEqual(idsOf(results));
  expect(new Set(rows.map(({ deliveries }) => deliveries))).toEqual(new Set([6]));
  expect(new Set(rows.map(({ commit }) => commit)).size).toBe(2);
});
