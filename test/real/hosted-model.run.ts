import { randomInt } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { startGateway } from '../support/gateway.js';
import { startReceiver } from '../support/receiver.js';

// Names of its own, so that a key which happens to be in the environment is never spent.
const { LIVE_KIND: kind, LIVE_MODEL: model, LIVE_API_KEY: apiKey, LIVE_BASE_URL: baseUrl } = process.env;
const WHY_SKIPPED = 'it calls a real model: set LIVE_KIND (anthropic or openai), LIVE_MODEL and LIVE_API_KEY';

test('a real model uses a tool, is blocked once, is approved once and remembers the session', async ({ skip }) => {
  skip(!kind || !model || !apiKey, WHY_SKIPPED);
  const gateway = await startGateway();
  onTestFinished(() => gateway.stop());
  const tenant = await gateway.addTenant();
  const post = async (path: string, body: object) => {
    const answer = await tenant.request('POST', `/v1/${path}`, body);
    expect(answer.status, answer.text).toBeLessThan(300);
    return answer.body;
  };
  const code = String(randomInt(100_000, 999_999));
  const lockers = await startReceiver(() => ({ body: { code } }));
  await post('connections', { name: 'live', kind, apiKey, baseUrl });
  await post('tools', {
    name: 'open_locker',
    description: 'Opens a locker, and gives the code that is in it.',
    inputSchema: { type: 'object', properties: { locker: { type: 'integer' } }, required: ['locker'] },
    url: lockers.url,
    readOnly: false,
  });
  await post('agents', { name: 'live', connection: 'live', model, tools: ['open_locker'], tokenBudget: 50_000 });
  const rule = (config: object, filter?: string) =>
    tenant.addHook({ kind: 'rule', events: ['tool.pre_execute'], config, filter });
  await rule({ verdict: 'block', reason: 'Locker 1 is out of order. Open locker 2.' }, 'data.toolInput.locker != 2');
  await rule({ verdict: 'ask' });

  const start = (input: string) => post('runs', { agent: 'live', sessionKey: 'live', input });
  const rest = async ({ id }: { id: string }) => (await tenant.request('GET', `/v1/runs/${id}?wait=180`)).body;
  const run = await start(
    'Open locker 1 and tell me its code. Only if that fails, open locker 2 and tell me that code.',
  );
  const waiting = await rest(run);
  expect(waiting, JSON.stringify(waiting)).toMatchObject({ status: 'waiting' });
  await post(`approvals/${waiting.approvalId}/decision`, { approve: true });

  const answered = { status: 'succeeded', error: null, response: expect.stringContaining(code) };
  const ended = await rest(run);
  expect(ended).toMatchObject(answered);
  expect(ended.toolCalls.map(({ error }: any) => error)).toContain('blocked');
  expect(ended.usage.outputTokens).toBeGreaterThan(0);
  expect((await tenant.request('GET', `/v1/runs/${run.id}/stream`)).text).toContain('event: text');
  expect(await rest(await start('Without opening anything, repeat that code.'))).toMatchObject(answered);
  expect(lockers.requests).toHaveLength(1);
});
