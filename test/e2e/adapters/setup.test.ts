import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { loadInOpenCode2 } from '../../support/opencode-2-host.js';
import { hasProgram } from '../../support/programs.js';
import { startHookline } from '../../support/processes.js';
import { startReceiver } from '../../support/receiver.js';
import { scratchFolder } from '../../support/scratch.js';

const SETTINGS = '.claude/settings.json';
const PLUGIN = '.opencode/plugins/hookline.js';
const KEY = 'hl_never_written';

function project(path: string, content?: string | Buffer) {
  const dir = scratchFolder('project');
  const file = join(dir, path);
  if (content !== undefined) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
  }
  async function setup(...args: string[]) {
    const program = path === SETTINGS ? 'claude-code' : 'opencode';
    // With no PATH, a coding agent that is installed on this machine is not run.
    const env = { HOOKLINE_API_KEY: KEY, HOME: dir, PATH: '' };
    const run = startHookline({ args: ['setup', program, '--dir', dir, ...args], env });
    return { code: (await run.exited).code, output: run.output() };
  }
  return { dir, setup, read: () => readFileSync(file, 'utf8') };
}

test("Claude Code's hooks fail closed wherever they can stop something, outlast an approval, and hold no key", async () => {
  const { setup, read } = project(SETTINGS);
  expect((await setup()).code).toBe(0);
  const { hooks } = JSON.parse(read());
  const closed = Object.keys(hooks).filter((event) => hooks[event][0].hooks[0].onFailure === 'block');
  expect(closed).toEqual([
    'UserPromptSubmit',
    'PreToolUse',
    'PreSkillShellCommand',
    'PermissionRequest',
    'PostToolBatch',
    'ConfigChange',
  ]);
  expect(hooks.PreToolUse[0].hooks).toMatchObject([
    { url: 'http://127.0.0.1:4665/v1/adapters/claude-code', timeout: 600 },
  ]);
  expect(read()).not.toContain(KEY);
});

test.skipIf(!hasProgram('curl'))(
  'the SessionStart command posts its input with the key, and prints the answer',
  async () => {
    const receiver = await startReceiver(() => ({ body: '{}' }));
    const { setup, read } = project(SETTINGS);
    await setup('--url', `${receiver.url}/it's/$HOME/`);
    const { command } = JSON.parse(read()).hooks.SessionStart[0].hooks[0];
    const running = promisify(execFile)('sh', ['-c', command], {
      env: { PATH: process.env.PATH, HOOKLINE_API_KEY: KEY },
    });
    const body = JSON.stringify({ hook_event_name: 'SessionStart', cwd: '/a "b" $c\\n' });
    running.child.stdin!.end(body);
    expect((await running).stdout).toBe('{}');
    expect(receiver.requests).toMatchObject([
      { body, path: '/it%27s/$HOME/v1/adapters/claude-code', headers: { authorization: `Bearer ${KEY}` } },
    ]);
  },
);

test.each([SETTINGS, PLUGIN])(
  '%s: a dry run writes nothing, and a later run changes only the address',
  async (path) => {
    const { dir, setup, read } = project(path);
    const { output } = await setup('--dry-run');
    expect(readdirSync(dir)).toEqual([]);
    await setup();
    const first = read();
    expect(output).toContain(first);
    expect((await setup()).output).toContain('already set up');
    await setup('--url', 'https://hooks.example.com/');
    expect(read()).toBe(first.replaceAll('http://127.0.0.1:4665', 'https://hooks.example.com'));
  },
);

test('the plugin that is written runs by itself, in OpenCode 1 and 2', async () => {
  const { dir, setup, read } = project(PLUGIN);
  await setup();
  const script = `${read()}\nconsole.log(Object.keys(await HooklinePlugin({ directory: '/' })).join());`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script]);
  expect(stdout).toContain('tool.execute.before');
  vi.stubEnv('HOOKLINE_API_KEY', '');
  onTestFinished(() => void vi.unstubAllEnvs());
  const host = await loadInOpenCode2(await import(join(dir, PLUGIN)));
  await expect(host.execute('shell', { command: 'ls' }, () => ({}))).rejects.toThrow('HOOKLINE_API_KEY is not set');
  expect(read()).not.toContain(KEY);
});

test.each([
  [SETTINGS, '{\n  "a": 1\n  "b": 2\n}', [], 'line 3: it is not valid JSON (comma expected)'],
  [SETTINGS, '{\r\n"hooks": {\r\n"Stop": {}}}', [], 'line 3: "hooks.Stop" must be a list'],
  [SETTINGS, Buffer.from('{}', 'utf16le'), [], 'save it as UTF-8'],
  [SETTINGS, '{}', ['--url', 'localhost:4665'], 'must start with http://'],
  [SETTINGS, '{}', ['--url', 'https://me:key@example.com'], 'no password'],
  [PLUGIN, 'export const mine = 1;', [], 'not written by Hookline'],
])('%s with %j %j is refused and left alone', async (path, content, args, message) => {
  const { setup, read } = project(path, content);
  expect(await setup(...args)).toEqual({ code: 1, output: expect.stringContaining(message) });
  expect(read()).toBe(content.toString());
});
