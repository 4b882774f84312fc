import { describe, expect, test } from 'vitest';
import { Hookline } from '#sdk';
import { addChannel } from '../../support/channels.js';
import { useGateway } from '../../support/gateway.js';
import { chatOf } from '../../support/messages.js';
import { type Asked, type Script, startModelStandIn } from '../../support/model-stand-in.js';
import { startReceiver } from '../../support/receiver.js';
import { startScene } from '../../support/runs.js';
import { startTelegram } from '../../support/telegram-stand-in.js';

const gateway = useGateway({ env: { HOOKLINE_MAX_SESSION_RUNS: '3', HOOKLINE_MAX_UNFINISHED_RUNS: '8' } });
const CARD = '4111 1111 1111 1111';

/** An agent whose tools answer at once, but for those whose names start with `slow`. */
async function stage(script: Script, settings: object = {}) {
  const [tenant, model] = await Promise.all([gateway.addTenant(), startModelStandIn(script)]);
  const tools = await startReceiver(({ toolName }) =>
    toolName.startsWith('slow') ? 'raw' : { body: `${toolName} is done for ${CARD}` },
  );
  const post = async (path: string, body: object = {}) => {
    const answer = await tenant.request('POST', `/v1/${path}`, body);
    expect(answer.status, answer.text).toBeLessThan(300);
    return answer.body;
  };
  await post('connections', model.connection('openai', 'model'));
  for (const name of ['refund', 'slow_pay', 'read', 'slow_read'])
    await post('tools', { name, description: name, url: tools.url, readOnly: name.endsWith('read') });
  await post('agents', { name: 'bot', connection: 'model', model: model.model, tools: ['*'], ...settings });
  const chat = chatOf(tenant);
  const rest = ({ id }: { id: string }) => chat.get(`/v1/runs/${id}?wait=50`);
  const start = (input: string, more: object = {}) =>
    post('runs', { agent: 'bot', sessionKey: 'chat', input, ...more });
  return {
    ...chat,
    model,
    post,
    start,
    rest,
    called: (name: string) => expect.poll(() => tools.events().map(({ toolName }) => toolName)).toContain(name),
    toolEnds: async ({ id }: { id: string }) => {
      const { text } = await tenant.request('GET', `/v1/runs/${id}/stream`);
      const entries = [...text.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data!));
      return entries.filter(({ type }) => type === 'tool_end');
    },
  };
}

/** The conversation that the model was given, as `role: text`. */
function turnsOf({ body }: Asked): string[] {
  const textOf = (content: any) =>
    typeof content === 'string' ? content : content.map(({ text }: any) => text).join(' ');
  return body.messages.slice(1).map(({ role, content }: any) => `${role}: ${textOf(content)}`);
}

const calls = (...names: string[]) => ({ toolCalls: names.map((name) => ({ name, input: { order: 7 } })) });
const UNKNOWN = {
  input: { order: 7 },
  isError: true,
  error: 'interrupted',
  output: expect.stringContaining('unknown'),
};

describe('a run that ends during a tool call', () => {
  test('has that call with its outcome unknown, after those that had finished', async () => {
    const { start, post, called, toolEnds } = await stage([calls('refund', 'slow_pay', 'refund')]);
    const run = await start('Pay.');
    await called('slow_pay');
    const { toolCalls } = await post(`runs/${run.id}/cancel`);
    expect(toolCalls).toMatchObject([
      { name: 'refund', error: null },
      { name: 'slow_pay', ...UNKNOWN },
    ]);
    expect(await toolEnds(run)).toMatchObject(toolCalls);
  });

  test('has the call that only reads, too', async () => {
    const { start, post, called } = await stage([calls('slow_read')]);
    const run = await start('Look.');
    await called('slow_read');
    expect((await post(`runs/${run.id}/cancel`)).toolCalls).toMatchObject([{ name: 'slow_read', ...UNKNOWN }]);
  });

  test('by its time budget keeps the result of a call that ran beside it', async () => {
    const { start, rest, toolEnds } = await stage([calls('slow_read', 'read')], { timeBudgetMs: 5000 });
    const run = await rest(await start('Look.'));
    expect(run).toMatchObject({
      status: 'failed',
      toolCalls: [
        { name: 'slow_read', ...UNKNOWN },
        { name: 'read', error: null },
      ],
    });
    expect(await toolEnds(run)).toMatchObject(run.toolCalls);
  });

  test('shows no result that waits for approval, and no call that never began', async () => {
    const { start, rest, post, rule } = await stage([calls('refund', 'slow_pay')]);
    await rule('tool.post_execute', { verdict: 'ask' });
    const run = await rest(await start('Pay.'));
    expect((await post(`runs/${run.id}/cancel`)).toolCalls).toMatchObject([
      { name: 'refund', error: 'interrupted', output: expect.stringMatching(/^the call ran, but/) },
    ]);
  });
});

describe('the next request of a session', () => {
  test('is apart from one that was stopped, which is shown with its tools as the hooks left them', async () => {
    const { model, start, post, rest, called, rule } = await stage([calls('refund', 'slow_pay'), 'Hello.']);
    await rule('tool.*', { redact: [{ preset: 'card', recordOnly: true }] });
    const first = await start('Refund order 7.');
    await called('slow_pay');
    await post(`runs/${first.id}/cancel`);
    await rest(await start('Just say hello.'));
    const turns = turnsOf(model.requests.at(-1)!);
    expect(turns).toEqual([
      'user: Refund order 7.',
      expect.stringMatching(/^assistant: .*cancelled.*refund \{"order":7\}.*refund is done.*slow_pay.*unknown/s),
      'user: Just say hello.',
    ]);
    expect(turns.join()).not.toContain(CARD);
  });

  test('is apart from one whose plan was refused, one that failed, and one whose answer was blocked', async () => {
    const plan = { json: { goal: 'Delete', steps: [{ title: 'Delete all', description: '' }] } };
    const { model, start, post, rest, rule } = await stage([plan, { stop: 'refusal' }, 'Rude.', 'Hello.']);
    await rule('message.send', { verdict: 'mute' }, 'data.content == "Rude."');
    await post(`runs/${(await rest(await start('Delete all.', { mode: 'plan' }))).id}/cancel`);
    for (const input of ['Two.', 'Three.', 'Four.']) await rest(await start(input));
    expect(turnsOf(model.requests.at(-1)!)).toEqual([
      'user: Delete all.',
      expect.stringMatching(/^assistant: .*cancelled.*No tool/s),
      'user: Two.',
      expect.stringMatching(/^assistant: .*failed/),
      'user: Three.',
      expect.stringMatching(/^assistant: .*no answer/),
      'user: Four.',
    ]);
  });

  test('is apart from a chat message that was stopped', async () => {
    const { model, say, called } = await stage([calls('slow_pay'), 'Hello.']);
    await say('Pay.', { agent: 'bot' }, 0);
    await called('slow_pay');
    await say('/stop');
    await say('Hello?', { agent: 'bot' });
    expect(turnsOf(model.requests.at(-1)!)).toEqual([
      'user: Pay.',
      expect.stringMatching(/^assistant: .*cancelled.*slow_pay/s),
      'user: /stop',
      'assistant: Stopped.',
      'user: Hello?',
    ]);
  });
});

describe('a message behind one that waits for approval', () => {
  test('is answered at once with what it waits for, and has its turn after /stop', async () => {
    const { say, ended, get, rule } = await stage([calls('refund'), 'Hello.']);
    await rule('tool.pre_execute', { verdict: 'ask', reason: `refund to ${CARD}` });
    const { id, approvalId } = await say('Refund.', { agent: 'bot' });
    const second = await say('Hello?', { agent: 'bot' });
    expect(second).toMatchObject({ status: 'queued', approvalId, reply: { text: second.reason } });
    expect(second.reason).toMatch(/approval.*"refund".*\/stop/);
    expect(JSON.stringify(second)).not.toContain(CARD);
    await say('/stop');
    expect((await ended(id)).status).toBe('cancelled');
    expect((await get(`/v1/approvals/${approvalId}`)).status).toBe('expired');
    expect(await ended(second.id)).toMatchObject({ approvalId: null, reason: null, reply: { text: 'Hello.' } });
  });

  test('hears of an approval that is asked for while the SDK waits', async () => {
    const scene = await startScene(gateway, { holdAt: 'model 0' });
    await scene.askBeforeCharging();
    const { say, get } = chatOf(scene.tenant);
    await say('Pay.', { agent: 'clerk' }, 0);
    const hookline = new Hookline({ url: gateway.url, apiKey: scene.tenant.apiKey });
    const second = hookline.sendMessage({ sessionKey: 'chat', content: 'Hello?' });
    await expect.poll(async () => (await get('/v1/messages')).items).toHaveLength(2);
    scene.release();
    expect((await second).reply?.text).toContain('/stop');
  });

  test.for(['message.receive', 'message.generate', 'message.send'])('/stop ends a wait at %s', async (type) => {
    const { say, ended, get, rule } = await stage('wait');
    await rule(type, { verdict: 'ask' }, 'data.content == "wait"');
    const { id, approvalId } = await say('wait', { agent: 'bot' });
    expect((await say('/stop')).reply.text).toBe('Stopped.');
    expect(await ended(id)).toMatchObject({ status: 'cancelled', reply: null });
    expect((await get(`/v1/approvals/${approvalId}`)).status).toBe('expired');
  });

  test('is told so on a channel: each time in private, and once in a group', async () => {
    const [{ tenant, get, rule }, telegram] = await Promise.all([stage('Hello.'), startTelegram()]);
    await rule('message.receive', { verdict: 'ask' }, 'data.content == "wait"');
    const channel = await addChannel(tenant, 'telegram', { ...telegram.config, publicUrl: gateway.url });
    await channel.connected();
    for (const group of [undefined, '-100']) await telegram.say({ text: 'wait', group });
    await expect.poll(async () => (await get('/v1/messages?status=waiting')).items).toHaveLength(2);
    for (const text of ['one', 'two']) await telegram.say({ text });
    for (const user of ['20002', '3', '4', '20002']) await telegram.say({ text: 'well?', group: '-100', user });
    await expect.poll(() => tenant.deliveries({ status: 'pending' })).toEqual([]);
    const told = (chatId: string) => telegram.sent.filter((sent) => sent.chatId === chatId).map(({ text }) => text);
    const [asked, still] = [/needs approval.*\/stop/, /still waiting.*\/stop/].map((text) =>
      expect.stringMatching(text),
    );
    expect(told('20002')).toEqual([asked, still, still]);
    expect(told('-100')).toEqual([asked, still]);
  });
});

describe("a tenant's room for runs", () => {
  test('is not used up by one session, however many it posts at once', async () => {
    const { tenant, types, start, post, rule } = await stage([calls('refund')]);
    await rule('tool.pre_execute', { verdict: 'ask' });
    const send = () => tenant.request('POST', '/v1/runs', { agent: 'bot', sessionKey: 'chat', input: 'Refund.' });
    const answers = await Promise.all(Array.from({ length: 20 }, send));
    const taken = answers.filter(({ status }) => status === 201);
    expect(taken).toHaveLength(3);
    const refused = answers.find(({ status }) => status === 429)!;
    expect([refused.body.detail, refused.headers.get('retry-after')]).toEqual([
      expect.stringContaining('a session may have 3'),
      '5',
    ]);
    expect((await types()).filter((type) => type === 'message.generate')).toHaveLength(3);
    await start('Refund.', { sessionKey: 'other' });
    await post(`runs/${taken[0]!.body.id}/cancel`);
    expect((await send()).status).toBe(201);
  });

  test("is not used up by the runs that hooks start for one session's events", async () => {
    const { tenant, get, start, rule } = await stage([calls('refund')]);
    await rule('tool.pre_execute', { verdict: 'ask' });
    await tenant.addHook({ kind: 'agent', mode: 'async', events: ['a.b'], config: { agent: 'bot', task: 'Go.' } });
    await tenant.sendBatch(Array.from({ length: 12 }, () => ({ type: 'a.b', sessionKey: 'busy' })));
    await expect.poll(async () => (await tenant.deliveries()).every(({ attemptCount }) => attemptCount > 0)).toBe(true);
    expect((await get('/v1/runs')).items).toHaveLength(4);
    await start('Refund.');
  });
});

test('a run that is posted behind a pending approval names it, and the run whose cancelling ends the wait', async () => {
  const { askBeforeCharging, post, run, start } = await startScene(gateway);
  await askBeforeCharging();
  const { id: runId, approvalId } = await run(await start({ sessionKey: 's' }), 50);
  const next = await post('/v1/runs', { agent: 'clerk', sessionKey: 's', input: 'Hello?' });
  const told = { status: 'queued', queuedBehind: { runId, approvalId } };
  expect([next, await run(next.id)]).toMatchObject([told, told]);
  await post(`/v1/runs/${runId}/cancel`, {});
  expect(await run(next.id, 50)).not.toHaveProperty('queuedBehind');
});
