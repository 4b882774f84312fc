import { Webhook } from 'standardwebhooks';
import { describe, expect, onTestFinished, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { startReceiver } from '../../support/receiver.js';
import { storedText } from '../../support/stored-text.js';
import { type HookInput, type Tenant, tenantAt } from '../../support/tenant.js';

const gateway = useGateway();
const EXACT = '{"b":9007199254740993,"2":1.10,"a":"\\u0000\\ud83d","__proto__":{"x":-1e400}}';

const moduleOf = (body: string) => `export default async (event) => {\n${body}\n};`;

function addScript(tenant: Tenant, body: string, hook: HookInput = {}) {
  return tenant.addHook({ kind: 'script', mode: 'blocking', config: { source: moduleOf(body) }, ...hook });
}

async function withScript(body: string, hook?: HookInput) {
  const tenant = await gateway.addTenant();
  return { tenant, hook: await addScript(tenant, body, hook) };
}

const post = (tenant: Tenant, data: string) => tenant.request('POST', '/v1/events', `{"type":"a.b","data":${data}}`);

async function firstAttempt(tenant: Tenant) {
  await expect.poll(() => tenant.deliveries()).toMatchObject([{ attemptCount: 1 }]);
  const { status, attempts } = await tenant.delivery((await tenant.deliveries())[0]!.id);
  return { status, ...attempts[0]! };
}

describe('a script', () => {
  test('must say its mode', async () => {
    await expect(withScript('', { mode: undefined })).rejects.toThrow('mode is required');
  });

  test('may be saved with a byte-order mark and Windows line ends, and allows by returning nothing', async () => {
    const source =
      '\uFEFFconst no = await "不";\r\nexport default ({ data }) => {\r\n if (data.x) return { reason: no, block: true };\r\n}';
    const { tenant } = await withScript('', { config: { source } });
    expect(await tenant.send({ data: { x: 1 } })).toMatchObject({ verdict: 'block', reason: '不' });
    expect(await tenant.send()).toMatchObject({ verdict: 'allow', hooks: [{ error: null }] });
  });

  test('leaves exact what it does not touch, and large integers that it moves or prints', async () => {
    const { tenant } = await withScript('return { data: { ...event.data, c: [event.data.b, `${event.data.b}`] } };');
    const { text } = await post(tenant, EXACT);
    expect(text).toContain(`"data":${EXACT.slice(0, -1)},"c":[9007199254740993,"9007199254740993"]}`);
  });

  test('can rewrite an event of the largest size', async () => {
    const { tenant } = await withScript('event.data.rows[0].n = -1; return { data: event.data };');
    const rows = Array.from({ length: 27_000 }, (_, n) => ({ n, text: '天气 is fine' }));
    const { data, hooks } = await tenant.send({ data: { rows } });
    expect(hooks).toMatchObject([{ error: null, paths: ['data.rows[0].n'] }]);
    expect((data as any).rows.at(-1)).toEqual(rows.at(-1));
  });

  test('has no way out, and nothing that an earlier call or another tenant left', async () => {
    const body = `const outside = ['fetch', 'process', 'require', 'setTimeout', 'WebAssembly', 'std', 'os', 'left'];
      const seen = [...outside.filter((name) => name in globalThis), ...(({}).polluted ?? [])];
      globalThis.left = Object.prototype.polluted = ['polluted'];
      Promise.resolve().then(function again() { globalThis.left = 1; Promise.resolve().then(again); });
      const metadata = { seen, draw: Math.random(), imported: await import('node:fs').then(() => true, () => false) };
      delete Math.random;
      return { metadata };`;
    const tenants = [(await withScript(body)).tenant, (await withScript(body)).tenant];
    const draws = new Set();
    for (const tenant of [...tenants, ...tenants, ...tenants]) {
      const { metadata } = await tenant.send();
      expect(metadata).toMatchObject({ seen: [], imported: false });
      draws.add((metadata as any).draw);
    }
    expect(draws.size).toBe(6);
  });

  test.each([
    ['a thrown error', '\nthrow new TypeError("bad\\0\\ud83d");', 'failed on line 4: TypeError: bad'],
    ['an endless loop', 'for (;;) try { for (;;); } catch {}', 'timed out'],
    ['an endless chain of promises', 'for (;;) await 1;', 'timed out'],
    ['an endless loop in the engine itself', '[].indexOf.call({ length: 2 ** 50 }, 1);', 'timed out'],
    ['a catastrophic pattern', '/(a+)+$/.test("a".repeat(60) + "b");', 'timed out'],
    ['a memory bomb', 'const all = []; for (;;) try { all.push(new Array(1e4).fill(1)); } catch {}', 'out of memory'],
    ['endless recursion', 'const f = () => f() + 1; f();', 'stack overflow'],
    ['a promise that never settles', 'await new Promise(() => {});', 'never settles'],
    ['a huge answer', 'return { reason: "x".repeat(2e6) };', 'more than 1048576 bytes'],
    ['a circular answer', 'event.data.self = event; return event;', 'circular'],
    ['an error that it returns', 'return new Error("no");', 'not JSON'],
    ['a function as its answer', 'return () => ({ block: true });', 'not JSON'],
    ['a misspelt answer', 'return { verdikt: "block" };', 'verdict'],
  ])('fails alone, with its logs, at %s', async (_, body, words) => {
    const { tenant, hook } = await withScript(`console.log("before"); if (!event.data.bad) return;\n${body}`, {
      timeoutMs: words === 'timed out' ? 1500 : 30_000,
      onFailure: 'allow',
    });
    await addScript(tenant, 'return { context: "after" };');
    expect(await tenant.send({ data: { bad: true } })).toMatchObject({
      context: ['after'],
      hooks: [{ error: expect.stringContaining(words), logs: ['before'] }, { error: null }],
    });
    await tenant.changeHook(hook.id, { timeoutMs: 30_000 });
    expect((await tenant.send()).hooks).toMatchObject([{ error: null }, { error: null }]);
  });

  test("is not held up by floods of endless loops, whether other tenants' or its own tenant's", async () => {
    const stuck = { events: ['loop.*'], timeoutMs: 50_000 };
    const noisy = await Promise.all([1, 2, 3].map(() => gateway.addTenant()));
    for (const tenant of noisy)
      await addScript(tenant, 'while (!event.metadata.until || Date.now() < event.metadata.until);', stuck);
    const quiet = [noisy[0]!, await gateway.addTenant()];
    const quick = { events: ['message.*'], timeoutMs: 20_000 };
    for (const tenant of quiet) await addScript(tenant, 'return { verdict: "mute" };', quick);

    const flood = (url: string, metadata = {}) =>
      noisy.flatMap((tenant) =>
        Array.from({ length: 30 }, () => tenantAt(url, tenant).send({ type: 'loop.start', metadata })),
      );

    // In a process of their own, since only its end stops these loops.
    const flooded = await gateway.start('api');
    onTestFinished(async () => void (await flooded.kill()));
    let ended = 0;
    const endless = Promise.allSettled(flood(flooded.url).map((sent) => sent.finally(() => ended++)));
    for (let round = 0; round < 10; round++) {
      for (const tenant of quiet) expect((await tenantAt(flooded.url, tenant).send()).verdict).toBe('mute');
    }
    expect(ended).toBe(0);
    await flooded.kill();
    await endless;

    // Those that had to make room for others are not lost.
    const answers = await Promise.all(flood(gateway.url, { until: Date.now() + 2000 }));
    expect(new Set(answers.map(({ hooks }) => hooks[0]!.error))).toEqual(new Set([null]));
  });
});

describe('logs', () => {
  test("are in the answer, the stored trace and a test event's result", async () => {
    const { tenant, hook } = await withScript(
      'console.log(event.type, { n: 1n }, null); console.error(new Error("e"));',
    );
    const logs = ['message.generate {"n":1} null', 'Error: e'];
    const { id, hooks } = await tenant.send();
    expect(hooks).toMatchObject([{ logs }]);
    expect((await tenant.request('GET', `/v1/events/${id}`)).body.hooks).toMatchObject([{ logs }]);
    expect((await tenant.request('POST', `/v1/hooks/${hook.id}/test`, {})).body).toMatchObject({ ok: true, logs });
  });

  test.each([
    ['lines', 'for (let n = 0; n < 1e4; n++) console.log();', 51],
    ['characters', 'console.log("x".repeat(1e6)); console.log("more");', 1],
  ])('are cut after so many %s, and say so', async (_, body, lines) => {
    const { logs } = (await (await withScript(body)).tenant.send()).hooks[0] as { logs?: string[] };
    expect(logs).toHaveLength(lines);
    expect(logs!.at(-1)).toMatch(/^x{0,4000}… \(the rest of the log is dropped\)$/);
  });

  test('reach the caller but are not stored when a later hook redacts what they quote', async () => {
    const { tenant } = await withScript('console.log(event.data.content);');
    await addScript(tenant, 'return { data: { content: "[redacted]" } };');
    await addScript(tenant, 'console.log(event.data.content);', { mode: 'sync' });
    const event = { data: { content: 'my pin is 73915-pin' }, idempotencyKey: 'once' };
    expect((await tenant.send(event)).hooks[0]).toMatchObject({ logs: [event.data.content] });
    expect((await firstAttempt(tenant)).response).toBe('{"logs":["[redacted]"],"result":null}');
    expect(JSON.stringify(await tenant.send(event))).not.toContain('73915-pin');
    expect(await storedText(gateway.databaseUrl)).not.toContain('73915-pin');
  });

  test("of a failed async script are its attempt's response", async () => {
    const { tenant } = await withScript('console.log("so far"); event.no.such;', { mode: 'async' });
    await tenant.send();
    expect(await firstAttempt(tenant)).toMatchObject({
      status: 'pending',
      error: expect.stringContaining('the script failed on line 2: TypeError'),
      response: '{"logs":["so far"]}',
    });
  });
});

describe('a transform', () => {
  async function withTransform(body: string, input: HookInput = {}) {
    const [tenant, receiver] = await Promise.all([gateway.addTenant(), startReceiver()]);
    const hook = await tenant.addHook({ url: receiver.url, config: { transform: moduleOf(body) }, ...input });
    return { tenant, receiver, hook };
  }

  test.each([
    ['event.data', EXACT],
    ['{ ...event.data, c: 1 }', `${EXACT.slice(0, -1)},"c":1}`],
    ['{ id: event.data.b, payload: event.data }', `{"id":9007199254740993,"payload":${EXACT}}`],
    ['{ data: event.data }', `{"data":${EXACT}}`],
    ['`[ ${JSON.stringify(event.data.b)}, "天" ]`', '[ 9007199254740993, "天" ]'],
  ])('that returns %s has it posted exactly, and signed as sent', async (value, sent) => {
    const { tenant, receiver, hook } = await withTransform(`return ${value};`);
    await post(tenant, EXACT);
    expect(await firstAttempt(tenant)).toMatchObject({ status: 'delivered', statusCode: 200 });
    const { body, headers } = receiver.requests[0]!;
    expect([body, headers['content-type']]).toEqual([sent, 'application/json']);
    expect(() => new Webhook(hook.secret!).verify(body, headers as Record<string, string>)).not.toThrow();
  });

  test('may post plain text', async () => {
    const { tenant, receiver } = await withTransform('return `got ${event.type}`;');
    await tenant.send();
    await firstAttempt(tenant);
    const headers = { 'content-type': 'text/plain; charset=utf-8' };
    expect(receiver.requests).toMatchObject([{ body: 'got message.generate', headers }]);
  });

  test.each([
    ['return null;', { status: 'delivered', error: null, response: expect.stringContaining('nothing was posted') }],
    ['', { status: 'delivered', statusCode: null }],
    ['return false;', { status: 'pending', error: expect.stringContaining('returned a boolean') }],
    ['throw new Error("no");', { status: 'pending', error: 'the transform failed on line 2: Error: no' }],
  ])('posts nothing after `%s`', async (body, attempt) => {
    const { tenant, receiver } = await withTransform(body);
    await tenant.send();
    expect(await firstAttempt(tenant)).toMatchObject(attempt);
    expect(receiver.requests).toEqual([]);
  });

  test("shapes a blocking hook's question, and allows what it skips", async () => {
    const body = 'console.log("asking"); return event.data.q && { q: event.data.q };';
    const { tenant, receiver } = await withTransform(body, { mode: 'blocking' });
    receiver.respond = () => ({ body: { block: true } });
    expect(await tenant.send({ data: { q: 1 } })).toMatchObject({ verdict: 'block', hooks: [{ logs: ['asking'] }] });
    expect(await tenant.send()).toMatchObject({ verdict: 'allow', hooks: [{ error: null }] });
    expect(receiver.events()).toEqual([{ q: 1 }]);
  });
});
