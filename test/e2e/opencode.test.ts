import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { packageRoot } from '../../libs/platform/src/local/package-root.js';
import { HooklinePlugin } from '../../libs/sdk/src/opencode-plugin.js';
import { useGateway } from '../support/gateway.js';
import { startReceiver } from '../support/receiver.js';

const gateway = useGateway();
afterEach(() => void vi.unstubAllEnvs());

const SESSION = { sessionID: 's1' };
const call = (tool: string) => ({ ...SESSION, tool, callID: 'c1' });

const failed = (callID: string, error: string) => ({
  ...call('bash'),
  callID,
  type: 'tool',
  state: { status: 'error', error },
});

function load(url: string, apiKey: string) {
  vi.stubEnv('HOOKLINE_URL', url);
  vi.stubEnv('HOOKLINE_API_KEY', apiKey);
  return HooklinePlugin({ directory: '/home/app' });
}

async function pluginWith(answer: (event: any) => object) {
  const tenant = await gateway.addTenant();
  const receiver = await startReceiver((event) => ({ body: answer(event) }));
  await tenant.addHook({ url: receiver.url, mode: 'blocking' });
  return { tenant, receiver, plugin: await load(gateway.url, tenant.apiKey) };
}

test('both programs describe the same call in the same way', async () => {
  const { tenant, receiver, plugin } = await pluginWith(() => ({}));
  await plugin.config({ mcp: { my: {}, 'my.db': {} } });
  const url = 'https://example.com/';
  const pairs = [
    ['Bash', { command: 'ls' }, 'bash', { command: 'ls' }, { kind: 'shell', command: 'ls' }],
    [
      'Read',
      { file_path: '/home/app/.env' },
      'read',
      { filePath: 'a/../.env' },
      { kind: 'read', path: '/home/app/.env' },
    ],
    ['Edit', { file_path: '../b' }, 'write', { filePath: '/home//b' }, { kind: 'write', path: '/home/b' }],
    ['Grep', {}, 'grep', { path: './' }, { kind: 'search', path: '/home/app' }],
    ['WebFetch', { url }, 'webfetch', { url }, { kind: 'web', url }],
    ['Agent', {}, 'task', {}, { kind: 'agent' }],
    ['mcp__db__query', {}, 'my_db_query', {}, { kind: 'mcp' }],
    ['constructor', {}, 'todowrite', {}, { kind: 'other' }],
  ] as const;
  for (const [tool_name, tool_input, tool, args, expected] of pairs) {
    await plugin['tool.execute.before'](call(tool), { args });
    const body = { hook_event_name: 'PreToolUse', cwd: '/home/app', tool_name, tool_input };
    await tenant.request('POST', '/v1/adapters/claude-code', body);
    const seen = receiver.events().slice(-2);
    const names = expected.kind === 'mcp' ? ['query', 'query'] : [tool, tool_name];
    expect(seen.map(({ data }) => data.tool)).toEqual(names.map((name) => ({ name, ...expected })));
  }
});

test("the manual's rules stop both programs, also at the second file of a patch", async () => {
  const tenant = await gateway.addTenant();
  const page = readFileSync(join(packageRoot(), 'docs/coding-agents.md'), 'utf8');
  for (const [, hook] of page.matchAll(/```json\n(.*?)```/gs))
    expect((await tenant.request('POST', '/v1/hooks', hook)).status).toBe(201);
  const plugin = await load(gateway.url, tenant.apiKey);
  const patchText = '*** Begin Patch\n*** Add File: a\n+a\n*** Update File: b\n*** Move to: .env\n*** End Patch';
  await expect(plugin['tool.execute.before'](call('apply_patch'), { args: { patchText } })).rejects.toThrow('.env');
  const read = { hook_event_name: 'PreToolUse', cwd: 'C:\\app', tool_name: 'Read', tool_input: { file_path: '.env' } };
  expect((await tenant.request('POST', '/v1/adapters/claude-code', read)).text).toContain('"deny"');
  const args = { command: 'npm install', timeout: 5 };
  await plugin['tool.execute.before'](call('bash'), { args });
  expect(args).toEqual({ command: 'npm ci', timeout: 5 });
});

test('rewrites and context reach the arguments, the output, the prompt and the answer', async () => {
  const answers: Record<string, object> = {
    'tool.pre_execute': { data: { toolInput: { command: 'pwd' } }, context: 'before' },
    'tool.post_execute': { data: { toolOutput: '***' }, context: 'after' },
    'message.receive': { data: { content: 'masked' } },
    'message.generate': { context: 'recalled' },
    'message.send': { reply: { text: 'polite' } },
  };
  const { plugin, receiver } = await pluginWith(({ type }) => answers[type] ?? {});
  const [args, result, said] = [{ command: 'ls', timeout: 1 }, { output: 'key' }, { text: 'rude' }];
  const prompt = { message: {}, parts: [{ type: 'text', text: 'secret' }] };
  await plugin['chat.message'](SESSION, prompt);
  await plugin['tool.execute.before'](call('bash'), { args });
  await plugin['tool.execute.after']({ ...call('bash'), args }, result);
  await plugin['experimental.text.complete'](SESSION, said);
  await plugin.dispose();
  expect([prompt, args, result, said]).toEqual([
    { message: { system: 'recalled' }, parts: [{ type: 'text', text: 'masked' }] },
    { command: 'pwd' },
    { output: '***\n\nbefore\n\nafter' },
    { text: 'polite' },
  ]);
  expect(receiver.events().map(({ type, data }) => data.content ?? type)).toEqual(
    'session.start secret masked tool.pre_execute tool.post_execute rude polite session.end'.split(' '),
  );
});

test("a block stops a prompt and withholds an MCP tool's output", async () => {
  const { plugin } = await pluginWith(() => ({ verdict: 'block', reason: 'no' }));
  await expect(plugin['chat.message'](SESSION, { message: {}, parts: [] })).rejects.toThrow('no');
  const result = { content: [{ type: 'text', text: 'key' }] };
  await plugin['tool.execute.after']({ ...call('db_query'), args: {} }, result);
  expect(result.content).toEqual([{ type: 'text', text: 'Hookline withheld this output: no' }]);
});

test('a tool that fails is recorded once', async () => {
  const { plugin, receiver } = await pluginWith(() => ({}));
  await plugin['tool.execute.before'](call('read'), { args: { filePath: 'a' } });
  const part = { type: 'tool', callID: 'c1', state: { status: 'error', error: 'no such file' } };
  const event = { type: 'message.part.updated', properties: { part } };
  await Promise.all([plugin.event({ event }), plugin.event({ event })]);
  expect(receiver.events().filter(({ type }) => type === 'tool.post_execute')).toMatchObject([
    { sessionKey: 'opencode:s1', data: { isError: true, toolOutput: 'no such file' } },
  ]);
});

test('an output or a prompt that a hook takes out does not reach the model', async () => {
  const { plugin } = await pluginWith(({ type }) => (/post_execute|receive/.test(type) ? { data: {} } : {}));
  const [result, prompt] = [{ output: 'key' }, { message: {}, parts: [{ type: 'text', text: 'secret' }] }];
  await plugin['chat.message'](SESSION, prompt);
  await plugin['tool.execute.after']({ ...call('read'), args: {} }, result);
  expect([result.output, prompt.parts]).toEqual(['', [{ type: 'text', text: '' }]]);
});

test('a large output is withheld, and an error and the files of a prompt are redacted', async () => {
  const tenant = await gateway.addTenant();
  await tenant.addHook({ kind: 'rule', config: { redact: [{ preset: 'email' }] } });
  const plugin = await load(gateway.url, tenant.apiKey);
  const result = { output: 'hidden@b.example '.repeat(70_000) };
  await plugin['tool.execute.after']({ ...call('bash'), args: {} }, result);
  expect(result.output.slice(0, 200)).toMatch(/^Hookline withheld this output: .*larger than 1048576 bytes/);

  const parts = [
    { type: 'text', text: 'See @a.txt' },
    { type: 'text', text: 'hidden@b.example', synthetic: true },
  ];
  await plugin['chat.message'](SESSION, { message: {}, parts });
  expect(parts.map(({ text }) => text)).toEqual(['See @a.txt', '[redacted]']);

  for (let turn = 0; turn < 2; turn++) {
    const part = failed('c2', 'no user hidden@b.example');
    await plugin['experimental.chat.messages.transform']({}, { messages: [{ parts: [part] }] });
    expect(part.state.error).toBe('no user [redacted]');
  }
  const { items } = (await tenant.request('GET', '/v1/events')).body;
  expect(items.map(({ type }: any) => type).toSorted()).toEqual(
    ['message.generate', 'message.receive', 'session.start', 'tool.post_execute'].toSorted(),
  );
});

test('when Hookline is away or refuses, nothing passes unjudged', async () => {
  const dead = await startReceiver((_, __, response) => (response.destroy(), 'raw'));
  const other = await startReceiver(() => ({ body: { ok: true } }));
  for (const [url, key, reason] of [
    [dead.url, 'hl_unused', 'no answer from'],
    [other.url, 'hl_unused', 'not as Hookline does'],
    [gateway.url, 'hl_unknown', 'not known'],
    [gateway.url, '', 'HOOKLINE_API_KEY is not set'],
  ] as const) {
    const plugin = await load(url, key);
    await expect(plugin['tool.execute.before'](call('bash'), { args: {} })).rejects.toThrow(reason);
    await expect(plugin['chat.message'](SESSION, { message: {}, parts: [] })).rejects.toThrow(reason);
    const [result, said, part] = [{ output: 'secret' }, { text: 'secret' }, failed('c2', 'secret')];
    await plugin['tool.execute.after']({ ...call('bash'), args: {} }, result);
    await plugin['experimental.text.complete'](SESSION, said);
    await plugin['experimental.chat.messages.transform']({}, { messages: [{ parts: [part] }] });
    for (const text of [result.output, said.text, part.state.error]) expect(text).toMatch(/^Hookline withheld/);
  }
});
