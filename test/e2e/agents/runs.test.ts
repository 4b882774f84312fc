import { describe, expect, test } from 'vitest';
import { Vault } from '#platform';
import { avoidMidnight } from '../../support/clock.js';
import { useGateway } from '../../support/gateway.js';
import {
  type Protocol,
  PROTOCOLS,
  type Script,
  type StandInOptions,
  startModelStandIn,
} from '../../support/model-stand-in.js';
import { query } from '../../support/postgres.js';
import { startReceiver } from '../../support/receiver.js';
import { storedText } from '../../support/stored-text.js';
import { rawRequest } from '../../support/tenant.js';

const SECRET_KEY = 'a secret key that only these tests know';
const gateway = useGateway({ env: { HOOKLINE_SECRET_KEY: SECRET_KEY, HOOKLINE_MAX_UNFINISHED_RUNS: '3' } });

function gate() {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}

/** A tenant with an agent named helper. */
async function stage(
  script: Script,
  settings: object = {},
  protocol: Protocol = 'anthropic',
  options?: StandInOptions,
) {
  const [tenant, model] = await Promise.all([gateway.addTenant(), startModelStandIn(script, options)]);
  const get = async (path: string) => (await tenant.request('GET', `/v1/${path}`)).body;
  const post = async (path: string, body?: object, headers?: Record<string, string>) => {
    const answer = await tenant.request('POST', `/v1/${path}`, body, headers);
    expect(answer.status, answer.text).toBeLessThan(300);
    return answer.body;
  };
  const connection = await post('connections', model.connection(protocol, 'model'));
  const agent = await post('agents', { name: 'helper', connection: 'model', model: model.model, ...settings });
  const start = (run: object = {}, headers?: Record<string, string>) =>
    post('runs', { agent: 'helper', input: 'hi', ...run }, headers);
  const rest = ({ id }: { id: string }) => get(`runs/${id}?wait=50`);
  return {
    tenant,
    model,
    connection,
    agent,
    get,
    post,
    start,
    /** Waits until the run has ended or needs a person. */
    rest,
    run: async (run?: object) => rest(await start(run)),
    /** The run's whole stream. */
    feed: async ({ id }: { id: string }) => {
      const { text } = await tenant.request('GET', `/v1/runs/${id}/stream`);
      return [...text.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data!));
    },
    rule: (event: string, config: object, filter?: string) =>
      tenant.addHook({ kind: 'rule', events: [event], config, filter }),
  };
}

/** What a watcher who heeds `reset` is left with. */
function textIn(entries: any[]) {
  const fromReset = entries.slice(entries.findLastIndex(({ type }) => type === 'reset') + 1);
  return fromReset.map(({ type, text }) => (type === 'text' ? text : '')).join('');
}

/** All that the database holds, with these runs' encrypted parts opened. */
async function everythingStored(runIds: string[]) {
  const [row] = await query(gateway.databaseUrl, 'SELECT wrapped_key AS "wrappedKey" FROM hookline.installation');
  const installation = { createMany() {}, findUniqueOrThrow: () => row };
  const vault = await Vault.open({ prisma: { installation } } as any, SECRET_KEY);
  const sealed = await query(
    gateway.databaseUrl,
    `SELECT * FROM (SELECT id, unnest(ARRAY[task, progress, outcome]) AS bytes FROM hookline.runs
       UNION ALL SELECT run_id, value FROM hookline.run_steps
       UNION ALL SELECT run_id, entries FROM hookline.run_feed) AS parts WHERE id = ANY ($1) AND bytes IS NOT NULL`,
    [runIds],
  );
  return [await storedText(gateway.databaseUrl), ...sealed.map(({ id, bytes }) => vault.decryptText(bytes, id))].join();
}

describe.each(PROTOCOLS)('through the %s SDK', (protocol) => {
  test('a run of several steps streams, is blocked once, is approved once and finishes', async () => {
    const pay = (amount: number) => ({ toolCalls: [{ name: 'pay', input: { amount } }] });
    const lookUps = ['a', 'b', 'c'].map((invoice) => ({ name: 'look_up', input: { invoice } }));
    const { model, post, start, rest, feed, rule, get } = await stage(
      [
        { thinking: 'First the invoices.', text: 'Looking. ', toolCalls: lookUps, fragment: 4 },
        pay(9000),
        pay(90),
        { text: '已付款 90。', fragment: 2 },
      ],
      { tools: ['look_up', 'pay'], thinking: 'low' },
      protocol,
    );
    const service = await startReceiver((_, { path }) => ({ body: path === '/pay' ? 'paid' : 'owed: 30' }));
    for (const [name, readOnly] of [['look_up', true] as const, ['pay', false] as const])
      await post('tools', {
        name,
        description: name,
        inputSchema: { type: 'object' },
        url: `${service.url}/${name}`,
        readOnly,
      });
    await rule('tool.pre_execute', { verdict: 'block', reason: 'too much' }, 'data.toolInput.amount > 1000');
    await rule('tool.pre_execute', { verdict: 'ask' }, "data.toolName == 'pay'");
    const payments = () => service.requests.filter(({ path }) => path === '/pay').map(({ body }) => body);

    const run = await start({ sessionKey: 'qq:group/7' });
    const watching = feed(run);
    const { status, approvalId } = await rest(run);
    expect([status, payments()]).toEqual(['waiting', []]);
    await post(`approvals/${approvalId}/decision`, { approve: true });

    const entries = await watching;
    expect(entries.at(-1)).toMatchObject({
      type: 'done',
      status: 'succeeded',
      response: '已付款 90。',
      error: null,
      iterations: 4,
      usage: { inputTokens: 400, outputTokens: 80 },
      toolCalls: [
        ...lookUps.map((call) => ({ ...call, output: 'owed: 30', isError: false })),
        { name: 'pay', error: 'blocked' },
        { name: 'pay', input: { amount: 90 }, output: 'paid', isError: false },
      ],
    });
    const kinds = entries.map((entry) => (entry.type === 'status' ? entry.status : entry.type));
    expect(kinds.filter((kind, at) => kind !== kinds[at - 1]).join(' ')).toBe(
      'running thinking text tool_start tool_end waiting running tool_start tool_end text done',
    );
    expect(textIn(entries)).toBe('Looking. 已付款 90。');
    expect(payments()).toEqual([expect.stringContaining('"amount":90}')]);
    expect(model.requests).toHaveLength(4);
    expect(model.requests[2]!.toolResults[3]!.text).toContain('the call was blocked: too much');
    expect(model.refusals).toEqual([]);
    const { items } = await get('events?type=tool.pre_execute');
    expect(items.map(({ verdict }: any) => verdict)).toEqual(['allow', 'block', 'allow', 'allow', 'allow']);
    expect(items[0]).toMatchObject({ sessionKey: 'qq:group/7', actor: { type: 'run', id: run.id, name: 'helper' } });
  });

  test('a plan waits, is edited, and is followed step by step', async () => {
    const calls = [
      { name: 'plan_update', input: { step: 2, status: 'done' } },
      { name: 'nothing', input: {} },
      { name: 'plan_update', arguments: '{"step": ' },
    ];
    const { model, post, run, feed } = await stage(
      [
        { json: { goal: 'greet', steps: [{ title: 'wave', description: '' }] } },
        { text: 'Starting.', toolCalls: calls },
        { text: 'Hello there.', fragment: 3 },
      ],
      {},
      protocol,
    );
    const waiting = await run({ mode: 'plan' });
    expect(waiting).toMatchObject({ status: 'waiting', plan: { goal: 'greet' } });

    await post(`runs/${waiting.id}/plan`, { steps: [{ title: 'bow' }, { title: 'wave' }] });
    const entries = await feed(waiting);
    expect(entries.at(-1)).toMatchObject({
      type: 'done',
      status: 'succeeded',
      response: 'Hello there.',
      iterations: 2,
      toolCalls: [{ isError: false }, { error: 'not_found' }, { error: 'invalid_input' }],
      plan: {
        steps: [
          { title: 'bow', status: 'pending' },
          { title: 'wave', status: 'done' },
        ],
      },
    });
    expect(textIn(entries)).toBe('Starting.Hello there.');
    expect(model.refusals).toEqual([]);
  });

  test('routing and reflection ask in a form that the provider takes', async () => {
    const review = { json: { needsRevision: true, feedback: 'Be polite.', confidence: 0.2, issues: [] } };
    const script = [{ json: { route: 'chat' } }, 'What?', review, 'Hello!'];
    const { run } = await stage(script, { routing: true, reflection: true }, protocol);
    expect(await run()).toMatchObject({ response: 'Hello!', iterations: 2, usage: { inputTokens: 400 } });
  });

  test('a wrong key fails the run at once, in plain words', async () => {
    const { tenant, model, connection, run } = await stage('ok', {}, protocol);
    await tenant.request('PATCH', `/v1/connections/${connection.id}`, { apiKey: 'sk-wrong-key' });
    expect(await run()).toMatchObject({
      status: 'failed',
      response: null,
      error: `the service of connection "model" refused the key; check the connection's apiKey (401)`,
    });
    expect(model.refusals).toHaveLength(1);
  });

  test('429, overload and a cut stream are tried again without repeating a tool', async () => {
    const text = 'The whole of a rather long answer, with a NUL \0 in it.';
    const update = { toolCalls: [{ name: 'plan_update', input: { step: 1, status: 'done' } }] };
    const { model, start, feed, get } = await stage(
      [
        { fail: 'overloaded' },
        { json: { route: 'complex' } },
        { json: { goal: 'answer', steps: [{ title: 'answer', description: '' }] } },
        update,
        { fail: 'rate_limit', retryAfter: 0 },
        { text, fragment: 2, cut: 'reset' },
        text,
      ],
      { routing: true },
      protocol,
    );
    const entries = await feed(await start());
    expect(entries.at(-1)).toMatchObject({ status: 'succeeded', response: text, toolCalls: [{ isError: false }] });
    expect(textIn(entries)).toBe(text);
    expect(model.requests).toHaveLength(7);
    expect((await get('events?type=tool.post_execute')).items).toHaveLength(1);
  });

  test('runs of one session take turns and see its history, and another session does not wait', async () => {
    let release = () => {};
    const held = new Promise<void>((resolve) => (release = resolve));
    const { tenant, model, start, rest, run, get } = await stage(
      async ({ user }) => {
        if (user === 'one') await held;
        return `re: ${user}`;
      },
      {},
      protocol,
    );
    await tenant.send({ sessionKey: '张三', data: { role: 'assistant', content: 'Welcome.' } });
    const first = await start({ sessionKey: '张三', input: 'one' });
    const second = await start({ sessionKey: '张三', input: 'two' });
    expect(await run({ sessionKey: 'other', input: 'three' })).toMatchObject({ response: 're: three' });
    expect(await get(`runs/${second.id}`)).toMatchObject({ status: 'queued', startedAt: null });

    release();
    expect([await rest(first), await rest(second)]).toMatchObject([{ response: 're: one' }, { response: 're: two' }]);
    const seen = (input: string) => {
      const { messages } = model.requests.find(({ user }) => user === input)!.body;
      return JSON.stringify(messages.filter(({ role }: any) => role !== 'system')).match(
        /Welcome|(re: )?\b(one|two|three)/g,
      );
    };
    expect(['one', 'two', 'three'].map(seen)).toEqual([
      ['Welcome', 'one'],
      ['Welcome', 'one', 're: one', 'two'],
      ['three'],
    ]);
  });

  test('warming sends the prefix that the run then sends, once a minute', async () => {
    const { model, post, run } = await stage('ok', { instructions: 'Be brief.', tools: ['*'] }, protocol);
    expect(await post('agents/helper/warm')).toMatchObject({ inputTokens: 100 });
    expect(await post('agents/helper/warm', {})).toMatchObject({ inputTokens: 0 });
    const { usage } = await run();
    const [warming, real] = model.requests.map(({ system, body }) => [system, body.system, body.tools]);
    expect(model.requests).toHaveLength(2);
    expect(real).toEqual(warming);
    if (protocol === 'anthropic') expect(usage.cacheReadTokens).toBeGreaterThan(0);
  });
});

test('the same idempotency key gives the same run, and with another body a 409', async () => {
  const { tenant, model, start, rest, get } = await stage('ok');
  const key = { 'Idempotency-Key': 'once' };
  const runs = await Promise.all(Array.from({ length: 10 }, () => start({}, key)));
  expect(new Set(runs.map(({ id }) => id)).size).toBe(1);
  const ended = await rest(runs[0]);
  expect(await start({}, key)).toEqual(ended);
  const other = await tenant.request('POST', '/v1/runs', { agent: 'helper', input: 'bye' }, key);
  expect(other.body).toMatchObject({ status: 409, code: 'idempotency_conflict' });
  expect([model.requests.length, (await get('runs')).items.length]).toEqual([1, 1]);
});

test('a repeated request gets its first run at the limit of unfinished runs, and once the agent is deleted', async () => {
  const { tenant, agent, start, rule } = await stage('ok');
  await rule('message.generate', { verdict: 'ask' });
  const send = async (key: string, input = 'hi') =>
    (await tenant.request('POST', '/v1/runs', { agent: 'helper', input }, { 'Idempotency-Key': key })).body;
  const { id } = await send('once');
  await Promise.all([start(), start()]);
  const answers = () => Promise.all([send('once'), send('new'), send('once', 'bye')]);
  expect(await answers()).toMatchObject([{ id }, { status: 429 }, { status: 429 }]);
  await tenant.request('DELETE', `/v1/agents/${agent.id}`);
  expect(await answers()).toMatchObject([{ id }, { status: 400 }, { status: 400 }]);
});

test('a key with only the scope events reaches its own runs and approvals, and decides none', async () => {
  const { post, rule, rest } = await stage('ok');
  await rule('message.send', { verdict: 'ask' });
  const keyWith = async (scope: string) => {
    const { apiKey } = await post('keys', { name: scope, scopes: [scope] });
    return (method: string, path: string, body?: object) =>
      rawRequest(`${gateway.url}/v1/${path}`, method, body, { authorization: `Bearer ${apiKey}` });
  };
  const [owner, other, reader] = [await keyWith('events'), await keyWith('events'), await keyWith('read')];
  const { id, approvalId } = await rest((await owner('POST', 'runs', { agent: 'helper', input: 'hi' })).body);
  const statuses = async (method: string, path: string, body?: object) => [
    (await other(method, path, body)).status,
    (await reader(method, path, body)).status,
    (await owner(method, path, body)).status,
  ];
  expect(await statuses('GET', 'runs')).toEqual([403, 200, 403]);
  expect(await statuses('GET', `runs/${id}`)).toEqual([404, 200, 200]);
  expect(await statuses('GET', `approvals/${approvalId}`)).toEqual([404, 200, 200]);
  expect(await statuses('POST', `approvals/${approvalId}/decision`, { approve: true })).toEqual([403, 403, 403]);
  expect(await statuses('POST', `runs/${id}/plan`, {})).toEqual([404, 403, 409]);
  expect(await statuses('POST', `runs/${id}/cancel`)).toEqual([404, 403, 200]);
  expect(await statuses('GET', `runs/${id}/stream`)).toEqual([404, 200, 200]);
});

test('a blocked, muted or answered input never reaches the model, and a blocked one is not history', async () => {
  const { model, run, rule } = await stage('ok');
  await rule('message.generate', { verdict: 'block', reason: 'no spam' }, "data.content == 'spam'");
  await rule('message.generate', { verdict: 'mute' }, "data.content == 'aside'");
  await rule('message.generate', { reply: { text: 'pong' } }, "data.content == 'ping'");
  await rule('message.generate', { context: 'It is raining.' }, "data.content == 'weather?'");
  const say = (input: string) => run({ input, sessionKey: 'chat' });
  expect(await say('spam')).toMatchObject({ status: 'failed', error: 'the input was blocked: no spam' });
  expect(await say('aside')).toMatchObject({ status: 'succeeded', response: null, iterations: 0 });
  expect(await say('ping')).toMatchObject({ status: 'succeeded', response: 'pong', iterations: 0 });
  expect(model.requests).toEqual([]);
  await say('weather?');
  const sent = JSON.stringify(model.requests[0]!.body.messages);
  expect(sent.match(/spam|aside|ping|pong|raining|weather/g)).toEqual(['aside', 'ping', 'pong', 'raining', 'weather']);
});

test('text that a hook redacts from an input reaches no model and is stored nowhere', async () => {
  const { model, start, rest, rule, post, feed } = await stage(({ user }) => `You said: ${user}`);
  await rule('message.generate', { verdict: 'block' }, "data.content.startsWith('spam')");
  await rule('message.generate', { redact: [{ pattern: 'pin-\\d+' }] });
  await rule('message.send', { verdict: 'ask' });
  const request = { metadata: { note: 'pin-4711' }, sessionKey: 'chat' };
  const blocked = await start({ ...request, input: 'spam pin-4711' });
  const run = await rest(await start({ ...request, input: 'Mine is pin-4711.' }, { 'Idempotency-Key': 'once' }));
  // While it waits, its steps are still there.
  const stored = await everythingStored([blocked.id, run.id]);
  expect(stored).toContain('"stopReason":"end"');
  expect(stored).not.toContain('pin-4711');
  expect(model.requests.map(({ user }) => user)).toEqual(['Mine is [redacted].']);
  await post(`approvals/${run.approvalId}/decision`, { approve: true });
  expect(textIn(await feed(run))).toBe('You said: Mine is [redacted].');
});

test('an answer that a hook redacts is not streamed first, and not kept once the run has ended', async () => {
  const { start, feed, rule, run } = await stage(['ok', { text: 'Yours is pin-0815.', fragment: 2 }]);
  // So that the worker has seen the tenant without the hook.
  await run();
  await rule('message.send', { redact: [{ pattern: 'pin-\\d+' }] });
  const entries = await feed(await start());
  expect(entries).toMatchObject([{}, { text: 'Yours is [redacted].' }, { response: 'Yours is [redacted].' }]);
  expect(await everythingStored([entries.at(-1).id])).not.toContain('pin-0815');
});

test("a provider's own fields outlast an approval, and are in nothing that can be read", async () => {
  const script: Script = [{ thinking: 'Hm.', toolCalls: [{ name: 'pay' }] }, 'Paid.'];
  const { model, get, post, rest, rule, run, feed } = await stage(script, { tools: ['pay'] }, 'openai', {
    service: 'gpt-5.6',
  });
  const { url } = await startReceiver(() => ({ body: 'ok' }));
  await post('tools', { name: 'pay', description: 'Pays.', url, readOnly: false });
  await rule('tool.pre_execute', { verdict: 'ask' });
  const waiting = await run();
  await post(`approvals/${waiting.approvalId}/decision`, { approve: true });
  const entries = await feed(waiting);
  expect(await rest(waiting)).toMatchObject({ status: 'succeeded', response: 'Paid.' });
  expect(JSON.stringify(model.requests[1]!.body)).toContain('sealed-');
  expect(model.requests[1]!.system).toContain(
    `Today is ${new Date(waiting.startedAt).toLocaleDateString('en-US', { dateStyle: 'full' })}`,
  );
  expect(JSON.stringify([entries, await get('events')]) + (await everythingStored([waiting.id]))).not.toContain(
    'sealed-',
  );
});

test("a model's window is remembered for later runs, also after a change of the hooks", async () => {
  const window = { tokens: 2000, refusal: () => 'Range of input length should be [1, 2000]' };
  const { model, rule, run } = await stage('ok', {}, 'openai', { window });
  const long = { input: 'Many words. '.repeat(2000) };
  expect(await run(long)).toMatchObject({ status: 'succeeded' });
  await rule('tool.pre_execute', { verdict: 'block' });
  expect(await run(long)).toMatchObject({ status: 'succeeded' });
  expect(model.refusals).toHaveLength(1);
});

test('notices tell of a run that starts, waits and ends, and hold none of its text', async () => {
  const { tenant, run, rule, post, feed } = await stage('The answer.');
  const receiver = await startReceiver();
  await tenant.addHook({ url: receiver.url, events: ['hookline.run.*'] });
  await rule('message.generate', { verdict: 'ask' }, "data.role == 'user'");
  const [approved, denied, cancelled] = await Promise.all([1, 2, 3].map(() => run({ input: 'The question.' })));
  await post(`approvals/${approved.approvalId}/decision`, { approve: true });
  await post(`approvals/${denied.approvalId}/decision`, { approve: false, reason: 'not now' });
  await post(`runs/${cancelled.id}/cancel`);
  expect((await feed(denied)).at(-1).error).toMatch(/^the input was blocked: .*not now/);

  const told = ({ id }: any) =>
    receiver
      .events()
      .filter(({ data }) => data.runId === id)
      .map(({ type }) => String(type).replace('hookline.run.', ''))
      .toSorted();
  await expect
    .poll(() => [approved, denied, cancelled].map(told))
    .toEqual([
      ['started', 'succeeded', 'waiting'],
      ['failed', 'started', 'waiting'],
      ['cancelled', 'started', 'waiting'],
    ]);
  const { data } = receiver.events().find(({ type }) => type === 'hookline.run.succeeded');
  expect(data).toMatchObject({ agent: 'helper', iterations: 1, usage: { inputTokens: 100 } });
  expect(JSON.stringify(receiver.events())).not.toMatch(/The (question|answer)/);
});

test('a run fails when its time budget is used up, also in the middle of an answer', async () => {
  const { run } = await stage({ text: 'An answer that never comes to its end.', cut: 'hang' }, { timeBudgetMs: 300 });
  expect(await run()).toMatchObject({ status: 'failed', error: expect.stringContaining('time budget of 300 ms') });
});

test("an agent's tokens are listed under its id, and count against the daily budget", async () => {
  await avoidMidnight();
  const { tenant, model, agent, run, get } = await stage({ json: {} });
  const config = { connection: 'model', model: model.model, prompt: 'Judge this.' };
  const hook = await tenant.addHook({ kind: 'prompt', mode: 'blocking', events: ['a.b'], config });
  await tenant.send({ type: 'a.b' });
  await tenant.request('PATCH', '/v1/settings', { dailyTokenBudget: 200 });
  expect(await run()).toMatchObject({ status: 'succeeded' });
  expect(await run()).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('daily token budget is spent'),
  });
  expect((await tenant.request('POST', '/v1/agents/helper/warm')).body.detail).toContain('daily token budget');
  expect(model.requests).toHaveLength(2);

  await query(gateway.databaseUrl, 'UPDATE hookline.token_usage SET day = day - 1 WHERE hook_id = $1', [hook.id]);
  const first = await get('usage?limit=1');
  expect(first.items).toMatchObject([{ agentId: agent.id, hookId: null, calls: 1, totalTokens: 120 }]);
  expect((await get(`usage?cursor=${first.nextCursor}`)).items).toMatchObject([{ agentId: null, hookId: hook.id }]);
  expect((await get(`usage?agentId=${agent.id}`)).items).toEqual(first.items);
  for (const wrong of [`hookId=${agent.id}`, 'agentId=helper', `agentId=${agent.id}&hookId=${hook.id}`])
    expect(await get(`usage?${wrong}`)).toMatchObject({ status: 400 });
});

test('a run does not read the input of one that is still being posted', async () => {
  const [answering, posting] = [gate(), gate()];
  const { tenant, model, start, rest } = await stage(
    async ({ user }) => (user === 'one' && (await answering.opened), 'ok'),
  );
  const receiver = await startReceiver(async () => (await posting.opened, 200));
  await tenant.addHook({
    url: receiver.url,
    mode: 'sync',
    events: ['message.generate'],
    filter: 'data.content == "three"',
    timeoutMs: 30_000,
  });
  await start({ sessionKey: 's', input: 'one' });
  const second = await start({ sessionKey: 's', input: 'two' });
  const third = start({ sessionKey: 's', input: 'three' });
  await expect.poll(() => receiver.requests).toHaveLength(1);
  answering.open();
  await rest(second);
  const seen = JSON.stringify(model.requests.at(-1)!.body.messages);
  posting.open();
  await third;
  expect(seen.match(/\b(one|two|three)\b/g)).toEqual(['one', 'two']);
});

test('erasing a session removes its runs, ended or not, and later runs start afresh', async () => {
  const { tenant, model, run, start, get } = await stage(({ user }) =>
    user === 'erase-me 2' ? { text: 'An answer that never comes to its end.', cut: 'hang' } : 'ok',
  );
  const kept = await run({ sessionKey: 'kept' });
  const runs = [await run({ sessionKey: 'chat', input: 'erase-me 1' })];
  for (const input of ['erase-me 2', 'erase-me 3']) runs.push(await start({ sessionKey: 'chat', input }));
  await expect.poll(() => model.requests).toHaveLength(3);

  expect((await tenant.request('DELETE', '/v1/sessions/chat')).status).toBe(204);
  expect((await get('runs')).items).toMatchObject([{ id: kept.id }]);
  expect(await everythingStored(runs.map(({ id }) => id))).not.toContain('erase-me');
  expect(await run({ sessionKey: 'chat' })).toMatchObject({ status: 'succeeded' });
  expect(JSON.stringify(model.requests.at(-1)!.body)).not.toContain('erase-me');
});

test('a bad request for a run is refused, naming the cause, and stores nothing', async () => {
  const { tenant, get } = await stage('ok');
  const refusals = [
    [{ agent: 'helpr' }, /did you mean "helper"/],
    [{ input: ' \n' }, /input must be text that is not empty/],
    [{ input: [] }, /input must be text/],
    [{ input: [' ', { type: 'text', text: '' }] }, /input must be text/],
    [{ input: 7 }, /input must be text/],
    [{ input: undefined }, /input/],
    [{ mode: 'auto' }, /mode/],
    [{ sessionKey: 'k'.repeat(513) }, /sessionKey/],
    [{ session_key: 'a' }, /did you mean "sessionKey"/],
  ] as const;
  for (const [fault, detail] of refusals) {
    const { body } = await tenant.request('POST', '/v1/runs', { agent: 'helper', input: 'hi', ...fault });
    expect(body, JSON.stringify(fault)).toMatchObject({ status: 400, detail: expect.stringMatching(detail) });
  }
  expect([(await get('runs')).items, (await get('events?type=message.generate')).items]).toEqual([[], []]);
});

test('past its limit of unfinished runs a tenant is told to wait', async () => {
  const { tenant, start, post, rule } = await stage('ok');
  await rule('message.generate', { verdict: 'ask' });
  const [first] = [await start(), await start(), await start()];
  const { status, headers } = await tenant.request('POST', '/v1/runs', { agent: 'helper', input: 'hi' });
  expect([status, headers.get('retry-after')]).toEqual([429, '5']);
  await post(`runs/${first.id}/cancel`);
  await start();
});

test('an agent is checked when it is saved, and keeps its connection from going', async () => {
  const { tenant, agent, connection, post } = await stage('ok', { tools: ['plan_updat'], tokenBudget: 5000 });
  expect(agent).toMatchObject({ maxIterations: 20, warnings: [expect.stringContaining('did you mean "plan_update"')] });
  const change = async (body: object) => (await tenant.request('PATCH', '/v1/agents/helper', body)).body;
  expect(await change({ tokenBudget: null })).toMatchObject({ tokenBudget: null, tools: ['plan_updat'] });
  for (const body of [{ connection: 'none' }, { maxIterations: 0 }, { maxIterations: null }, { name: agent.id }])
    expect(await change(body)).toMatchObject({ status: 400, errors: [{ path: Object.keys(body)[0] }] });
  const nulls = { instructions: null, tools: null, maxIterations: null };
  const other = await post('agents', { name: 'other', connection: 'model', model: 'any', ...nulls });
  expect(other).toMatchObject({ instructions: '', tools: [], maxIterations: 20 });
  expect(await change({ name: 'other' })).toMatchObject({ status: 409 });
  expect((await tenant.request('DELETE', `/v1/connections/${connection.id}`)).status).toBe(409);
});

test('a manifest makes, changes, exports and prunes agents', async () => {
  const [tenant, model] = await Promise.all([gateway.addTenant(), startModelStandIn('ok')]);
  const apply = async (manifest: object, options = '') => {
    const { body } = await tenant.request('POST', `/v1/manifest${options}`, manifest);
    return body.errors ?? body.items.map(({ action, name }: any) => `${action} ${name}`);
  };
  const connections = [model.connection('openai', 'model')];
  const plain = { name: 'helper', connection: 'model', model: model.model };
  const agents = [{ ...plain, instructions: 'Be brief.', routing: true }];
  expect(await apply({ agents })).toMatchObject([{ path: 'agents[0].connection' }]);
  expect(await apply({ connections, agents })).toEqual(['create model', 'create helper']);
  const exported = (await tenant.request('GET', '/v1/manifest')).body;
  expect(exported.agents).toEqual(agents);
  expect(await apply(exported)).toEqual(['unchanged model', 'unchanged helper']);

  expect(await apply({ agents: [plain] })).toEqual(['update helper']);
  expect((await tenant.request('GET', '/v1/agents/helper')).body).toMatchObject({ instructions: '', routing: false });
  expect(await apply({ connections: [] }, '?prune=true')).toMatchObject([
    { message: expect.stringContaining('agent "helper" uses it') },
  ]);
  expect(await apply({ connections: [], agents: [] }, '?prune=true')).toEqual(['delete model', 'delete helper']);
});

test.each([
  { count: 3, length: 10, kept: 3 },
  { count: 230, length: 1000, kept: 199 },
  { count: 12, length: 30_000, kept: 12 },
  { count: 20, length: 30_000, kept: 13 },
])(
  'of $count messages of $length characters, a run reads the newest $kept in order',
  async ({ count, length, kept }) => {
    const { post, run, model } = await stage(() => 'Read.', { contextTokens: 100_000 });
    const events = Array.from({ length: count }, (_, number) => ({
      type: 'message.generate',
      sessionKey: 'long',
      data: { role: 'user', content: `#${number} `.padEnd(length, 'x') },
    }));
    await post('events/batch', { events });
    expect(await run({ sessionKey: 'long' })).toMatchObject({ status: 'succeeded' });
    const read = [...JSON.stringify(model.requests[0]!.body).matchAll(/#(\d+) /g)].map(([, number]) => Number(number));
    expect(read).toEqual([...events.keys()].slice(-kept));
  },
);

test('a run finds messages behind many events of other types', async () => {
  const { post, run, model } = await stage(() => 'Read.');
  await post('events', { type: 'message.generate', sessionKey: 'busy', data: { role: 'user', content: 'Long ago.' } });
  const events = Array.from({ length: 500 }, () => ({ type: 'page.viewed', sessionKey: 'busy' }));
  for (let batch = 0; batch < 2; batch++) await post('events/batch', { events });
  await run({ sessionKey: 'busy' });
  expect(JSON.stringify(model.requests[0]!.body)).toContain('Long ago.');
});

test('a run that nothing holds back starts in the commit that stores it, with its agent as last saved', async () => {
  const { tenant, agent, start, rest, model } = await stage(() => 'Done.', { instructions: 'Be brief.' });
  await rest(await start());
  await tenant.request('PATCH', `/v1/agents/${agent.id}`, { instructions: 'Be kind.' });
  const started = await start();
  expect(started).toMatchObject({ status: 'running', startedAt: expect.any(String) });
  expect(await rest(started)).toMatchObject({ status: 'succeeded', startedAt: started.startedAt });
  expect(JSON.stringify(model.requests[1]!.body)).toContain('Be kind.');
});
