import { beforeAll, describe, expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { type Respond, startReceiver } from '../../support/receiver.js';
import { storedText } from '../../support/stored-text.js';
import { type HookInput, type Tenant, tenantAt } from '../../support/tenant.js';

const gateway = useGateway();
const SHORT_CHAIN_MS = 2000;
/** A second api process, whose events have little time for their hooks. */
let otherUrl: string;
beforeAll(async () => {
  otherUrl = (await gateway.start('api', { HOOKLINE_MAX_CHAIN_MS: `${SHORT_CHAIN_MS}` })).url;
});

async function addHook(tenant: Tenant, respond?: Respond, input: HookInput = {}) {
  const receiver = await startReceiver(respond);
  const { id } = await tenant.addHook({ url: receiver.url, mode: 'blocking', ...input });
  return Object.assign(receiver, { id });
}

const says = (body: object | string) => () => ({ body });
const appends = (text: string) => (event: any) => ({ body: { data: { content: event.data.content + text } } });
const names = ({ hooks }: { hooks: { name: string }[] }) => hooks.map(({ name }) => name);

describe('the chain', () => {
  test('hooks run by priority and then by age, and each, like its filter, sees the changes before it', async () => {
    const tenant = await gateway.addTenant();
    await addHook(tenant, appends('c'), { name: 'c', filter: 'data.content == "-ab"' });
    await addHook(tenant, appends('x'), { filter: 'data.content == "-"' });
    await addHook(tenant, appends('a'), { name: 'a', priority: -1 });
    await addHook(tenant, appends('b'), { name: 'b', priority: -1 });
    const audit = await addHook(tenant, undefined, { mode: 'async', filter: 'data.content == "-abc"' });
    const answer = await tenant.send({ data: { content: '-' } });
    expect([answer.data, names(answer)]).toEqual([{ content: '-abc' }, ['a', 'b', 'c']]);
    await expect.poll(() => audit.events()).toMatchObject([{ data: { content: '-abc' }, verdict: 'allow' }]);
  });

  test('the strictest verdict stands, block stops the chain, and `verdicts` picks who is told', async () => {
    const tenant = await gateway.addTenant();
    await addHook(tenant, ({ data }) => ({ body: data.first }));
    const second = await addHook(tenant, says({ verdict: 'allow', reason: 'fine' }));
    const usual = await addHook(tenant, undefined, { mode: 'async' });
    const audit = await addHook(tenant, undefined, { mode: 'async', verdicts: ['block'] });
    const muted = await tenant.send({ data: { first: { verdict: 'mute', reason: 'quiet' } } });
    const blocked = await tenant.send({ data: { first: { block: true, reason: 'no' } } });
    expect([muted, blocked]).toMatchObject([
      { verdict: 'mute', reason: 'quiet' },
      { verdict: 'block', reason: 'no' },
    ]);
    expect(second.events()).toMatchObject([{ id: muted.id, verdict: 'mute' }]);
    expect(await tenant.deliveries()).toMatchObject([
      { eventId: blocked.id, hookId: audit.id },
      { eventId: muted.id, hookId: usual.id },
    ]);
  });

  test('metadata is merged, context gathered, and the last reply wins', async () => {
    const tenant = await gateway.addTenant();
    await addHook(tenant, says({ metadata: { a: 1 }, context: 'one', reply: { text: 'first', source: 'command' } }));
    await addHook(tenant, says({ metadata: { b: 2 }, context: ['two', 'three'], reply: { text: 'second' } }));
    const { metadata, context, reply, data } = await tenant.send({ metadata: { userId: '42', a: 0 } });
    expect([metadata, context, reply, data]).toEqual([
      { userId: '42', a: 1, b: 2 },
      ['one', 'two', 'three'],
      { text: 'second' },
      undefined,
    ]);
    await addHook(tenant, says({ reply: null }));
    expect((await tenant.send()).reply).toBeNull();
  });

  test('on message.send, changing the reply or the content changes both', async () => {
    const tenant = await gateway.addTenant();
    await addHook(tenant, ({ reply }) => ({ body: { reply: { text: `${reply.text}1` } } }));
    await addHook(tenant, appends('2'));
    expect(await tenant.send({ type: 'message.send', data: { content: '0' } })).toMatchObject({
      data: { content: '012' },
      reply: { text: '012' },
    });
  });

  test('a shadow hook is traced and changes nothing, even when it fails', async () => {
    const tenant = await gateway.addTenant();
    await addHook(tenant, says({ verdict: 'block', data: { content: 'x' }, context: 'x' }), { shadow: true });
    await addHook(tenant, () => 500, { shadow: true });
    const answer = await tenant.send({ data: { content: 'a' } });
    expect([answer.verdict, answer.reason, answer.context, answer.data]).toEqual(['allow', null, [], undefined]);
    expect(answer.hooks).toMatchObject([
      { shadow: true, verdict: 'block', changed: ['data'] },
      { error: expect.stringContaining('500') },
    ]);
  });

  test('redacted text is stored nowhere, and the other fields keep their digits and order', async () => {
    const tenant = await gateway.addTenant();
    await addHook(tenant, ({ data }) => ({ body: { data: { ...data, content: '[card]' } } }));
    const audit = await addHook(tenant, undefined, { mode: 'async' });
    const data = (content: string) => `{"id":9007199254740993,"2":0,"price":1.10,"content":"${content}"}`;
    const body = `{"type":"message.send","sessionKey":"s","data":${data('4111-secret-card')}}`;
    const { text } = await tenant.request('POST', '/v1/events', body, { 'idempotency-key': 'k' });
    await expect.poll(() => tenant.deliveries()).toMatchObject([{ status: 'delivered' }]);
    const stored = await storedText(gateway.databaseUrl);
    for (const kept of [text, audit.requests[0]!.body, stored]) {
      expect(kept).toContain(data('[card]'));
      expect(kept).not.toContain('4111-secret-card');
    }
    expect(gateway.processes[0]!.output()).not.toContain('4111-secret-card');
  });

  test.each(['\0', '\ud83d'])('%j in any part of an answer is stored, listed and delivered', async (odd) => {
    const tenant = await gateway.addTenant();
    const parts = { reason: odd, data: { [odd]: odd }, metadata: { [odd]: odd }, reply: { text: odd } };
    await addHook(tenant, says({ ...parts, context: odd }));
    const failing = await addHook(tenant, says({ [odd]: 1 }), { onFailure: 'allow' });
    const audit = await addHook(tenant, undefined, { mode: 'sync' });
    const answer = await tenant.send({ idempotencyKey: 'k' });
    expect(answer).toMatchObject({ ...parts, context: [odd] });
    expect((await tenant.request('GET', '/v1/events')).body.items).toMatchObject([parts]);
    expect(audit.events()).toMatchObject([{ data: parts.data }]);
    await expect.poll(async () => (await tenant.hook(failing.id)).health.status).toBe('failing');
  });
});

describe('a hook that gives no answer', () => {
  test.each<[string, Respond, HookInput, string]>([
    ['an error', () => 500, {}, '500'],
    ['410', () => 410, {}, '410'],
    ['a redirect', () => ({ status: 302, headers: { location: '/moved' } }), {}, '/moved'],
    ['a timeout', () => 'raw', { timeoutMs: 50 }, '50 ms'],
    ['a cut connection', (_, __, response) => (response.destroy(), 'raw'), {}, 'connection'],
    ['text', says('OK'), {}, 'could not be read'],
    ['a list', says([]), {}, 'must be a JSON object'],
    ['an unknown field', says({ blocked: true }), {}, 'did you mean "block"'],
    ['an unknown verdict', says({ verdict: 'deny' }), {}, 'verdict'],
    ['data that its type forbids', says({ data: { role: 'robot' } }), {}, 'data.role'],
    ['too many bytes', says({ context: 'x'.repeat(1 << 20) }), {}, 'larger than'],
    ['a filter that cannot be judged', () => 200, { filter: 'data.role > 1' }, 'could not be judged'],
  ])('%s counts as its onFailure', async (_, respond, input, cause) => {
    const tenant = await gateway.addTenant();
    const { id } = await addHook(tenant, respond, input);
    const event = { data: { role: 'user' } };
    const error = expect.stringContaining(cause);
    expect(await tenant.send(event)).toMatchObject({ verdict: 'block', reason: error, hooks: [{ error }] });
    expect(await tenant.changeHook(id, { onFailure: 'allow' })).toMatchObject({ enabled: true });
    expect(await tenant.send(event)).toMatchObject({ verdict: 'allow', reason: null, hooks: [{ error, changed: [] }] });
  });

  test("once an event's time is spent, the rest count as timed out, and a worker takes the sync hooks", async () => {
    const tenant = await gateway.addTenant();
    await addHook(tenant, () => 'raw', { timeoutMs: 600_000, onFailure: 'allow' });
    await addHook(tenant, () => 'raw', { timeoutMs: 600_000, onFailure: 'allow' });
    const late = await addHook(tenant);
    const sync = await addHook(tenant, undefined, { mode: 'sync', verdicts: ['block'] });
    const { verdict, hooks } = await tenantAt(otherUrl, tenant).send();
    expect([verdict, late.requests]).toEqual(['block', []]);
    expect(hooks.slice(2)).toMatchObject([
      { error: expect.stringContaining(`${SHORT_CHAIN_MS} ms`) },
      { error: expect.stringContaining('a worker will') },
    ]);
    await expect.poll(() => sync.accepted()).toHaveLength(1);
  });

  test('one that keeps failing is only probed, stays enabled, and recovers by itself', async () => {
    const tenant = await gateway.addTenant();
    const hook = await addHook(tenant, () => 500);
    const answers = await tenant.sendBatch(Array.from({ length: 400 }, () => ({})));
    expect(answers.every(({ verdict }) => verdict === 'block')).toBe(true);
    expect(answers.filter(({ reason }) => reason?.includes('only probed')).length).toBe(400 - hook.requests.length);
    expect(hook.requests.length).toBeLessThan(300);
    await expect.poll(() => tenant.hook(hook.id)).toMatchObject({ enabled: true, health: { status: 'down' } });
    hook.respond = () => 200;
    await expect.poll(async () => (await tenant.send()).verdict, { interval: 100 }).toBe('allow');
    expect((await tenant.send()).verdict).toBe('allow');
  });

  test("an event's filters share one budget, and costly ones do not silence a plain one", async () => {
    const tenant = await gateway.addTenant();
    const filter = 'data.list.all(a, data.list.all(b, a + b >= 0))';
    for (const _ of [1, 2]) await addHook(tenant, undefined, { filter, onFailure: 'allow' });
    const starved = await addHook(tenant, undefined, { mode: 'async', filter: 'data.list.all(a, a >= 0)' });
    const plain = await addHook(tenant, undefined, { mode: 'async', filter: 'data.list[0] == 1' });
    await tenant.send({ data: { list: Array(2000).fill(1) } });
    expect(await tenant.deliveries()).toMatchObject([{ hookId: plain.id }]);
    await expect.poll(async () => (await tenant.hook(starved.id)).health.filterError).toContain('those before it');
  });
});

test('a hook saved through another process holds for the very next event, and none is called twice', async () => {
  const tenant = await gateway.addTenant();
  const elsewhere = tenantAt(otherUrl, tenant);
  const first = await addHook(tenant, says({ metadata: { seen: true } }));
  const ids = [(await tenant.send()).id];
  for (let round = 0; round < 5; round++) {
    const guard = await addHook(elsewhere, says({ block: true }), { name: 'guard' });
    const blocked = await tenant.send();
    await elsewhere.request('DELETE', `/v1/hooks/${guard.id}`);
    await elsewhere.changeHook(first.id, { priority: round });
    const allowed = await tenant.send();
    expect([blocked.verdict, allowed.verdict, allowed.hooks.length]).toEqual(['block', 'allow', 1]);
    expect(guard.events().filter(({ id }) => id === blocked.id)).toHaveLength(1);
    ids.push(blocked.id, allowed.id);
  }
  expect(first.events().map(({ id }) => id)).toEqual(ids);
});

describe('sync hooks', () => {
  test('run in turn on the stored event before the caller is answered, and have no say', async () => {
    const tenant = await gateway.addTenant();
    const seen: unknown[] = [];
    const look = (name: string) => async (event: any) => {
      seen.push([name, (await tenant.request('GET', `/v1/events/${event.id}`)).status]);
      return { body: { verdict: 'block' } };
    };
    await addHook(tenant, look('second'), { name: 'second', mode: 'sync' });
    await addHook(tenant, look('first'), { name: 'first', mode: 'sync', priority: 1 });
    const answer = await tenant.send({ idempotencyKey: 'k' });
    expect([answer.verdict, names(answer)]).toEqual(['allow', ['first', 'second']]);
    expect(await tenant.send({ idempotencyKey: 'k' })).toEqual(answer);
    await expect.poll(() => tenant.deliveries({ status: 'delivered' })).toHaveLength(2);
    expect((await tenant.request('GET', `/v1/events/${answer.id}`)).body.hooks).toEqual(answer.hooks);
    expect(seen).toEqual([
      ['first', 200],
      ['second', 200],
    ]);
  });

  test('a worker takes over one that fails or was paused', async () => {
    const tenant = await gateway.addTenant();
    const statuses = [500, 200];
    await addHook(tenant, () => statuses.shift()!, { mode: 'sync', retryDelaysMs: [0] });
    const paused = await addHook(tenant, undefined, { mode: 'sync', paused: true });
    expect(await tenantAt(otherUrl, tenant).send()).toMatchObject({
      verdict: 'allow',
      hooks: [{ error: expect.stringContaining('500') }],
    });
    expect(paused.requests).toEqual([]);
    await tenant.changeHook(paused.id, { paused: false });
    await expect
      .poll(() => tenant.deliveries({ status: 'delivered' }))
      .toMatchObject([{ attemptCount: 1 }, { attemptCount: 2 }]);
  });
});
