import { expect, test } from 'vitest';
import { OWN_GATEWAY, useGateway } from '../../support/gateway.js';
import { chatOf } from '../../support/messages.js';
import type { Script } from '../../support/model-stand-in.js';
import { query } from '../../support/postgres.js';
import { startReceiver } from '../../support/receiver.js';
import { storedText } from '../../support/stored-text.js';
import { tenantAt } from '../../support/tenant.js';

const gateway = useGateway(OWN_GATEWAY);
const CARD = '4111 1111 1111 1111';
const user = { metadata: { userId: 'ann' } };

const charging: Script = ({ turn }) =>
  turn === 0
    ? {
        thinking: `Charge ${CARD}.`,
        toolCalls: [
          { name: 'charge', input: { card: CARD } },
          { name: 'memory_save', input: { text: `pays with ${CARD}` } },
        ],
      }
    : { text: `Charged ${CARD}.`, fragment: 3, paceMs: 10 };

async function stage(events: string, script = charging, toolAnswer = `charged ${CARD}`) {
  const tenant = await gateway.addTenant();
  const chat = chatOf(tenant);
  const post = async (path: string, body: object) => (await tenant.request('POST', `/v1/${path}`, body)).body;
  const tool = await startReceiver(() => ({ body: toolAnswer }));
  await chat.addAgent(script);
  await post('tools', { name: 'charge', description: 'Charges a card.', url: tool.url });
  await tenant.request('PATCH', '/v1/agents/bot', { tools: ['charge', 'memory_save'] });
  const mask = await chat.rule(events, { redact: [{ preset: 'card', recordOnly: true }] });
  return {
    ...chat,
    post,
    tool,
    mask,
    keyWith: async (...scopes: string[]) =>
      tenantAt(gateway.url, { id: tenant.id, apiKey: (await post('keys', { name: scopes.join(), scopes })).apiKey }),
    run: async (more: object = {}) =>
      chat.get(`/v1/runs/${(await post('runs', { agent: 'bot', input: `use ${CARD}`, ...user, ...more })).id}?wait=60`),
  };
}

test.each(['*', 'tool.*'])('under a rule on %s, only the caller and the tool get the original', async (events) => {
  const { tenant, run, tool, keyWith, mask } = await stage(events);
  const own = await run();
  expect(own).toMatchObject({ response: `Charged ${CARD}.`, toolCalls: [{ input: { card: CARD } }, {}] });
  expect(tool.requests[0]!.body).toContain(CARD);
  expect((await tenant.request('GET', `/v1/runs/${own.id}/stream`)).text).toContain(CARD);

  const reader = await keyWith('read');
  const read = async (path: string) => (await reader.request('GET', `/v1/${path}`)).text;
  for (const _ of ['with the rule', 'once it is deleted']) {
    expect(JSON.parse(await read(`runs/${own.id}`))).toMatchObject({
      response: 'Charged [redacted].',
      toolCalls: [{ input: { card: '[redacted]' }, output: 'charged [redacted]' }, {}],
    });
    expect(await read(`runs/${own.id}/stream`)).toContain('"text":"Charged [redacted]."');
    expect(await read('memories')).toContain('pays with [redacted]');
    const resumed = await Promise.all([0, 6, 7, 8, 9].map((after) => read(`runs/${own.id}/stream?after=${after}`)));
    expect(resumed.join() + (await read('memories'))).not.toMatch(/4111|"[ 1]+\.?"}/);
    await tenant.request('DELETE', `/v1/hooks/${mask.id}`);
  }
});

test('a reader gets no part of a match that the cut of a long result went through', async () => {
  const { run, keyWith } = await stage('tool.*', charging, `${'word '.repeat(597)}${CARD} ${'word '.repeat(900)}`);
  const own = await run();
  expect(own.toolCalls[0].output).toContain('4111 1111 1111');
  const { text, body } = await (await keyWith('read')).request('GET', `/v1/runs/${own.id}`);
  expect([text.includes('4111'), body.toolCalls[0].output]).toEqual([false, expect.stringMatching(/^word .*\[…]$/)]);
});

test("a chat message's answer is masked for all but its caller", async () => {
  const { say, keyWith } = await stage('message.*');
  const own = await say(`use ${CARD}`, { agent: 'bot', metadata: { card: CARD } });
  expect(own).toMatchObject({ reply: { text: `Charged ${CARD}.` }, metadata: { card: CARD } });
  const reader = await keyWith('read');
  expect((await reader.request('GET', `/v1/messages/${own.id}`)).body).toMatchObject({
    reply: { text: 'Charged [redacted].', source: 'task' },
    metadata: { card: '[redacted]' },
  });
  expect((await reader.request('GET', `/v1/runs/${own.runId}`)).text).not.toContain('4111');
});

test('an approver sees what they approve, until it is decided', async () => {
  const { rule, run, keyWith } = await stage('*');
  await rule('tool.pre_execute', { verdict: 'ask', reason: `charge ${CARD}?` }, 'data.toolName == "charge"');
  const path = `/v1/approvals/${(await run()).approvalId}`;
  const [approver, reader] = [await keyWith('approve'), await keyWith('read')];
  const shown = (card: string) => ({ question: `charge ${card}?`, event: { data: { toolInput: { card } } } });
  expect((await approver.request('GET', path)).body).toMatchObject(shown(CARD));
  expect((await reader.request('GET', path)).body).toMatchObject(shown('[redacted]'));
  expect(await storedText(gateway.databaseUrl)).not.toContain(`charge ${CARD}?`);
  await approver.request('POST', `${path}/decision`, { approve: false });
  expect(await query(gateway.databaseUrl, 'SELECT FROM hookline.approval_originals')).toEqual([]);
  expect((await approver.request('GET', path)).body).toMatchObject(shown('[redacted]'));
});

test('whoever may confirm a plan sees it as it is', async () => {
  const plan = { goal: `charge ${CARD}`, steps: [{ title: 'charge', description: CARD }] };
  const { run, keyWith } = await stage('*', { json: plan });
  const path = `/v1/runs/${(await run({ mode: 'plan' })).id}`;
  expect((await (await keyWith('read', 'approve')).request('GET', path)).body.plan).toMatchObject(plan);
  expect((await (await keyWith('read')).request('GET', path)).body.plan.goal).toBe('charge [redacted]');
});
