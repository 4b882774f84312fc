import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { developerMachine } from '../../support/coding-agent-stand-in.js';
import { HOOK_PROGRAM_NAMES, HOOK_PROGRAMS, hookedProject } from '../../support/command-hooks.js';
import { useGateway } from '../../support/gateway.js';
import { freePort } from '../../support/ports.js';
import { startHookline } from '../../support/processes.js';
import { type Respond, startReceiver } from '../../support/receiver.js';

const gateway = useGateway();
const posix = describe.skipIf(process.platform === 'win32');

async function adapterKey() {
  const tenant = await gateway.addTenant();
  const { apiKey } = (await tenant.request('POST', '/v1/keys', { name: 'agent', scopes: ['adapter'] })).body;
  const events = async (): Promise<any[]> => (await tenant.request('GET', '/v1/events')).body.items;
  return { tenant, apiKey: apiKey as string, events };
}

posix.each(HOOK_PROGRAM_NAMES)('the hook that %s runs', (name) => {
  const program = HOOK_PROGRAMS[name];
  const call = program.call(program.shell, { command: 'ls' });

  test('waits for a person, also from a folder below a project that has moved', async () => {
    const { tenant, apiKey, events } = await adapterKey();
    await tenant.addHook({ kind: 'rule', events: ['tool.pre_execute'], config: { verdict: 'ask' } });
    const decisions = [{ approve: true }, { approve: false, reason: '不行' }];
    const person = await startReceiver(
      async ({ data }) =>
        (await tenant.request('POST', `/v1/approvals/${data.approvalId}/decision`, decisions.shift())).status,
    );
    await tenant.addHook({ url: person.url, events: ['hookline.approval.requested'] });
    const { dir, run } = await hookedProject(name, gateway.url, apiKey);
    const moved = join(dir, `../Ann's "new" $HOME %41`);
    renameSync(dir, moved);
    mkdirSync(join(moved, 'src'));
    const ask = () => run(call, { HOOKLINE_USER_ID: '张三' }, join(moved, 'src'));
    expect(await ask()).toEqual(name === 'copilot' ? expect.objectContaining({ permissionDecision: 'allow' }) : {});
    expect(program.deniedBy(await ask())).toContain('不行');
    expect((await events()).at(-1)).toMatchObject({ metadata: { userId: '张三' }, data: { tool: { command: 'ls' } } });
  });

  test('denies a call, a prompt and an output while Hookline is down, and lets the session end', async () => {
    const { run } = await hookedProject(name, `http://127.0.0.1:${await freePort()}`, 'hl_any');
    const reports = [call, program.prompt('hi'), program.output('a'), program.answer('a'), program.end];
    const [denied, ...others] = await Promise.all(reports.map((report) => run(report)));
    expect(program.deniedBy(denied)).toMatch(/no answer from .*ECONNREFUSED.*start Hookline/);
    const blocked = { decision: name === 'gemini' ? 'deny' : 'block', reason: expect.stringContaining('no answer') };
    expect(others).toEqual([blocked, blocked, {}, {}]);
  });

  test('denies a call when node or its script is missing, or it crashes or is killed', async () => {
    const { run, write, dir, bin } = await hookedProject(name, gateway.url, 'hl_any');
    const answers = [await run(call, { PATH: bin })];
    for (const code of ['throw 1', "process.kill(process.pid, 'SIGKILL')"]) {
      write(program.script, code);
      answers.push(await run(call));
    }
    rmSync(join(dir, program.script));
    answers.push(await run(call));
    expect(answers.map(program.deniedBy)).toEqual(Array(4).fill(expect.stringContaining('could not run')));
  });
});

posix('the command hook', () => {
  const { codex, copilot, gemini } = HOOK_PROGRAMS;
  const call = codex.call('Bash', { command: 'ls' });

  test("withholds Copilot's output when it is too large for Hookline to read to its end", async () => {
    const { tenant, apiKey } = await adapterKey();
    await tenant.addHook({ kind: 'rule', events: ['tool.post_execute'], config: { redact: [{ preset: 'email' }] } });
    const { run } = await hookedProject('copilot', gateway.url, apiKey);
    expect(await run(copilot.output('a'.repeat(17 * 1024 * 1024)))).toMatchObject({ decision: 'block' });
  });

  test('denies a call for a bad key, a bad input, or an answer that is not from Hookline', async () => {
    const { apiKey } = await adapterKey();
    const { run } = await hookedProject('codex', gateway.url, apiKey);
    const marked = { 'hookline-adapter': 'codex' };
    const answering = async (respond: Respond) => run(call, { HOOKLINE_URL: (await startReceiver(respond)).url });
    const cases: [Promise<object>, RegExp][] = [
      [run(call, { HOOKLINE_API_KEY: ' ' }), /HOOKLINE_API_KEY is not set/],
      [run(call, { HOOKLINE_API_KEY: 'hl_unknown' }), /key/],
      [run(call, { HOOKLINE_API_KEY: 'hl_a\nb' }), /authorization/],
      [run(call, { HOOKLINE_URL: 'nowhere' }), /Invalid URL/],
      ...['', '{"a', '[]', '{}', '{"hook_event_name":"Stop"}'].map((input): [Promise<object>, RegExp] => [
        run(['PreToolUse', input]),
        /not a PreToolUse event/,
      ]),
      [answering(() => ({ body: {} })), /not as Hookline does/],
      [answering(() => ({ headers: marked, body: 'ok' })), /not as Hookline does/],
      [answering(() => ({ status: 307, headers: { ...marked, location: gateway.url }, body: {} })), /answered 307/],
      [
        answering((_, __, response) => (response.writeHead(200, marked).write('{}', () => response.destroy()), 'raw')),
        /no answer/,
      ],
    ];
    for (const [answer, reason] of cases) expect(codex.deniedBy(await answer)).toMatch(reason);
  });

  test('denies a call when it is told to stop while it waits', async () => {
    const silent = await startReceiver(() => 'raw');
    const { run, write, dir } = await hookedProject('codex', silent.url, 'hl_any');
    const preload = write('pid.cjs', "require('fs').writeFileSync('pid', String(process.pid));");
    const answer = run(call, { NODE_OPTIONS: `--require ${preload}` });
    await expect.poll(() => silent.requests).toHaveLength(1);
    process.kill(Number(readFileSync(join(dir, 'pid'), 'utf8')), 'SIGTERM');
    expect(codex.deniedBy(await answer)).toContain('SIGTERM');
  });

  test('denies a call before the program would give up on the hook', async () => {
    const silent = await startReceiver(() => 'raw');
    const { run, write, handlerOf } = await hookedProject('codex', silent.url, 'hl_any');
    const hurry = write(
      'hurry.cjs',
      'const wait = setTimeout; globalThis.setTimeout = (work, ms) => wait(work, ms / 1e4);',
    );
    expect(codex.deniedBy(await run(call, { NODE_OPTIONS: `--require ${hurry}` }))).toContain(
      'no verdict within 540 s',
    );
    expect(handlerOf('PreToolUse').timeout).toBe(600);
  });

  test('takes input with a byte order mark, and keeps its large numbers', async () => {
    const { tenant, apiKey } = await adapterKey();
    const { run } = await hookedProject('copilot', gateway.url, apiKey);
    expect(await run(['preToolUse', '\uFEFF{"toolName":"a-b","toolArgs":{"id":12345678901234567891}}\r\n'])).toEqual(
      {},
    );
    expect((await tenant.request('GET', '/v1/events')).text).toContain('12345678901234567891');
  });

  test("reads Copilot CLI's answer and the names of its MCP servers from its files", async () => {
    const { apiKey, events } = await adapterKey();
    const { run, write } = await hookedProject('copilot', gateway.url, apiKey);
    const entries = [
      { type: 'assistant.message', data: { content: 'Earlier' } },
      { type: 'assistant.message', data: { content: 'All done.' } },
      { type: 'hook.start', data: { hookInvocationId: '2', hookType: 'agentStop' } },
    ];
    const transcriptPath = write('~/events.jsonl', entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
    write('~/.copilot/mcp-config.json', { mcpServers: { my: {}, 'my-vault': {} } });
    await run(['agentStop', { transcriptPath }]);
    await run(copilot.call('my-vault-get-key', {}));
    expect(await events()).toMatchObject([
      { data: { tool: { name: 'get-key' } } },
      {},
      { data: { content: 'All done.' } },
    ]);
  });

  test("reads Gemini CLI's answer as it was shown, and not with its chunks repeated", async () => {
    const { apiKey, events } = await adapterKey();
    const { run, write } = await hookedProject('gemini', gateway.url, apiKey);
    const transcript_path = write('~/chat.jsonl', '{"type":"gemini","content":"It is secret-7"}\n{"$set":{}}\n');
    const [event, input] = gemini.answer('It is secret-7 ret-7');
    await run([event, { ...input, transcript_path }]);
    expect(JSON.stringify(await events())).toContain('"content":"It is secret-7"');
    expect(JSON.stringify(await events())).not.toContain(' ret-7');
  });
});

posix.each(HOOK_PROGRAM_NAMES)('hookline setup %s', (name) => {
  const { settings, script } = HOOK_PROGRAMS[name];

  function project() {
    const machine = developerMachine();
    async function hookline(...args: string[]) {
      const run = startHookline({
        args,
        env: { ...machine.env, HOOKLINE_API_KEY: 'hl_never_written' },
        cwd: machine.dir,
      });
      return { code: (await run.exited).code, output: run.output() };
    }
    return { ...machine, hookline, read: (path: string) => readFileSync(join(machine.dir, path), 'utf8') };
  }

  test("keeps the user's hooks, makes UTF-16 readable to the program, and later changes only the address", async () => {
    const { hookline, write, read } = project();
    const mine = { [HOOK_PROGRAMS[name].end[0]]: [{ hooks: [{ type: 'command', command: 'echo 张' }] }] };
    write(
      settings,
      Buffer.from(`\uFEFF${JSON.stringify({ hooks: mine }, null, '\t').replaceAll('\n', '\r\n')}`, 'utf16le'),
    );
    expect(await hookline('setup', name)).toEqual({
      code: 0,
      output: expect.stringContaining('only the scope adapter'),
    });
    const [text, code] = [read(settings), read(script)];
    expect(JSON.parse(text).hooks[HOOK_PROGRAMS[name].end[0]]).toEqual([...Object.values(mine)[0]!, expect.anything()]);
    expect(text).not.toMatch(/[^\r]\n|^ /m);
    expect(text + code).not.toContain('hl_never_written');
    await hookline('setup', name, '--url', 'https://hooks.example.com/');
    expect([read(settings), read(script)]).toEqual([
      text,
      code.replace('http://127.0.0.1:4665', 'https://hooks.example.com'),
    ]);
  });

  test('writes nothing in a dry run, or if the settings are broken', async () => {
    const { hookline, write, dir } = project();
    expect((await hookline('setup', name, '--dry-run')).output).toContain(`Would write ${join(dir, script)}.`);
    expect(readdirSync(dir)).toEqual([]);
    const file = write(settings, '{\n"hooks": []\n}');
    expect(await hookline('setup', name)).toEqual({
      code: 1,
      output: expect.stringContaining('line 2: "hooks" must be an object'),
    });
    expect(readdirSync(join(file, '..'))).toHaveLength(1);
  });
});

posix('hookline doctor', () => {
  test("finds a hook that is missing, narrowed or hurried, and an edited script, and setup's cures", async () => {
    const { tenant, apiKey } = await adapterKey();
    await tenant.addHook({ kind: 'rule', events: ['tool.pre_execute'], config: { verdict: 'block' } });
    const { dir, env, write } = await hookedProject('gemini', gateway.url, apiKey);
    const { settings, script } = HOOK_PROGRAMS.gemini;
    async function hookline(args: string[], more: object = {}) {
      const own = { ...env, HOOKLINE_URL: gateway.url, HOOKLINE_API_KEY: apiKey, GEMINI_CLI_TRUST_WORKSPACE: 'true' };
      const run = startHookline({ args, env: { ...own, ...more }, cwd: dir });
      return [(await run.exited).code, run.output()];
    }
    const { hooks } = JSON.parse(readFileSync(join(dir, settings), 'utf8'));
    hooks.BeforeTool[0].hooks[0].timeout = 5000;
    write(settings, {
      hooks: { ...hooks, BeforeAgent: undefined, AfterTool: [{ ...hooks.AfterTool[0], matcher: 'glob' }] },
    });
    write(script, `${readFileSync(join(dir, script), 'utf8')}// Mine`);
    const problems = /no hook on BeforeAgent[^]*"timeout" is not[^]*matcher "glob"[^]*script was edited/;
    expect(await hookline(['doctor'])).toEqual([1, expect.stringMatching(problems)]);

    write(settings, { hooks });
    await hookline(['setup', 'gemini']);
    expect(await hookline(['doctor'])).toEqual([0, expect.stringMatching(/ok +gemini .* takes its key/)]);
    const untrusted = await hookline(['doctor'], { GEMINI_CLI_TRUST_WORKSPACE: undefined });
    expect(untrusted).toEqual([1, expect.stringContaining('does not trust that folder')]);
  });
});
