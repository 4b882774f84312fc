import { describe, expect, test } from 'vitest';
import { HOOK_PROGRAM_NAMES, HOOK_PROGRAMS, type HookProgramName, type Report } from '../../support/command-hooks.js';
import { useGateway } from '../../support/gateway.js';
import { startReceiver } from '../../support/receiver.js';

const gateway = useGateway();
const { codex, gemini, copilot } = HOOK_PROGRAMS;
const PATCH = '*** Begin Patch\n*** Add File: a\n+a\n*** Update File: b/../.env\n*** End Patch';
const REDACT = { kind: 'rule', events: ['*'], config: { redact: [{ pattern: 'secret-[0-9]+' }] } };
const onCalls = (config: object, filter?: string) => ({ kind: 'rule', events: ['tool.pre_execute'], filter, config });

async function governed(name: HookProgramName, ...hooks: object[]) {
  const tenant = await gateway.addTenant();
  for (const hook of hooks) await tenant.addHook(hook as any);
  async function post([hook_event_name, input]: Report, more: object = {}) {
    const answer = await tenant.request('POST', `/v1/adapters/${name}`, { hook_event_name, ...input, ...more });
    expect(answer.status, answer.text).toBe(200);
    return answer.body;
  }
  const events = async (): Promise<any[]> =>
    (await tenant.request('GET', '/v1/events?limit=100')).body.items.toReversed();
  return { ...tenant, post, events, tools: async () => (await events()).map(({ data }) => data.tool) };
}

/** A hook that replaces the event's data. */
async function replacing(event: string, change: (data: any) => object) {
  const { url } = await startReceiver(({ data }) => ({ body: { data: change(data) } }));
  return { url, mode: 'blocking', events: [event] };
}

describe.each(HOOK_PROGRAM_NAMES)('%s', (name) => {
  const program = HOOK_PROGRAMS[name];
  const shell = (command: string) => program.call(program.shell, { command });

  test('raises the events that Claude Code does, keeps the prompt out of the others, and objects to nothing', async () => {
    const { post, events } = await governed(name);
    const reports = [
      program.start,
      program.prompt('hi'),
      shell('ls'),
      program.output('a'),
      program.answer('done'),
      program.end,
    ];
    for (const report of reports) expect(await post(report), report[0]).toEqual({});
    const call = {
      toolName: program.shell,
      toolInput: { command: 'ls' },
      tool: { name: program.shell, kind: 'shell', command: 'ls' },
    };
    const stored = await events();
    expect(stored.map(({ type, data }) => [type, data])).toMatchObject([
      ['session.start', {}],
      ['message.receive', { role: 'user', content: 'hi' }],
      ['message.generate', { role: 'user', content: 'hi' }],
      ['tool.pre_execute', call],
      ['tool.post_execute', { ...call, toolOutput: name === 'gemini' ? { llmContent: 'a' } : 'a', isError: false }],
      ['message.send', { role: 'assistant', content: 'done' }],
      ['message.generate', { role: 'assistant', content: 'done' }],
      ['session.end', {}],
    ]);
    for (const event of stored) {
      expect(event).toMatchObject({
        sessionKey: expect.stringMatching(`^${name}:01a2`),
        metadata: { source: name, cwd: '/home/app' },
      });
    }
    expect(JSON.stringify(stored)).not.toContain('The prompt');
  });

  test('blocks and rewrites a command by the rules that govern the others', async () => {
    const { post } = await governed(
      name,
      onCalls({ verdict: 'block', reason: 'not here' }, 'data.tool.command.startsWith("rm")'),
      onCalls({ data: { tool: { command: 'npm ci' } } }, 'data.tool.command == "npm install"'),
    );
    expect(program.deniedBy(await post(shell('rm -r /')))).toBe('not here');
    expect(program.rewrittenBy(await post(shell('npm install')))).toEqual({ command: 'npm ci' });
  });

  test("gives the model a tool's output only as hooks left it", async () => {
    const blocker = {
      kind: 'rule',
      events: ['tool.post_execute'],
      filter: 'data.call == 2',
      config: { verdict: 'block', reason: 'private' },
    };
    const { post } = await governed(name, REDACT, blocker);
    const changed = await post(program.output('It is secret-7'));
    const replacement =
      name === 'copilot' ? changed.modifiedResult.textResultForLlm : changed.decision && changed.reason;
    expect(replacement).toMatch(/(^|\n)It is \[redacted\]$/);
    expect(await post(program.output('a'), { call: 2 })).toEqual({
      decision: name === 'gemini' ? 'deny' : 'block',
      reason: 'Hookline withheld this output: private',
    });
  });

  test('rewrites a redacted prompt or else withholds it, and says that an answer was shown already', async () => {
    const { post } = await governed(name, REDACT);
    expect(await post(program.prompt('Use secret-7'))).toEqual(
      name === 'copilot'
        ? { modifiedPrompt: 'Use [redacted]' }
        : { decision: expect.any(String), reason: expect.stringMatching(/withheld this prompt[^]*Use \[redacted\]$/) },
    );
    expect(await post(program.answer('secret-7'))).toEqual({ systemMessage: expect.stringContaining('already shown') });
  });

  test('blocks an answer once, and not the one that follows', async () => {
    const { post } = await governed(name, {
      kind: 'rule',
      events: ['message.send'],
      config: { verdict: 'block', reason: 'rude' },
    });
    expect(await post(program.answer('a'))).toMatchObject({ reason: 'rude' });
    expect(await post(program.answer('a'), { stop_hook_active: true })).toEqual({});
  });

  test('denies a call that it cannot read, with a 200 that is marked as its own', async () => {
    const { apiKey, post } = await governed(name);
    const large = await post(shell('a'.repeat(1024 * 1024)));
    expect([large, await post(program.call('', {}))].map(program.deniedBy)).toEqual([
      expect.stringContaining('could not judge this call'),
      expect.stringContaining('must name the tool'),
    ]);
    const headers = { authorization: `Bearer ${apiKey}`, 'content-type': 'application/json' };
    const broken = await fetch(`${gateway.url}/v1/adapters/${name}`, { method: 'POST', headers, body: '{"a' });
    expect([broken.status, broken.headers.get('hookline-adapter')]).toEqual([200, name]);
    expect(program.deniedBy(await broken.json())).toContain('could not judge this call');
  });
});

test.each<[HookProgramName, string, unknown, string, object[]]>([
  ['codex', 'apply_patch', { command: PATCH }, 'write', [{ path: '/home/app/a' }, { path: '/home/app/.env' }]],
  ['codex', 'view_image', { path: 'a.png' }, 'read', [{ path: '/home/app/a.png' }]],
  ['codex', 'mcp__vault__get_key', {}, 'mcp', [{ name: 'get_key' }]],
  ['gemini', 'read_file', { file_path: '@%2Eenv' }, 'read', [{ path: '/home/app/.env' }]],
  ['gemini', 'replace', { file_path: 'file:///etc/a%20b' }, 'write', [{ path: '/etc/a b' }]],
  [
    'gemini',
    'read_many_files',
    { include: ['a', '../100%'] },
    'read',
    [{ path: '/home/app/a' }, { path: '/home/100%' }],
  ],
  ['gemini', 'grep_search', { pattern: 'a' }, 'search', [{ path: '/home/app' }]],
  [
    'gemini',
    'web_fetch',
    { prompt: 'Read https://a.example\nand http://b.example/c' },
    'web',
    [{ url: 'https://a.example' }, { url: 'http://b.example/c' }],
  ],
  ['gemini', 'web_fetch', { url: 'https://a.example' }, 'web', [{ url: 'https://a.example' }]],
  ['gemini', 'mcp_vault_get_key', {}, 'mcp', [{ name: 'get_key' }]],
  ['copilot', 'apply_patch', PATCH, 'write', [{ path: '/home/app/a' }, { path: '/home/app/.env' }]],
  ['copilot', 'bash', '{"command":"ls"}', 'shell', [{ command: 'ls' }]],
  ['copilot', 'grep', { paths: ['a', '/b'] }, 'search', [{ path: '/home/app/a' }, { path: '/b' }]],
  ['copilot', 'glob', { paths: 'a' }, 'search', [{ path: '/home/app/a' }]],
  ['copilot', 'str_replace_editor', { command: 'view', path: 'a' }, 'read', [{ path: '/home/app/a' }]],
  ['copilot', 'vault-get-key', {}, 'mcp', [{ name: 'get-key' }]],
  ['copilot', 'read_agent', {}, 'other', [{}]],
])('%s: %s with %j is a tool of kind %s', async (name, toolName, input, kind, tools) => {
  const { post, tools: raised } = await governed(name);
  await post(HOOK_PROGRAMS[name].call(toolName, input));
  expect(await raised()).toEqual(tools.map((tool) => ({ name: toolName, kind, ...tool })));
});

test('a changed path or URL goes to its own place in a patch, a list or a prompt', async () => {
  const rules = [
    onCalls({ data: { tool: { path: 'safe' } } }, 'data.tool.path.endsWith("/.env")'),
    onCalls({ data: { tool: { url: 'https://c.example' } } }, 'data.tool.url == "http://b.example"'),
  ];
  const changed = PATCH.replace('b/../.env', 'safe');
  const cases: [HookProgramName, string, unknown, unknown][] = [
    ['codex', 'apply_patch', { command: PATCH }, { command: changed }],
    ['copilot', 'apply_patch', PATCH, changed],
    ['copilot', 'grep', { paths: ['a', '.env'] }, { paths: ['a', 'safe'] }],
    [
      'gemini',
      'web_fetch',
      { prompt: 'See http://a.example http://b.example now' },
      { prompt: 'See http://a.example https://c.example now' },
    ],
  ];
  for (const [name, toolName, input, expected] of cases) {
    const { call, rewrittenBy } = HOOK_PROGRAMS[name];
    expect(rewrittenBy(await (await governed(name, ...rules)).post(call(toolName, input)))).toEqual(expected);
  }
});

test('a rewrite that the program would not take is a denial', async () => {
  const adding = await replacing('tool.pre_execute', (data) => ({
    ...data,
    toolInput: { ...data.toolInput, dry: true },
  }));
  const removing = await replacing('tool.pre_execute', (data) => ({ ...data, toolInput: { command: 'ls' } }));
  const answers = [
    codex.deniedBy(await (await governed('codex', adding)).post(codex.call('Bash', { command: 'ls' }))),
    copilot.deniedBy(await (await governed('copilot', adding)).post(copilot.call('apply_patch', PATCH))),
    gemini.deniedBy(
      await (await governed('gemini', removing)).post(gemini.call(gemini.shell, { command: 'ls', dir_path: '/' })),
    ),
  ];
  expect(answers).toEqual(
    [/Codex cannot take/, /Copilot CLI cannot take/, /cannot leave one out/].map((text) => expect.stringMatching(text)),
  );

  const permission = await governed('codex', { ...adding, events: ['permission.request'] });
  const answer = await permission.post(codex.call('Bash', { command: 'ls' }), { hook_event_name: 'PermissionRequest' });
  expect(answer.hookSpecificOutput.decision).toEqual({
    behavior: 'deny',
    message: expect.stringContaining('cannot take'),
  });

  const emptying = await replacing('message.receive', (data) => ({ ...data, content: '' }));
  expect(await (await governed('copilot', emptying)).post(copilot.prompt('hi'))).toMatchObject({ decision: 'block' });
});

test('a call is denied if rules could not tell what it does', async () => {
  const both = gemini.call('web_fetch', { url: 'https://a.example', prompt: 'https://b.example' });
  expect(gemini.deniedBy(await (await governed('gemini')).post(both))).toContain('both a url and a prompt');
  const cut = copilot.call('bash', '{"command":"rm -r /');
  expect(copilot.deniedBy(await (await governed('copilot')).post(cut))).toContain('could not judge');
});

test("a failed tool's error is replaced in Gemini CLI, and in Copilot CLI the user is told that it cannot be", async () => {
  const inGemini = await governed('gemini', REDACT);
  const tool_response = { llmContent: 'Failed', error: { message: 'No secret-7' } };
  expect((await inGemini.post(gemini.output(''), { tool_response })).reason).toMatch(/\nNo \[redacted\]$/);
  const inCopilot = await governed('copilot', REDACT);
  const failure = await inCopilot.post(['postToolUseFailure', { toolName: 'a-b', toolArgs: {}, error: 'No secret-7' }]);
  expect(failure).toEqual({ systemMessage: expect.stringContaining('sends it to the model as it was') });
  expect([...(await inGemini.events()), ...(await inCopilot.events())].map(({ data }) => data.isError)).toEqual([
    true,
    true,
  ]);
});

test("Claude Code's hooks raise nothing when Copilot CLI runs them", async () => {
  const { apiKey, events, request } = await governed('copilot', onCalls({ verdict: 'block' }));
  const start = { hook_event_name: 'SessionStart', timestamp: '2027-01-04T17:14:42.307Z', initial_prompt: 'hi' };
  expect((await request('POST', '/v1/adapters/claude-code', start)).body).toEqual({});
  const call = await fetch(`${gateway.url}/v1/adapters/claude-code`, {
    method: 'POST',
    headers: { authorization: `Bearer ${apiKey}`, 'content-type': 'application/json', 'user-agent': 'copilot/1.0.102' },
    body: JSON.stringify({ hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'ls' } }),
  });
  expect([await call.json(), await events()]).toEqual([{}, []]);
});
