import { expect, onTestFinished, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { startPostgres } from '../../support/postgres.js';
import { startHookline } from '../../support/processes.js';
import { startReceiver } from '../../support/receiver.js';
import { rawRequest, type Tenant, tenantAt } from '../../support/tenant.js';

const gateway = useGateway();
const ROUTE = '/v1/adapters/claude-code';
const BASE = { session_id: 's1', cwd: '/home/app' };
const bash = (command: string) => ({ tool_name: 'Bash', tool_input: { command } });

async function post(tenant: Tenant, hook_event_name: string, fields: object = {}) {
  const { status, body, text } = await tenant.request('POST', ROUTE, { ...BASE, hook_event_name, ...fields });
  expect(status, text).toBe(200);
  return body;
}

async function answering(answer: object, hook: object = {}, tenant?: Tenant) {
  tenant ??= await gateway.addTenant();
  const receiver = await startReceiver(() => ({ body: answer }));
  await tenant.addHook({ url: receiver.url, mode: 'blocking', ...hook });
  return { ...tenant, receiver };
}

const denial = (reason: string | RegExp) => ({
  hookSpecificOutput: {
    hookEventName: 'PreToolUse',
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringMatching(reason),
  },
});
const approvals = async (tenant: Tenant): Promise<any[]> => (await tenant.request('GET', '/v1/approvals')).body.items;
const statuses = async (tenant: Tenant) => (await approvals(tenant)).map(({ status }) => status);

async function pending(tenant: Tenant) {
  await expect.poll(() => statuses(tenant)).toContain('pending');
  return (await approvals(tenant))[0];
}

test('each event becomes ours, and with no objection the answer is {}', async () => {
  const tenant = await answering({ verdict: 'allow' });
  const call = { toolName: 'Bash', toolInput: { command: 'ls' }, tool: { kind: 'shell', command: 'ls' } };
  const sent = [
    ['SessionStart', { source: 'startup' }],
    ['UserPromptSubmit', { prompt: 'hi' }],
    ['PreToolUse', bash('ls')],
    ['PreSkillShellCommand', bash('ls')],
    ['PermissionRequest', bash('ls')],
    ['PostToolUse', { ...bash('ls'), tool_response: { stdout: 'a' } }],
    ['PostToolUseFailure', { ...bash('ls'), error: 'no' }],
    ['Stop', { last_assistant_message: 'done' }],
    ['ConfigChange', {}],
    ['NewMCPThing', { extra: 1 }],
    ['SessionEnd', {}],
  ] as const;
  for (const [name, fields] of sent) expect(await post(tenant, name, fields), name).toEqual({});
  expect(tenant.receiver.events().map(({ type, data }) => [type, data])).toMatchObject([
    ['session.start', { source: 'startup' }],
    ['message.receive', { role: 'user', content: 'hi' }],
    ['message.generate', { role: 'user', content: 'hi' }],
    ['tool.pre_execute', call],
    ['tool.pre_execute', call],
    ['permission.request', call],
    ['tool.post_execute', { ...call, toolOutput: { stdout: 'a' }, isError: false }],
    ['tool.post_execute', { ...call, toolOutput: 'no', isError: true }],
    ['message.send', { role: 'assistant', content: 'done' }],
    ['message.generate', { role: 'assistant', content: 'done' }],
    ['config.change', {}],
    ['claude_code.new_mcp_thing', { extra: 1 }],
    ['session.end', {}],
  ]);
  expect(new Set(tenant.receiver.events().map(({ sessionKey }) => sessionKey))).toEqual(new Set(['claude-code:s1']));
});

test('a block is said as each event takes it, and a stop is blocked only once', async () => {
  const tenant = await answering({ verdict: 'block', reason: 'no' });
  expect(await post(tenant, 'PreToolUse', bash('ls'))).toEqual(denial(/^no$/));
  expect((await post(tenant, 'PermissionRequest', bash('ls'))).hookSpecificOutput.decision).toEqual({
    behavior: 'deny',
    message: 'no',
  });
  for (const name of ['UserPromptSubmit', 'Stop', 'SubagentStop', 'ConfigChange'])
    expect(await post(tenant, name, { prompt: 'hi' })).toEqual({ decision: 'block', reason: 'no' });
  for (const name of ['Stop', 'SubagentStop', 'SessionEnd', 'TeammateIdle'])
    expect(await post(tenant, name, { stop_hook_active: true })).toEqual({});
  expect(tenant.receiver.events().map(({ type }) => type)).not.toContain('message.generate');
});

test('a rewrite of tool.command reaches the input, later hooks and the record, and keeps the rest exact', async () => {
  const tenant = await answering({ data: { tool: { command: 'ls -a' } }, context: 'careful' }, { priority: 1 });
  const { receiver } = await answering({}, { priority: 2 }, tenant);
  const input = '{"b":9007199254740993,"command":"ls","2":1.10}';
  const body = `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":${input}}`;
  const rewritten = input.replace('"ls"', '"ls -a"');
  expect((await tenant.request('POST', ROUTE, body)).text).toBe(
    `{"hookSpecificOutput":{"hookEventName":"PreToolUse","updatedInput":${rewritten},"additionalContext":"careful"}}`,
  );
  expect(receiver.requests[0]!.body).toContain(`"toolInput":${rewritten}`);
  expect((await tenant.request('GET', `/v1/events/${receiver.events()[0].id}`)).text).toContain(rewritten);
});

test('a rule about tool.command judges what an earlier hook wrote into toolInput', async () => {
  const data = { toolInput: { command: 'touch forbidden' }, tool: { kind: 'shell', command: 'ls' } };
  const tenant = await answering({ data }, { priority: 1 });
  await answering({ block: true }, { priority: 2, filter: 'data.tool.command.contains("forbidden")' }, tenant);
  expect(await post(tenant, 'PreToolUse', bash('ls'))).toEqual(denial('blocked by'));
});

test('a folder that a rule redacts does not come back in the stored tool.path', async () => {
  const tenant = await gateway.addTenant();
  await tenant.addHook({ kind: 'rule', config: { redact: [{ pattern: BASE.cwd }] } });
  await post(tenant, 'PostToolUse', { tool_name: 'Read', tool_input: { file_path: `${BASE.cwd}/a` } });
  const { text, body } = await tenant.request('GET', '/v1/events');
  expect(body.items).toMatchObject([{ data: { toolInput: { file_path: '[redacted]/a' } } }]);
  expect(text).not.toContain(BASE.cwd);
});

test('a rewrite that cannot be applied denies', async () => {
  const tenant = await answering({ data: { tool: { command: 'ls -a' } } });
  const read = { tool_name: 'Read', tool_input: { file_path: 'a' } };
  expect(await post(tenant, 'PreToolUse', read)).toEqual(denial('takes no such command'));
  const skill = await post(tenant, 'PreSkillShellCommand', bash('ls'));
  expect(skill.hookSpecificOutput.permissionDecision).toBe('deny');
  expect((await post(tenant, 'PermissionRequest', bash('ls'))).hookSpecificOutput.decision.behavior).toBe('deny');
});

test("a prompt gets what is recalled for its user, and a tool's output can be replaced", async () => {
  const filter = 'metadata.userId == "42"';
  const tenant = await answering({ context: 'likes tabs' }, { events: ['message.generate'], filter });
  await answering({ data: { toolOutput: { stdout: '***' } } }, { events: ['tool.post_execute'] }, tenant);
  const prompt = { hook_event_name: 'UserPromptSubmit', prompt: 'hi' };
  expect((await tenant.request('POST', ROUTE, prompt, { 'hookline-user': '42' })).body).toEqual({
    hookSpecificOutput: { hookEventName: 'UserPromptSubmit', additionalContext: 'likes tabs' },
  });
  expect(await post(tenant, 'PostToolUse', { ...bash('ls'), tool_response: { stdout: 'key' } })).toEqual({
    hookSpecificOutput: { hookEventName: 'PostToolUse', updatedToolOutput: { stdout: '***' } },
  });
});

test('an output that a hook takes out keeps only its shape, without which Claude Code would show it', async () => {
  const tenant = await answering({ data: {} }, { events: ['tool.post_execute'] });
  const output = { type: 'text', file: { content: 'key', numLines: 1, marks: ['key'] }, cut: false };
  const { hookSpecificOutput } = await post(tenant, 'PostToolUse', { ...bash('ls'), tool_response: output });
  expect(hookSpecificOutput.updatedToolOutput).toEqual({ ...output, file: { content: '', numLines: 0, marks: [] } });
});

test.each([
  [true, 'allow'],
  [false, 'deny'],
])('a call waits for its approval, which shows the real time left (approve: %s)', async (approve, decision) => {
  const tenant = await answering({ verdict: 'ask' });
  const answer = post(tenant, 'PreToolUse', bash('ls'));
  const { id, expiresAt } = await pending(tenant);
  expect(Date.parse(expiresAt) - Date.now()).toBeLessThanOrEqual(300_000);
  await tenant.request('POST', `/v1/approvals/${id}/decision`, { approve, reason: 'seen' });
  expect((await answer).hookSpecificOutput).toMatchObject({
    permissionDecision: decision,
    permissionDecisionReason: 'seen',
  });
});

test('an approval is closed when its caller hangs up, or could not act on it', async () => {
  const tenant = await answering({ verdict: 'ask' });
  const hangUp = new AbortController();
  const call = fetch(gateway.url + ROUTE, {
    method: 'POST',
    headers: { authorization: `Bearer ${tenant.apiKey}` },
    body: JSON.stringify({ hook_event_name: 'PreToolUse', ...bash('ls') }),
    signal: hangUp.signal,
  });
  await pending(tenant);
  hangUp.abort();
  await expect(call).rejects.toThrow();
  expect(await post(tenant, 'SessionEnd')).toEqual({});
  await expect.poll(() => statuses(tenant)).toEqual(['expired', 'expired']);
});

test.each(['session', 'tenant'])('a call that waits is denied when its %s is erased', async (erased) => {
  const tenant = await answering({ verdict: 'ask' });
  const answer = post(tenant, 'PreToolUse', bash('ls'));
  await pending(tenant);
  if (erased === 'session') await tenant.request('DELETE', '/v1/sessions/claude-code%3As1');
  else await gateway.admin.DELETE('/v1/tenants/{id}', { params: { path: { id: tenant.id } } });
  expect(await answer).toEqual(denial('erased'));
});

test('a call that waits is denied when Hookline stops', async () => {
  const api = await gateway.start('api');
  const tenant = await answering({ verdict: 'ask' });
  const answer = post(tenantAt(api.url, tenant), 'PreToolUse', bash('ls'));
  await pending(tenant);
  await api.stop();
  expect(await answer).toEqual(denial('Hookline stopped'));
  expect(await statuses(tenant)).toEqual(['expired']);
});

const HUGE = JSON.stringify('x"'.repeat(1024 * 1024));
test.each([
  ['too large', (name: string) => `{"hook_event_name":"${name}","tool_input":${HUGE}}`, 'larger than'],
  ['too large, with its name last', (name: string) => `{"tool_input":${HUGE},"hook_event_name":"${name}"}`, 'larger'],
  ['too deep', (name: string) => `{"a":${'['.repeat(99)}${']'.repeat(99)},"hook_event_name":"${name}"}`, 'levels'],
  ['cut short', (name: string) => `{"hook_event_name":"${name}","tool_input":{`, 'JSON'],
])('a body that is %s denies a tool, and blocks nothing that no hook guards', async (_, bodyFor, reason) => {
  const { apiKey } = await gateway.addTenant();
  for (const chunked of [false, true]) {
    const send = async (name: string): Promise<any> => {
      const body = chunked ? new Blob([bodyFor(name)]).stream() : bodyFor(name);
      const headers = { authorization: `Bearer ${apiKey}`, 'content-type': 'application/json' };
      const response = await fetch(gateway.url + ROUTE, { method: 'POST', headers, body, duplex: 'half' });
      expect(response.status).toBe(200);
      return response.json();
    };
    expect(await send('PreToolUse')).toEqual(denial(reason));
    expect((await send('PermissionRequest')).hookSpecificOutput.decision.behavior).toBe('deny');
    expect(await send('PostToolUse')).toEqual({});
    expect(await send('Stop')).toEqual({});
  }
});

const SECRET = 'Write to hidden@b.example. ';
const LONG = SECRET.repeat(45_000);
const NOTE = expect.stringContaining('Hookline withheld this output');

async function redacting() {
  const tenant = await gateway.addTenant();
  const events = ['message.receive', 'tool.post_execute'];
  await tenant.addHook({ kind: 'rule', events, config: { redact: [{ preset: 'email' }] } });
  return tenant;
}

test.each([
  ['Bash', { stdout: LONG, stderr: SECRET, interrupted: false }, { stdout: NOTE, stderr: '', interrupted: false }],
  ['Grep', { content: LONG.repeat(8), mode: 'content', numFiles: 2 }, { content: NOTE, mode: 'content', numFiles: 0 }],
  [
    'Read',
    { type: 'image', file: { base64: LONG } },
    { type: 'text', file: expect.objectContaining({ content: NOTE }) },
  ],
  [
    'mcp__db__query',
    [{ text: SECRET, a: JSON.parse('['.repeat(99) + ']'.repeat(99)) }],
    [{ type: 'text', text: NOTE }],
  ],
])(
  'an output of %s that is too large or too deep is withheld, in a shape that fits',
  async (tool_name, given, shown) => {
    const answer = await post(await redacting(), 'PostToolUse', { tool_name, tool_response: given });
    expect(answer.hookSpecificOutput.updatedToolOutput).toEqual(shown);
    expect(JSON.stringify(answer)).not.toContain('hidden@');
  },
);

test('an output that a hook blocks, or fails on, is withheld', async () => {
  const tenant = await answering({ nonsense: true });
  const answer = await post(tenant, 'PostToolUse', { ...bash('ls'), tool_response: { stdout: SECRET } });
  expect(answer).toMatchObject({ decision: 'block', hookSpecificOutput: { updatedToolOutput: { stdout: NOTE } } });
});

test('an output that cannot be replaced ends the turn', async () => {
  const tenant = await redacting();
  const halt = { decision: 'block', continue: false, stopReason: expect.stringContaining('/rewind') };
  const cutShort = `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_response":{"stdout":"${SECRET}`;
  expect((await tenant.request('POST', ROUTE, cutShort)).body).toMatchObject(halt);
  for (const error of [SECRET, LONG])
    expect(await post(tenant, 'PostToolUseFailure', { ...bash('ls'), error })).toMatchObject(halt);
  const check = async (...results: string[]) => {
    const tool_calls = results.map((tool_response) => ({ ...bash('ls'), tool_response }));
    const batch = { ...BASE, hook_event_name: 'PostToolBatch', tool_calls };
    return (await tenant.request('POST', ROUTE, batch, { 'hookline-check-only': 'true' })).body;
  };
  expect(await check('[redacted]', 'a '.repeat(600_000))).toEqual({});
  expect(await check('fine', `Exit code 1\n${SECRET}`)).toMatchObject(halt);
  expect((await tenant.request('GET', '/v1/events')).text).not.toContain('post_tool_batch');
});

test('a prompt that is redacted, or cannot be judged, is withheld with the reason', async () => {
  const tenant = await redacting();
  const withheld = (reason: string) => ({ decision: 'block', reason: expect.stringContaining(reason) });
  expect(await post(tenant, 'UserPromptSubmit', { prompt: SECRET })).toEqual(withheld('Write to [redacted].'));
  expect(await post(tenant, 'UserPromptSubmit', { prompt: LONG })).toEqual(withheld('larger than 1048576 bytes'));
  expect(await post(tenant, 'UserPromptSubmit', { prompt: 'Write to [redacted].' })).toEqual({});
  expect((await tenant.request('GET', '/v1/events?type=message.receive')).body.items).toHaveLength(2);
});

test('a body that does not say what it is counts as a tool call', async () => {
  const tenant = await gateway.addTenant();
  for (const body of ['', 'nonsense', '[]', '{"hook_event_name":7}', '{"hook_event_name":"PreToolUse"}'])
    expect((await tenant.request('POST', ROUTE, body)).body, body).toEqual(denial('could not judge'));
});

test('over the rate limit, a call is denied and an output withheld', async () => {
  const tenant = await redacting();
  await gateway.admin.PATCH('/v1/tenants/{id}', { params: { path: { id: tenant.id } }, body: { eventsPerSecond: 1 } });
  const burst = () => Promise.all([1, 2, 3].map(() => post(tenant, 'PreToolUse', bash('ls'))));
  await expect.poll(burst).toContainEqual(denial('1 events a second'));
  const output = () => post(tenant, 'PostToolUse', { ...bash('ls'), tool_response: 'a' });
  await expect.poll(output).toMatchObject({ hookSpecificOutput: { updatedToolOutput: NOTE } });
});

test('a call is denied when nobody decides in time, and while the database is away', async () => {
  const postgres = await startPostgres();
  const adminKey = 'a'.repeat(32);
  const env = {
    DATABASE_URL: postgres.url,
    HOOKLINE_ADMIN_KEY: adminKey,
    HOOKLINE_SECRET_KEY: 's'.repeat(32),
    HOOKLINE_ALLOW_NETWORKS: '127.0.0.0/8',
    HOOKLINE_APPROVAL_WAIT_MS: '200',
  };
  const api = startHookline({ args: ['start', 'api'], env });
  onTestFinished(() => api.kill().then(() => postgres.remove()));
  await api.ready();
  const made = await rawRequest(
    `${api.url}/v1/tenants`,
    'POST',
    { name: 'a' },
    { authorization: `Bearer ${adminKey}` },
  );
  const tenant = await answering({ verdict: 'ask' }, {}, tenantAt(api.url, made.body));
  expect(await post(tenant, 'PreToolUse', bash('ls'))).toEqual(denial('nobody decided'));
  expect(await statuses(tenant)).toEqual(['expired']);

  await postgres.stop();
  expect(await post(tenant, 'PreToolUse', bash('ls'))).toEqual(denial('database'));
  await expect.poll(async () => (await rawRequest(`${api.url}/readyz`, 'GET')).status).toBe(503);
  expect(await post(tenant, 'PreToolUse', bash('ls'))).toEqual(denial('database'));
  expect(await post(tenant, 'UserPromptSubmit', { prompt: 'hi' })).toMatchObject({ decision: 'block' });
});
