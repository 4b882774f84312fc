import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { PROTOCOLS } from '../../support/model-stand-in.js';
import { CLI } from '../../support/processes.js';
import { ANSWER, ASIDE, isMidAnswer, type Scene, shownText, startScene } from '../../support/runs.js';

const gateway = useGateway();
const PLAN = { json: { goal: 'pay', steps: [{ title: 'charge the card', description: 'once' }] } };

const cancel = (scene: Scene, id: string) => scene.post(`/v1/runs/${id}/cancel`, {});
const approvals = async ({ tenant }: Scene) => (await tenant.request('GET', '/v1/approvals')).body.items;

describe('the stream', () => {
  test('goes on from any event, in another api process, with no gap and no repeat', async () => {
    const other = await gateway.start('api');
    const scene = await startScene(gateway, { holdAt: 'tool charge' });
    const id = await scene.start();
    const first = scene.follow(id);
    await expect.poll(() => first.events.at(-1)).toMatchObject({ type: 'tool_start', name: 'charge' });
    first.leave();
    const second = scene.follow(id, { url: other.url, after: first.events.at(-1).number });
    scene.release();

    const events = [...first.events, ...(await second.ended)];
    expect(events.map(({ number }) => number)).toEqual(events.map((_, index) => index + 1));
    expect(shownText(events)).toBe(ASIDE + ANSWER);
    for (let after = 1; after < events.length; after++)
      expect(await scene.follow(id, { url: other.url, after }).ended).toEqual(events.slice(after));
    const resume = (last: string) =>
      scene.tenant.request('GET', `/v1/runs/${id}/stream`, undefined, { 'last-event-id': last });
    expect(await resume(`${events.length}`)).toMatchObject({ status: 204 });
    expect(await resume('soon')).toMatchObject({ status: 400, text: expect.stringContaining('Last-Event-ID') });
    expect(await (await gateway.addTenant()).request('GET', `/v1/runs/${id}/stream`)).toMatchObject({ status: 404 });
    await other.stop();
  });

  test('says that a run waits only once it can be answered', async () => {
    const scene = await startScene(gateway);
    scene.model.script = [PLAN, 'Done.'];
    const id = await scene.start({ mode: 'plan' });
    const { events, ended } = scene.follow(id);
    await expect.poll(() => events.at(-1), { interval: 1 }).toMatchObject({ status: 'waiting' });
    await scene.post(`/v1/runs/${id}/plan`, {});
    expect((await ended).at(-1)).toMatchObject({ status: 'succeeded' });
  });
});

describe('cancelling', () => {
  test.each(PROTOCOLS)('hangs up on a model that is streaming, through the %s SDK', async (protocol) => {
    const scene = await startScene(gateway, { protocol, holdAt: 'streaming' });
    const id = await scene.start();
    const { events, ended } = scene.follow(id);
    await expect.poll(() => isMidAnswer(events)).toBe(true);
    expect(scene.model.answering).toBe(1);
    expect(await cancel(scene, id)).toMatchObject({ status: 'cancelled', response: null });
    await expect.poll(() => scene.model.answering).toBe(0);
    expect((await ended).at(-1)).toMatchObject({ type: 'done', status: 'cancelled' });
  });

  test("hangs up on a tool, skips a queued run, and passes the session's turn on", async () => {
    const scene = await startScene(gateway, { holdAt: 'tool lookup' });
    const start = (input: string) => scene.start({ sessionKey: 'one', input });
    const [inTool, queued, last] = [await start('first'), await start('second'), await start('third')];
    await expect.poll(() => scene.count('tool lookup')).toBe(1);
    expect(await cancel(scene, queued)).toMatchObject({ status: 'cancelled', startedAt: null });
    await cancel(scene, inTool);
    await expect.poll(() => scene.hungUp()).toBe(1);
    expect(await scene.run(last, 30)).toMatchObject({ status: 'succeeded' });
    // The two that were cancelled are turns of their own, after which the stand-in answers at once.
    expect(scene.model.requests.map(({ turn, user }) => [turn, user])).toEqual([
      [0, 'first'],
      [2, 'third'],
    ]);
    expect(scene.count('tool charge')).toBe(0);
    expect(await cancel(scene, inTool)).toMatchObject({ status: 'cancelled' });
    await expect(cancel(scene, last)).rejects.toThrow('already ended as succeeded');
  });

  test("withdraws all of a waiting run's approvals, and nobody else's", async () => {
    const scene = await startScene(gateway);
    scene.model.script = { toolCalls: [1, 2].map((page) => ({ name: 'lookup', input: { page } })) };
    await scene.tenant.addHook({ kind: 'rule', events: ['tool.pre_execute'], config: { verdict: 'ask' } });
    await scene.tenant.send({ type: 'tool.pre_execute', sessionKey: 'one' });
    const id = await scene.start({ sessionKey: 'one' });
    expect(await scene.run(id, 30)).toMatchObject({ status: 'waiting' });
    await cancel(scene, id);
    expect(await approvals(scene)).toMatchObject([{ status: 'expired' }, { status: 'expired' }, { status: 'pending' }]);
  });

  test('withdraws an approval that a hook asks for afterwards', async () => {
    const scene = await startScene(gateway, { governed: true, holdAt: 'tool.pre_execute charge' });
    await scene.askBeforeCharging();
    const id = await scene.start();
    await expect.poll(() => scene.count('tool.pre_execute charge')).toBe(1);
    await cancel(scene, id);
    scene.release();
    await expect.poll(() => approvals(scene)).toMatchObject([{ status: 'expired' }]);
    expect(scene.count('tool charge')).toBe(0);
  });
});

describe('hookline run', () => {
  /** Without `input`, standard input stays open and silent. */
  function command({ tenant }: Scene, args: string[], { input, ...env }: Record<string, string> = {}) {
    const child = spawn(process.execPath, [CLI, 'run', ...args], {
      env: { HOOKLINE_URL: gateway.url, HOOKLINE_API_KEY: tenant.apiKey, ...env },
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    const printed = { out: '', err: '' };
    child.stdout.setEncoding('utf8').on('data', (text: string) => (printed.out += text));
    child.stderr.setEncoding('utf8').on('data', (text: string) => (printed.err += text));
    if (input !== undefined) child.stdin.end(input);
    return {
      child,
      says: (text: string) => expect.poll(() => printed.err).toContain(text),
      ended: once(child, 'close').then(([code]) => ({ code, ...printed })),
    };
  }

  /** A way to the gateway whose connections can be cut. */
  async function startRelay() {
    const sockets: Socket[] = [];
    const server = createServer((near) => {
      const far = connect(Number(new URL(gateway.url).port), '127.0.0.1');
      for (const socket of [near, far]) sockets.push(socket.on('error', () => {}));
      near.pipe(far).pipe(near);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const cut = () => sockets.splice(0).forEach((socket) => socket.destroy());
    onTestFinished(() => (cut(), void server.close()));
    return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, cut };
  }

  test('runs the only agent, asks for an approval, and misses nothing when its connection is cut', async () => {
    const [scene, relay] = [await startScene(gateway, { holdAt: 'tool charge' }), await startRelay()];
    await scene.askBeforeCharging();
    const run = command(scene, ['Pay', 'up.', '--session', '张三'], { HOOKLINE_URL: relay.url, input: 'hm\r\nY\r\n' });
    await run.says('→ charge');
    relay.cut();
    scene.release();
    const { code, out, err } = await run.ended;
    expect({ code, out }).toEqual({ code: 0, out: `${ANSWER}\n` });
    expect(err).toContain('Approval needed for tool.pre_execute: it costs money\n  charge {}\nApprove? [y/n]');
    expect(err.match(/^(First the order|[→←] \w+|\[connection lost)/gm)).toEqual([
      'First the order',
      '→ lookup',
      '← lookup',
      '→ charge',
      '[connection lost',
      '← charge',
    ]);
    expect(scene.model.requests[0]!.user).toContain('Pay up.');
    expect((await scene.tenant.request('GET', '/v1/runs')).body.items).toMatchObject([{ sessionKey: '张三' }]);
  });

  test('shows all of what it asks about, and says when someone else decided', async () => {
    const scene = await startScene(gateway);
    scene.model.script = [{ toolCalls: [{ name: 'charge', input: { to: 'a\u200bb\u3164' } }] }, ANSWER];
    await scene.askBeforeCharging();
    const run = command(scene, ['Pay.']);
    await run.says('Approve?');
    await scene.post(`/v1/approvals/${(await approvals(scene))[0].id}/decision`, { approve: false });
    expect((await run.ended).err).toContain(
      '  charge {"to":"a\\u200bb\\u3164"}\nApprove? [y/n] \nThis was settled elsewhere',
    );
  });

  test('passes a refusal and its reason on to the model', async () => {
    const scene = await startScene(gateway);
    await scene.askBeforeCharging();
    expect(await command(scene, ['Pay.'], { input: 'no too dear\n' }).ended).toMatchObject({ code: 0 });
    expect(scene.model.requests.at(-1)!.toolResults[1]!.text).toContain('too dear');
    expect(scene.count('tool charge')).toBe(0);
  });

  test.each([
    ['there is no input', { input: '' }, 'There is no input'],
    ['its key may not approve', { input: 'y\n' }, 'This key may not approve'],
    ['nobody answers', {}, 'Approve?'],
  ])('waits for someone else to decide when %s', async (_, input, advice) => {
    const scene = await startScene(gateway);
    await scene.askBeforeCharging();
    const { apiKey } = await scene.post('/v1/keys', { name: 'narrow', scopes: ['events'] });
    const run = command(scene, ['Pay.', '--agent', 'clerk'], { ...input, HOOKLINE_API_KEY: apiKey });
    await run.says(advice);
    const route = `/v1/approvals/${(await approvals(scene))[0].id}/decision`;
    if ('input' in input) await run.says(route);
    await scene.post(route, { approve: true });
    expect(await run.ended).toMatchObject({ code: 0, out: `${ANSWER}\n` });
  });

  test('shows a plan, and follows it or cancels the run', async () => {
    const scene = await startScene(gateway);
    scene.model.script = [PLAN, PLAN, 'Paid.\u001b[2J\u009b'];
    expect(await command(scene, ['Pay.', '--mode', 'plan'], { input: 'n\n' }).ended).toMatchObject({
      code: 1,
      err: expect.stringMatching(/1\. charge the card: once\nFollow this plan\?[^]*cancelled/),
    });
    const { code, out } = await command(scene, ['Pay.', '--mode=plan', '--json', '--user=7'], { input: 'y\n' }).ended;
    const lines = out.trimEnd().split('\n');
    expect(code).toBe(0);
    expect(lines.join('')).not.toMatch(/\p{Cc}/u);
    expect(lines.map((line) => JSON.parse(line)).at(-1)).toMatchObject({ response: 'Paid.\u001b[2J\u009b' });
    const { items } = (await scene.tenant.request('GET', '/v1/events?type=message.send')).body;
    expect(items).toMatchObject([{ metadata: { userId: '7' } }]);
  });

  test('cancels the run on Ctrl-C', async () => {
    const scene = await startScene(gateway);
    await scene.askBeforeCharging();
    const run = command(scene, ['Pay.']);
    await run.says('Approve?');
    run.child.kill('SIGINT');
    expect(await run.ended).toMatchObject({ code: 130, out: '' });
    expect((await scene.tenant.request('GET', '/v1/runs')).body.items).toMatchObject([{ status: 'cancelled' }]);
  });

  test('says why a run failed or could not start', async () => {
    const scene = await startScene(gateway);
    const fails = async (code: number, text: string, ...args: [string[], Record<string, string>?]) =>
      expect(await command(scene, ...args).ended).toEqual({ code, out: '', err: expect.stringContaining(text) });
    const config = { verdict: 'block', reason: 'not\u001b[2J today' };
    await scene.tenant.addHook({ kind: 'rule', events: ['message.generate'], config });
    await fails(1, 'the run failed: the input was blocked: not\\u001b[2J today', ['Pay.']);
    await scene.post('/v1/agents', { name: 'other', connection: 'model', model: 'any' });
    await fails(1, 'several agents; choose with --agent', ['Pay.']);
    const { apiKey } = await scene.post('/v1/keys', { name: 'narrow', scopes: ['events'] });
    await fails(2, 'name one with --agent', ['Pay.'], { HOOKLINE_API_KEY: apiKey });
  });
});
