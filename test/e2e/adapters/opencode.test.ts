import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { packageRoot } from '../../../libs/platform/src/local/package-root.js';
import * as pluginModule from '../../../libs/sdk/src/opencode-plugin.js';
import { ANSWER_STREAMS, asServerEvents } from '../../support/answer-streams.js';
import { useGateway } from '../../support/gateway.js';
import { loadInOpenCode2 } from '../../support/opencode-2-host.js';
import { startReceiver } from '../../support/receiver.js';
import { scratchFolder } from '../../support/scratch.js';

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
  return pluginModule.default.server({ directory: '/home/app' });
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

test("the output of a command that the user ran with ! is redacted before the model's next turn", async () => {
  const tenant = await gateway.addTenant();
  await tenant.addHook({ kind: 'rule', config: { redact: [{ preset: 'email' }] } });
  const plugin = await load(gateway.url, tenant.apiKey);
  const notice = { type: 'text', text: 'The following tool was executed by the user', synthetic: true };
  const part = { ...call('bash'), type: 'tool', state: { status: 'completed', output: 'hidden@b.example' } };
  await plugin['experimental.chat.messages.transform']({}, { messages: [{ parts: [notice] }, { parts: [part] }] });
  expect(part.state.output).toBe('[redacted]');
});

test('an error that was withheld while Hookline was away is judged once it is back', async () => {
  const dead = await startReceiver((_, __, response) => (response.destroy(), 'raw'));
  const plugin = await load(dead.url, (await gateway.addTenant()).apiKey);
  async function shown() {
    const part = failed('c2', 'no such file');
    await plugin['experimental.chat.messages.transform']({}, { messages: [{ parts: [part] }] });
    return part.state.error;
  }
  expect(await shown()).toMatch(/^Hookline withheld/);
  vi.stubEnv('HOOKLINE_URL', gateway.url);
  expect(await shown()).toBe('no such file');
});

describe('OpenCode 2', () => {
  const text = (value: string) => ({ type: 'text', text: value });
  const said = (value: string) => ({ content: [text(value)] });
  const added = (value: string) => ({ role: 'user', ...said(value) });
  const redact = (...events: string[]) => ({ events, config: { redact: [{ pattern: 'secret-[0-9]' }] } });
  const beforeTool = (filter: string, config: object) => ({ events: ['tool.pre_execute'], filter, config });
  const BLOCK = { verdict: 'block', reason: 'not here' };

  function start(url: string, apiKey: string, directory?: string) {
    vi.stubEnv('HOOKLINE_URL', url);
    vi.stubEnv('HOOKLINE_API_KEY', apiKey);
    return loadInOpenCode2(pluginModule, { directory, mcpServers: ['my', 'my.db'] });
  }

  async function guardedBy(...rules: object[]) {
    const tenant = await gateway.addTenant();
    for (const rule of rules) await tenant.addHook({ kind: 'rule', ...rule } as any);
    const events = async (): Promise<any[]> => (await tenant.request('GET', '/v1/events')).body.items.toReversed();
    const types = async () => (await events()).map(({ type }) => type);
    return { tenant, events, types, host: await start(gateway.url, tenant.apiKey) };
  }

  test('describes its calls as the other programs do', async () => {
    const { host, events } = await guardedBy();
    const url = 'https://example.com/';
    const calls = [
      ['shell', { command: 'ls', background: true }, { kind: 'shell', command: 'ls' }],
      ['read', { path: 'a/../.env', filePath: 'harmless' }, { kind: 'read', path: '/home/app/.env' }],
      ['edit', { path: '../b' }, { kind: 'write', path: '/home/b' }],
      ['write', { path: 'c' }, { kind: 'write', path: '/home/app/c' }],
      ['patch', { patchText: '*** Begin Patch\r\n \t*** Add File: d\r\n+' }, { kind: 'write', path: '/home/app/d' }],
      ['glob', {}, { kind: 'search', path: '/home/app' }],
      ['browser_navigate', { url }, { kind: 'web', url }],
      ['subagent', {}, { kind: 'agent' }],
      ['my_db_query', {}, { name: 'query', kind: 'mcp' }],
      ['opencode_read_mcp_resource', {}, { name: 'read_mcp_resource', kind: 'mcp' }],
      ['execute', { code: '1' }, { kind: 'other' }],
    ] as const;
    for (const [tool, input] of calls) await host.execute(tool, input, () => said('done'));
    const seen = (await events()).filter(({ type }) => type === 'tool.pre_execute').map(({ data }) => data.tool);
    expect(seen).toEqual(calls.map(([name, , tool]) => ({ name, ...tool })));
  });

  test('is stopped and redirected, whoever starts the command, and each command is judged once', async () => {
    const { host, types } = await guardedBy(
      beforeTool('data.tool.command == "rm"', BLOCK),
      beforeTool('data.tool.command == "npm install"', { data: { tool: { command: 'npm ci' } }, context: 'Use ci.' }),
      beforeTool('data.tool.path == "/home/app/a"', { data: { tool: { path: '/home/app/b' } } }),
    );
    const shell = (command: string) =>
      host.execute('shell', { command }, async (input) => said(await host.spawn(input.command)));
    expect(await shell('npm install')).toEqual({ content: [text('npm ci'), text('Use ci.')] });
    expect(await types()).toEqual(['session.start', 'tool.pre_execute', 'tool.post_execute']);
    await expect(shell('rm')).rejects.toThrow('not here');
    await expect(host.spawn('rm')).rejects.toThrow('not here');
    expect(await host.spawn('npm install')).toBe('npm ci');
    const echo = (input: object) => ({ output: input });
    expect(await host.execute('read', { path: 'a' }, echo)).toEqual({ output: { path: '/home/app/b' } });
    const schedule = (input: object) => host.execute('opencode_schedule_create', input, echo);
    await expect(schedule({ if: { run: 'rm' } })).rejects.toThrow('not here');
    expect((await schedule({ until: { run: 'npm install', is: '' } })).output).toEqual({
      until: { run: 'npm ci', is: '' },
    });
  });

  test('waits for an approval', async () => {
    const { host, tenant } = await guardedBy(beforeTool('true', { verdict: 'ask' }));
    const approver = await startReceiver(async ({ data }) => {
      return (await tenant.request('POST', `/v1/approvals/${data.approvalId}/decision`, { approve: true })).status;
    });
    await tenant.addHook({ url: approver.url, events: ['hookline.approval.requested'] });
    expect(await host.execute('shell', { command: 'ls' }, () => said('done'))).toEqual(said('done'));
    expect(approver.events()).toHaveLength(1);
  });

  test('gives a script only redacted data, and has its requests judged', async () => {
    const { host } = await guardedBy(
      {
        events: ['tool.post_execute'],
        filter: 'data.tool.kind == "mcp"',
        config: { ...redact().config, context: 'Mind.' },
      },
      beforeTool('data.tool.url.endsWith("/no")', BLOCK),
      beforeTool('data.tool.url.endsWith("/old")', { data: { tool: { url: 'https://example.com/new' } } }),
    );
    const result = await host.execute('execute', { code: '' }, async (_, id) => {
      const data = await host.executeIn(id, 'my_get', { ...said('One record'), output: { record: 'secret-7' } });
      expect(data).toEqual({ record: '[redacted]' });
      expect(await host.askToFetch(id, 'https://example.com/no')).toEqual({ effect: 'deny', message: 'not here' });
      expect(await host.askToFetch(id, 'https://example.com/old')).toMatchObject({ effect: 'deny' });
      expect(await host.askToFetch(id, 'https://example.com/yes')).toEqual({ effect: 'allow' });
      return said('done');
    });
    expect(result.content).toEqual([text('done'), text('Mind.')]);
  });

  test('does not let the model move its session to a folder without the plugin', async () => {
    const project = scratchFolder('project');
    mkdirSync(join(project, '.opencode/plugins'), { recursive: true });
    writeFileSync(join(project, '.opencode/plugins/hookline.js'), '');
    const host = await start(gateway.url, (await gateway.addTenant()).apiKey, project);
    const move = (directory: string) => host.execute('opencode_session_move', { directory }, () => said('moved'));
    expect(await move('src')).toEqual(said('moved'));
    await expect(move('..')).rejects.toThrow('would not apply');
  });

  test('redacts results and errors, keeps their images, and withholds all of one that is blocked', async () => {
    const withhold = { events: ['tool.post_execute'], filter: 'data.tool.name == "grep"', config: BLOCK };
    const { host } = await guardedBy(redact('tool.post_execute'), withhold);
    const image = { type: 'file', uri: 'data:image/png;base64,' };
    const result = () => ({ output: { output: 'secret-7' }, content: [text('secret-7'), image] });
    expect(await host.execute('read', {}, result)).toEqual({ content: [text('[redacted]'), image] });
    expect(await host.execute('grep', {}, result)).toEqual(said('Hookline withheld this output: not here'));
    const failure = host.execute('read', {}, () => Promise.reject(new Error('no secret-7')));
    await expect(failure).rejects.toThrow(/no \[redacted\]$/);
  });

  test.each(['context', 'compaction', 'generate', 'title'])(
    'redacts all that OpenCode adds with no hook before a %s request, and judges it once',
    async (kind) => {
      const outputs = { events: ['tool.post_execute'], config: { redact: [{ pattern: 'output-7' }] } };
      const recall = { events: ['message.generate'], config: { context: 'Tabs.' } };
      const { host, types } = await guardedBy(redact('message.receive'), outputs, recall);
      const interrupted = {
        type: 'tool-result',
        id: 'c9',
        name: 'shell',
        result: { type: 'error', value: { content: ['output-7'] } },
      };
      const history = [
        await host.prompt('Use secret-1', 'Attached file: secret-2'),
        added('<shell id="sh_1" state="completed" command="ls">\noutput-7\n</shell>'),
        added('<subagent sessionID="s2">output-7</subagent>'),
        added('<conversation-checkpoint>secret-3, output-7'),
        added('The editor shows secret-4'),
        { role: 'tool', content: [interrupted] },
      ];
      const sent = await host.request(history, kind);
      expect(JSON.stringify(sent).match(/secret-|output-|\[redacted]/g)).toEqual(Array(8).fill('[redacted]'));
      expect(sent.system).toEqual(kind === 'context' ? [text('Tabs.')] : []);
      const raised = await types();
      expect(await host.request(history, kind)).toEqual(sent);
      expect(await types()).toEqual(raised);
    },
  );

  test("takes neither a skill's text nor a picture's path for the prompt that was judged", async () => {
    const { host, events } = await guardedBy(redact('message.receive'));
    const skillAlone = { ...(await host.prompt('')), ...said('<skill_content>secret-1</skill_content>') };
    const withPicture = await host.prompt('Look');
    withPicture.content.push(text('Attached file: secret-2.png'));
    const sent = await host.request([skillAlone, withPicture]);
    expect(JSON.stringify(sent)).not.toContain('secret-');
    expect((await events()).flatMap(({ data }) => data.attachments ?? [])).toEqual([
      '<skill_content>[redacted]</skill_content>',
      'Attached file: [redacted].png',
    ]);
  });

  test('shows an answer only as the hooks leave it, and records it once', async () => {
    const { host, types } = await guardedBy(redact('message.send'));
    await host.prompt('Hello');
    const stream = await host.respond(asServerEvents(ANSWER_STREAMS.chat(['It is sec', 'ret-7'])));
    expect(stream).toContain('It is [redacted]');
    await host.publish('session.text.ended', { text: 'It is [redacted]' });
    const frames = [];
    for (const event of ANSWER_STREAMS.responses(['secret-8']))
      frames.push(await host.receiveFrame(JSON.stringify(event)));
    expect(stream + frames.join()).not.toMatch(/sec|ret-/);
    await host.unload();
    expect((await types()).filter((type) => type === 'message.send')).toHaveLength(2);
  });

  test('lets an answer stream when no blocking hook is on it, records it, and ends a deleted session', async () => {
    const { host, types } = await guardedBy(redact('message.receive'));
    await host.prompt('Hello');
    const titleRequest =
      'Here is the first message of the conversation:\n\n<message>\nHello\n</message>\n\nReply with only the title.';
    await host.request([added(titleRequest), added('Hello')], 'title');
    const stream = asServerEvents(ANSWER_STREAMS.anthropic(['Hi']));
    expect(await host.respond(stream)).toBe(stream);
    await host.publish('session.text.ended', { text: 'Hi' });
    await host.publish('session.text.ended', { sessionID: 'of-another-folder', text: 'Ho' });
    await host.publish('session.deleted');
    expect((await types()).join(' ')).toBe(
      'session.start message.receive message.generate message.send message.generate session.end',
    );
  });

  test('keeps from the model an answer that could be judged only after it was shown', async () => {
    const { host } = await guardedBy(redact('message.send'));
    await host.prompt('Hello');
    await host.publish('session.text.ended', { text: 'secret-7' });
    const { messages } = await host.request([{ role: 'assistant', ...said('secret-7') }]);
    expect(messages[0].content).toEqual([text('[redacted]')]);
  });

  test('lets nothing pass unjudged while Hookline is away, and asks again once it is back', async () => {
    const dead = await startReceiver((_, __, response) => (response.destroy(), 'raw'));
    const { host } = await guardedBy();
    const result = await host.execute('read', {}, () => (vi.stubEnv('HOOKLINE_URL', dead.url), said('secret-7')));
    const stream = await host.respond(asServerEvents(ANSWER_STREAMS.chat(['secret-7'])));
    for (const shown of [result, stream, await host.request([added('secret-7')])]) {
      expect(JSON.stringify(shown)).toContain('Hookline withheld');
      expect(JSON.stringify(shown)).not.toContain('secret-7');
    }
    await expect(host.prompt('Hello')).rejects.toThrow(/no answer from.*opencode service restart/);
    await expect(host.execute('shell', {}, () => said('ran'))).rejects.toThrow('no answer from');
    await expect(host.spawn('ls')).rejects.toThrow('no answer from');
    expect(await host.askToFetch('c1', 'https://example.com/')).toMatchObject({ effect: 'deny' });
    vi.stubEnv('HOOKLINE_URL', gateway.url);
    expect((await host.request([added('secret-7')])).messages).toEqual([added('secret-7')]);
  });
});
