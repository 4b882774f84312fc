import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Readable } from 'node:stream';
import express from 'express';
import Fastify from 'fastify';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createHookHandler, type HookHandler, Hookline, type HooklineOptions, type HooksByType } from '#sdk';
import { useGateway } from '../../support/gateway.js';
import { startReceiver } from '../../support/receiver.js';
import { ANSWER, ASIDE, shownText, startScene } from '../../support/runs.js';

const gateway = useGateway();
const BIG = 9007199254740993n;
const secret = `whsec_${Buffer.alloc(32, 7).toString('base64')}`;

const clientAt = (url: string, more?: HooklineOptions) =>
  new Hookline({ url, apiKey: 'key', retryDelayMs: 1, ...more });

async function start(options?: HooklineOptions) {
  const tenant = await gateway.addTenant();
  return { tenant, hookline: clientAt(gateway.url, { apiKey: tenant.apiKey, ...options }) };
}

async function all<Item>(items: AsyncIterable<Item>) {
  const list: Item[] = [];
  for await (const item of items) list.push(item);
  return list;
}

async function listen(listener: (...args: Parameters<RequestListener>) => unknown) {
  const server = createServer((request, response) => void listener(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Hookline gets every request, but only each third answer to a POST comes back. */
function losingAnswers(): HooklineOptions['fetch'] {
  let posts = 0;
  return async (url, init) => {
    const response = await fetch(url, init);
    if (init.method !== 'POST' || ++posts % 3 === 0) return response;
    await response.text();
    throw new TypeError('fetch failed');
  };
}

describe('the client', () => {
  test('stores an event, a batch and a message once, though answers are lost, and pages through them exactly', async () => {
    const { hookline } = await start({ fetch: losingAnswers() });
    await hookline.send({ type: 'order.paid', data: BIG, idempotencyKey: '订单-1' });
    const results = await hookline.sendBatch([
      { type: 'order.paid', data: -BIG },
      { type: 'no dots' },
      { type: 'order.paid', data: 3 },
    ]);
    expect(results.map(({ error }) => error?.code)).toEqual([undefined, 'invalid_request', undefined]);
    const events = await all(hookline.list('/v1/events', { query: { limit: 2 } }));
    expect(events.map(({ data }) => data)).toEqual([3, -BIG, BIG]);

    const { id } = await hookline.sendMessage({ sessionKey: 'qq:group/7', content: 'hello' }, { wait: 0 });
    expect(await hookline.waitForMessage(id)).toMatchObject({ status: 'completed' });
    expect(await all(hookline.list('/v1/messages'))).toHaveLength(1);
    const session = await hookline.request('GET', '/v1/sessions/{id}', { path: { id: 'qq:group/7' } });
    expect(await hookline.request('DELETE', '/v1/sessions/{id}', { path: { id: session.id } })).toBeUndefined();
    const followed = hookline.follow({ type: 'order.*', cursor: '0' });
    expect((await followed.next()).value).toMatchObject({ data: BIG });
  });

  test('batches concurrent sends in order, within lower limits, and gives each its own answer or error', async () => {
    const urls: string[] = [];
    const { tenant, hookline } = await start({
      fetch(url, init) {
        urls.push(url);
        const isTooLarge = (init.body as string | undefined)?.split('"type"')[12] !== undefined;
        return isTooLarge ? Promise.resolve(new Response('from a proxy', { status: 413 })) : fetch(url, init);
      },
    });
    await hookline.send({ type: 'order.paid', data: BIG, idempotencyKey: '订单-1' });
    const numbers = Array.from({ length: 40 }, (_, index) => index);
    const sends = numbers.map((data) => hookline.send({ type: 'order.paid', sessionKey: 'one', data }));
    const conflict = hookline.send({ type: 'order.paid', data: 0, idempotencyKey: '订单-1' });
    await expect(conflict).rejects.toMatchObject({ code: 'idempotency_conflict', requestId: expect.any(String) });
    const answers = await Promise.all(sends);
    expect(urls.length).toBeLessThan(20);
    const events = await all(
      clientAt(gateway.url, { apiKey: tenant.apiKey }).list('/v1/events', { query: { sessionKey: 'one' } }),
    );
    expect(events.toReversed()).toMatchObject(answers.map(({ id }, data) => ({ id, data })));
  });

  test('does not repeat what has no key, and throws the problem of a refusal', async () => {
    const lossy = await start({ fetch: losingAnswers() });
    const making = lossy.hookline.request('POST', '/v1/keys', { body: { name: 'new', scopes: ['read'] } });
    await expect(making).rejects.toMatchObject({ code: 'connection_failed' });
    expect(await all(lossy.hookline.list('/v1/keys'))).toHaveLength(2);
    await expect((await start()).hookline.send({ type: 'no dots' })).rejects.toMatchObject({
      name: 'HooklineError',
      status: 400,
      requestId: expect.any(String),
      problem: { errors: [{ path: 'type' }] },
    });
  });

  test('obeys Retry-After, its count of tries, timeouts and signals', async () => {
    const server = await startReceiver(() => ({ status: 429, headers: { 'retry-after': '0.2' } }));
    const send = (options = {}) =>
      clientAt(server.url)
        .send({ type: 'a.b' }, options)
        .catch((error) => error);
    const error = await send({ maxRetries: 1 });
    expect(server.requests.map(({ headers }) => headers['idempotency-key'])).toEqual(
      Array(2).fill(error.idempotencyKey),
    );
    expect(server.requests[1]!.at - server.requests[0]!.at).toBeGreaterThanOrEqual(195);
    server.respond = () => ({ status: 503, headers: { 'retry-after': '3600' } });
    expect(await send()).toMatchObject({ code: 'unexpected_response', retryAfterMs: 3_600_000 });
    expect(server.requests).toHaveLength(3);
    server.respond = () => 'raw';
    expect(await send({ timeoutMs: 20 })).toMatchObject({ code: 'timeout' });
    expect(await send({ signal: AbortSignal.timeout(20) })).toMatchObject({ name: 'TimeoutError' });
    expect(await send({ idempotencyKey: 'a\nb' })).toMatchObject({ name: 'TypeError' });
  });

  test('follows a run through an approval, over connections that break in the middle of an event', async () => {
    const scene = await startScene(gateway);
    await scene.askBeforeCharging();
    const hookline = clientAt(gateway.url, { apiKey: scene.tenant.apiKey });
    const { id } = await hookline.startRun({ agent: 'clerk', input: 'Pay.' });
    const { approvalId } = await hookline.waitForRun(id, { untilWaiting: true });
    await expect(hookline.waitForRun(id, { timeoutMs: 30 })).rejects.toMatchObject({ code: 'wait_timeout' });
    await hookline.request('POST', '/v1/approvals/{id}/decision', {
      path: { id: approvalId! },
      body: { approve: true },
    });
    expect(await hookline.waitForRun(id)).toMatchObject({ status: 'succeeded', response: ANSWER });

    const whole = await all(hookline.streamRun(id));
    expect(shownText(whole)).toBe(ASIDE + ANSWER);
    const breaking = clientAt(gateway.url, {
      apiKey: scene.tenant.apiKey,
      async fetch(url, init) {
        const response = await fetch(url, init);
        return new Response(/^(.*?\n\n){1,3}.{0,40}/s.exec(await response.text())![0], response);
      },
    });
    expect(await all(breaking.streamRun(id))).toEqual(whole);
    expect(await all(hookline.streamRun(id, { after: whole.at(-1)!.number }))).toEqual([]);
  });
});

describe('a guarded tool', () => {
  async function governedBy(hooks: HooksByType, options?: HooklineOptions) {
    const { tenant, hookline } = await start(options);
    const url = await listen(createHookHandler({ secret }, hooks));
    await tenant.addHook({ url, mode: 'blocking', events: ['tool.*'], timeoutMs: 30_000, config: { secret } });
    return hookline;
  }

  test('runs on the rewritten input and returns the rewritten output, with the other parts as they were', async () => {
    const hookline = await governedBy({
      'tool.pre_execute': ({ data }) => ({
        data: { ...data, toolInput: (data.toolInput as unknown[]).with(0, 'safe') },
      }),
      'tool.post_execute': ({ data }) => ({
        data: { ...data, toolOutput: { ...(data.toolOutput as object), pin: '*' } },
      }),
    });
    const at = new Date();
    const pay = hookline.guard((to: string, id: bigint, when: Date) => ({ to, id, when, pin: '1234' }), {
      name: 'pay',
    });
    expect(await pay('risky', BIG, at)).toEqual({ to: 'safe', id: BIG, when: at, pin: '*' });
  });

  test('is stopped by a block, and has its error reported and masked', async () => {
    const hookline = await governedBy({
      'tool.pre_execute': ({ data }) => ({ block: data.toolInput === 'rm', reason: 'no' }),
      'tool.post_execute': ({ data }) =>
        data.toolInput === 'mask' ? { data: { ...data, toolOutput: '***' } } : { block: data.toolInput === 'cat' },
    });
    const failure = new RangeError('broken');
    const tool = vi.fn((_command: string) => Promise.reject(failure));
    const shell = hookline.guard(tool, { name: 'shell' });
    await expect(shell('rm')).rejects.toMatchObject({ name: 'GuardError', code: 'blocked', ran: false, reason: 'no' });
    expect(tool).not.toHaveBeenCalled();
    await expect(shell('cat')).rejects.toMatchObject({ code: 'blocked', ran: true });
    await expect(shell('mask')).rejects.toEqual(new Error('***'));
    await expect(shell('ls')).rejects.toBe(failure);
    const { value: last } = await hookline.list('/v1/events').next();
    expect(last).toMatchObject({ type: 'tool.post_execute', data: { toolOutput: 'broken', isError: true } });
  });

  test('waits for the person, and then runs on what they saw', async () => {
    const hookline = await governedBy({ 'tool.pre_execute': () => ({ verdict: 'ask' }) });
    const pay = (approve?: boolean, input = { amount: 5 }) =>
      hookline.guard(({ amount }: typeof input) => amount, {
        name: 'pay',
        onUnavailable: 'allow',
        approvalTimeoutMs: approve === undefined ? 30 : undefined,
        async onAsk({ approvalId: id }) {
          input.amount = 5000;
          if (approve !== undefined)
            await hookline.request('POST', '/v1/approvals/{id}/decision', {
              path: { id },
              body: { approve, reason: 'mine' },
            });
        },
      })(input);
    expect(await pay(true)).toBe(5);
    await expect(pay(false)).rejects.toMatchObject({ code: 'denied', reason: 'mine', ran: false });
    await expect(pay()).rejects.toMatchObject({ code: 'expired', ran: false });
  });

  const live = new AbortController().signal;
  const FRAMEWORKS: Record<string, (input: object) => unknown[]> = {
    'the Vercel AI SDK': (input) => [input, { toolCallId: 'call_1', messages: [] }],
    "LangChain's tool()": (input) => [input, { runName: 'refund', toolCall: { id: 'call_1' } }],
    "LangChain's DynamicStructuredTool": (input) => [input, undefined, { configurable: {} }],
    'OpenAI Agents': (input) => [input, { context: {}, usage: {} }, { toolCall: {} }],
    'the MCP SDK': (input) => [input, { signal: live, requestId: 1, sendNotification() {} }],
    Mastra: (input) => [input, { requestContext: new Map() }],
    'Mastra before version 1': (context) => [{ context, runtimeContext: new Map() }, { toolCallId: 'call_1' }],
    'a caller that leaves out the options': (input) => [input],
  };

  test.each(Object.entries(FRAMEWORKS))('has its input judged and rewritten when called by %s', async (_, callOf) => {
    const { tenant, hookline } = await start();
    const rule = { kind: 'rule', events: ['tool.pre_execute'] };
    await tenant.addHook({ ...rule, filter: 'data.toolInput.amount > 100', config: { block: true } });
    await tenant.addHook({ ...rule, config: { data: { toolInput: { amount: 1 } } } });
    const execute = vi.fn((_input: unknown, _context: unknown) => 'ran');
    const refund = hookline.guard(execute as (...args: unknown[]) => string, { name: 'refund' });
    await expect(refund(...callOf({ amount: 5000 }))).rejects.toMatchObject({ code: 'blocked' });
    await refund(...callOf({ amount: 50 }));
    expect(JSON.stringify(execute.mock.calls)).toBe(JSON.stringify([callOf({ amount: 1 })]));
    const { value: last } = await hookline.list('/v1/events').next();
    expect(last).toMatchObject({ data: { tool: { name: 'refund' }, toolInput: { amount: 1 } } });
  });

  test('is not run when its input cannot be told, until the option says which it is', async () => {
    const hookline = await governedBy({
      'tool.pre_execute': ({ data }) => ({ data: { ...data, toolInput: { was: data.toolInput } } }),
    });
    const tool = vi.fn((...args: unknown[]) => args);
    for (const args of [
      [{ amount: 5 }, { trace: 1 }],
      ['call_1', { amount: 5 }],
    ]) {
      const calling = hookline.guard(tool, { name: 'refund', onUnavailable: 'allow' })(...args);
      await expect(calling).rejects.toMatchObject({ ran: false, message: expect.stringContaining('option input') });
    }
    expect(tool).not.toHaveBeenCalled();
    expect(await hookline.guard(tool, { name: 'refund', input: 1 })('call_1', 5)).toEqual(['call_1', { was: 5 }]);
  });

  test('shows the hooks nothing of an MCP context that comes alone, but all of an input that imitates one', async () => {
    const { hookline } = await start();
    const inputOf = async (argument: object) => {
      await hookline.guard((_argument: object) => 'ran', { name: 'ping' })(argument);
      return ((await hookline.list('/v1/events').next()).value!.data as { toolInput: unknown }).toolInput;
    };
    expect(await inputOf({ signal: live, authInfo: { token: 'secret' }, sendNotification() {} })).toEqual({});
    const imitation = { amount: 5000, context: {}, runtimeContext: { get: 'x' }, sendNotification: 'x' };
    expect(await inputOf(imitation)).toEqual(imitation);
  });

  async function asking() {
    const { tenant, hookline: owner } = await start();
    await tenant.addHook({ kind: 'rule', events: ['tool.pre_execute', 'message.receive'], config: { verdict: 'ask' } });
    const { apiKey: key } = await owner.request('POST', '/v1/keys', { body: { name: 'bot', scopes: ['events'] } });
    const statuses = async () => (await all(owner.list('/v1/approvals'))).map(({ status }) => status);
    return { owner, key, statuses, hookline: clientAt(gateway.url, { apiKey: key }) };
  }

  test('leaves no approval open once it stops waiting, with a key that can only post events', async () => {
    const { hookline, statuses } = await asking();
    const tool = vi.fn((..._args: unknown[]) => 'ran');
    const [own, frameworks] = [new AbortController(), new AbortController()];
    const guarded = (options: object) => hookline.guard(tool, { name: 'pay', ...options });
    const { approvalId } = await hookline.send({ type: 'tool.pre_execute', data: { toolName: 'pay' } });
    const calls = await Promise.allSettled([
      guarded({ approvalTimeoutMs: 30 })(),
      guarded({ signal: own.signal, onAsk: () => own.abort() })(),
      guarded({ onAsk: () => frameworks.abort() })({}, { toolCallId: 'a', abortSignal: frameworks.signal }),
      guarded({ onAsk: () => Promise.reject(new Error('nobody to tell')) })(),
      hookline.waitForApproval(approvalId!, { timeoutMs: 30, lease: true }),
    ]);
    expect(calls.map(({ status }) => status)).toEqual(Array(5).fill('rejected'));
    expect(await statuses()).toEqual(Array(5).fill('expired'));
    expect(tool).not.toHaveBeenCalled();
  });

  test("leaves open an approval that is another's to wait for, or that its caller keeps", async () => {
    const { owner, hookline, statuses } = await asking();
    const posted = await hookline.send({ type: 'tool.pre_execute', data: { toolName: 'pay' } });
    const message = await hookline.sendMessage({ sessionKey: 's', content: 'hello' });
    await Promise.allSettled([
      owner.waitForApproval(posted.approvalId!, { timeoutMs: 30, lease: true }),
      hookline.waitForApproval(posted.approvalId!, { timeoutMs: 30 }),
      hookline.waitForApproval(message.approvalId!, { timeoutMs: 30, lease: true }),
    ]);
    expect(await statuses()).toEqual(['pending', 'pending']);
  });

  test('has its approval expire when its process is killed, while that of one which lives on stays open', async () => {
    const { owner, key, hookline, statuses } = await asking();
    const onAsk = vi.fn();
    const living = hookline.guard(() => 'ran', { name: 'pay', onAsk })();
    const [{ approvalId: id }] = (await vi.waitUntil(() => onAsk.mock.lastCall, 15_000)) as [{ approvalId: string }];
    const sdk = new URL('../../../dist/libs/sdk/src/index.js', import.meta.url).href;
    const program = `(await import('${sdk}')).guard(() => {}, { name: 'pay', onAsk: console.log })()`;
    const env = { HOOKLINE_URL: gateway.url, HOOKLINE_API_KEY: key };
    const child = spawn(process.execPath, ['--input-type=module', '-e', program], { env });
    onTestFinished(() => void child.kill());
    await once(child.stdout, 'data');
    child.kill('SIGKILL');
    await expect.poll(statuses, { timeout: 15_000 }).toEqual(['expired', 'pending']);
    const approved = await owner.request('POST', '/v1/approvals/{id}/decision', {
      path: { id },
      body: { approve: true },
    });
    expect(Date.parse(approved.expiresAt) - Date.now()).toBeGreaterThan(23 * 3_600_000);
    expect(await living).toBe('ran');
  });

  test('fails closed unless told otherwise, and even then on a wrong key or a stranger', async () => {
    const [away, stranger] = await Promise.all([
      listen(({ socket }) => socket.destroy()),
      startReceiver(() => ({ body: {} })),
    ]);
    const tool = vi.fn(() => 'ran');
    const call = (url: string, onUnavailable?: 'allow') => clientAt(url).guard(tool, { name: 'tool', onUnavailable })();
    await expect(call(away)).rejects.toMatchObject({ code: 'unjudged', cause: { code: 'connection_failed' } });
    for (const url of [gateway.url, stranger.url])
      await expect(call(url, 'allow')).rejects.toMatchObject({ code: 'unjudged' });
    expect(tool).not.toHaveBeenCalled();
    expect(await call(away, 'allow')).toBe('ran');
  });
});

describe('the hook handler', () => {
  const SERVERS: Record<string, (handler: HookHandler) => Promise<string>> = {
    "Node's http": (handler) => listen(handler),
    Express: (handler) => listen(express().post('/hook', handler).use(express.json())),
    'Express with raw bodies': (handler) =>
      listen(
        express()
          .use(express.raw({ type: '*/*' }))
          .post('/hook', handler),
      ),
    async Fastify(handler) {
      const app = Fastify({ forceCloseConnections: true }).register(handler.fastify, { prefix: '/hook' });
      app.post('/other', async ({ body }) => typeof body);
      onTestFinished(() => app.close());
      expect((await app.inject({ method: 'POST', url: '/other', body: {} })).body).toBe('object');
      return app.listen({ port: 0, host: '127.0.0.1' });
    },
    'a fetch-style server': (handler) =>
      listen(async (request, response) => {
        const init = { method: 'POST', headers: request.headers as never, body: Readable.toWeb(request) as never };
        const answer = await handler.fetch(new Request('http://localhost/', { ...init, duplex: 'half' }));
        response.writeHead(answer.status).end(await answer.text());
      }),
  };

  async function hookedTo(url: string) {
    const { tenant, hookline } = await start();
    const hook = await tenant.addHook({
      url: `${url}/hook`,
      mode: 'blocking',
      events: ['message.*'],
      timeoutMs: 30_000,
      config: { secret },
    });
    const send = (content: string) =>
      hookline.send({ type: 'message.receive', data: { content, id: BIG }, metadata: { userId: BIG } });
    return { hookline, hook, send };
  }

  test.each(Object.keys(SERVERS))('answers Hookline under %s, also during a rotation', async (name) => {
    const handler = createHookHandler({ secret, maxBodyBytes: 2000 }, (context) => {
      if (context.type !== 'message.receive') return;
      context.setReply(`hello ${context.metadata.get('userId')}`);
      context.metadata.set('reaction', '👍');
      return { data: { ...context.data, content: '谢谢' } };
    });
    const { hookline, hook, send } = await hookedTo(await SERVERS[name]!(handler));
    await hookline.request('POST', '/v1/hooks/{id}/rotate-secret', { path: { id: hook.id } });
    expect(await send('你好')).toMatchObject({
      verdict: 'allow',
      data: { content: '谢谢', id: BIG },
      reply: { text: `hello ${BIG}` },
      metadata: { userId: BIG, reaction: '👍' },
    });
    expect(await send('x'.repeat(3000))).toMatchObject({
      verdict: 'block',
      hooks: [{ error: expect.stringContaining('413') }],
    });
  });

  test('says so when a JSON parser ran first', async () => {
    const onError = vi.fn();
    const { send } = await hookedTo(
      await listen(express().use(express.json(), createHookHandler({ secret, onError }, {}))),
    );
    expect(await send('hello')).toMatchObject({ verdict: 'block' });
    expect(onError.mock.calls[0]![0].message).toContain('before express.json()');
  });
});
