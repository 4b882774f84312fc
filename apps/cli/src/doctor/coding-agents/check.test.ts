import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { developerMachine } from '../../../../../test/support/coding-agent-stand-in.js';
import { claudeCodeSettings } from '../../setup/claude-code.js';
import { checkHooksLoad, CODING_AGENTS } from './check.js';
import { checkSettings, readLayers } from './claude-code-settings.js';
import { checkConfig, runningServiceVariables } from './opencode-config.js';
import { matchesWildcard } from './settings-files.js';

const URL = 'http://127.0.0.1:4665';
const [SETTINGS, LOCAL, USER] = ['.claude/settings.json', '.claude/settings.local.json', '~/.claude/settings.json'];
const MANAGED = '~/managed/managed-settings.json';
const OURS = claudeCodeSettings.merge(undefined, URL).text;

type Files = Record<string, string | Buffer | object>;

function machineWith(files: Files) {
  const machine = developerMachine();
  for (const [path, content] of Object.entries(files)) machine.write(path, content);
  return machine;
}

function edited(change: (settings: any) => unknown): object {
  const settings = JSON.parse(OURS);
  change(settings);
  return settings;
}

describe("Claude Code's settings", () => {
  function faults(files: Files, env: object = {}) {
    const { dir, home } = machineWith({ [SETTINGS]: OURS, ...files });
    const all = { HOME: home, ...env };
    return checkSettings(readLayers({ dir, env: all }, join(home, 'managed')), all);
  }

  test.each<[string, Files, object?]>([
    ['disableAllHooks', { [LOCAL]: { disableAllHooks: true } }],
    ['disableAllHooks', { [USER]: { disableAllHooks: true }, [LOCAL]: { disableAllHooks: false } }],
    ['disableAllHooks', { [USER]: Buffer.from('\uFEFF{"disableAllHooks":true}', 'utf16le') }],
    ['disableAllHooks', { '~/managed/managed-settings.d/10-lock.json': { disableAllHooks: true } }],
    ['allowManagedHooksOnly', { [MANAGED]: { allowManagedHooksOnly: true } }],
    ['allowManagedHooksOnly', { '~/.claude/remote-settings.json': { allowManagedHooksOnly: true } }],
    ['strictPluginOnlyCustomization', { [MANAGED]: { strictPluginOnlyCustomization: ['hooks'] } }],
    ['allowedHttpHookUrls', { [USER]: { allowedHttpHookUrls: [] } }],
    ['allowedHttpHookUrls', { [MANAGED]: { allowedHttpHookUrls: ['http://127.0.0.1/*'] } }],
    ['httpHookAllowedEnvVars', { [LOCAL]: { httpHookAllowedEnvVars: ['OTHER'] } }],
    ['CLAUDE_CODE_SAFE_MODE', {}, { CLAUDE_CODE_SAFE_MODE: '1' }],
    ['CLAUDE_CODE_SIMPLE', { [USER]: { env: { CLAUDE_CODE_SIMPLE: 'true' } } }],
    ['a comment', { [SETTINGS]: `// ours\n${OURS}` }],
    ['line 1: it is not valid JSON', { [SETTINGS]: `x${OURS}` }],
    ['no hook on PreToolUse', { [SETTINGS]: edited(({ hooks }) => delete hooks.PreToolUse) }],
    ['only for the matcher "Bash"', { [SETTINGS]: edited(({ hooks }) => (hooks.PreToolUse[0].matcher = 'Bash')) }],
    ['has "if"', { [SETTINGS]: edited(({ hooks }) => (hooks.PreToolUse[0].hooks[0].if = 'Bash(git *)')) }],
    ['onFailure', { [SETTINGS]: edited(({ hooks }) => (hooks.PreToolUse[0].hooks[0].onFailure = 'continue')) }],
    ['allowedEnvVars', { [SETTINGS]: edited(({ hooks }) => (hooks.Stop[0].hooks[0].allowedEnvVars = [])) }],
  ])('%s is a problem: %j', (cause, files, env) => {
    expect(faults(files, env)).toMatchObject([{ status: 'problem', detail: expect.stringContaining(cause) }]);
  });

  test.each<Files>([
    {},
    { [SETTINGS]: `\uFEFF${OURS.replaceAll('\n', '\r\n')}` },
    { [USER]: { allowedHttpHookUrls: [] }, [LOCAL]: { allowedHttpHookUrls: ['HTTP://127.0.0.1:*'] } },
    { [USER]: { allowedHttpHookUrls: [URL] } },
    { [LOCAL]: '{"disableAllHooks": true /* so the file is ignored */}' },
    { [MANAGED]: edited((settings) => (settings.allowManagedHooksOnly = true)), [USER]: { disableAllHooks: true } },
  ])('the hooks run under %#', (files) => {
    expect(faults(files)).toEqual([]);
  });

  test('no settings make the check throw', () => {
    const key = fc.constantFrom('hooks', 'PreToolUse', 'env', 'allowedHttpHookUrls', 'url', 'type', 'toString');
    const leaf = fc.constantFrom<unknown>(null, 1, true, 'http', `${URL}/v1/adapters/claude-code`);
    const { dir, env, write } = machineWith({ [SETTINGS]: OURS });
    const property = fc.property(fc.anything({ key, values: [leaf], maxDepth: 5 }), (settings) => {
      write(LOCAL, JSON.stringify(settings));
      expect(checkSettings(readLayers({ dir, env }, dir), env)).toBeInstanceOf(Array);
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });
});

describe("OpenCode 2's configuration", () => {
  const GLOBAL = '~/.config/opencode/opencode.jsonc';
  const policy = (effect: string, resource: string) => ({ action: 'plugin.use', resource, effect });

  test.each<[Files, string | undefined]>([
    [{ 'opencode.json': { plugins: ['-hookline'] } }, '"-hookline"'],
    [{ '../opencode.json': { plugin: ['-*'] } }, '"-*"'],
    [{ [GLOBAL]: '{ "plugins": ["-hookline", ], // for now\n}' }, '"-hookline"'],
    [{ [GLOBAL]: { plugins: ['-*'] }, '.opencode/opencode.json': { plugins: ['hookline'] } }, undefined],
    [{ 'opencode.json': { plugins: ['-opencode.*', '-other'] } }, undefined],
    [
      { [GLOBAL]: { policies: [policy('deny', '*')] }, 'opencode.json': { policies: [policy('allow', '*')] } },
      'policy',
    ],
    [{ 'opencode.json': { experimental: { policies: [policy('deny', '*.js')] } } }, 'policy'],
    [{ 'opencode.json': { policies: [policy('deny', '*'), policy('allow', '*/plugins/hookline.js')] } }, undefined],
  ])('%j switches the plugin off by %s', (files, cause) => {
    const { dir, env } = machineWith(files);
    const details = checkConfig({ dir, env }, join(dir, '.opencode/plugins/hookline.js')).map(({ detail }) => detail);
    expect(details).toEqual(cause ? [expect.stringContaining(cause)] : []);
  });

  test.skipIf(process.platform !== 'linux')('the variables of a service are read only while it runs', async () => {
    const args = ['-e', 'console.log(); process.stdin.resume()', '--', '--service'];
    const service = spawn(process.execPath, args, { env: { HOOKLINE_URL: 'a=b' } });
    onTestFinished(() => void service.kill());
    await once(service.stdout, 'data');
    const { env } = machineWith({ '~/.local/state/opencode/service.json': { pid: service.pid } });
    expect(runningServiceVariables(env)).toMatchObject({ HOOKLINE_URL: 'a=b' });
    service.kill();
    await once(service, 'exit');
    expect(runningServiceVariables(env)).toBeUndefined();
  });
});

describe.skipIf(process.platform === 'win32')('the installed Claude Code', () => {
  async function lines(version: string | undefined, files: Files = {}, { mute = false, folder = '' } = {}) {
    const { dir, env, install } = machineWith({ [SETTINGS]: OURS, ...files });
    if (version) install('claude', version, { mute });
    const { findings } = await checkHooksLoad(CODING_AGENTS['claude-code'], { dir: join(dir, folder), env });
    return findings.map(({ status, detail }) => `${status} ${detail}`).join('\n');
  }

  test.each([
    [undefined, /^warning Claude Code is not installed/],
    ['2.1.99', /^problem Claude Code 2.1.99 is too old/],
    ['2.1.358', /^ok Claude Code 2.1.358 loads Hookline's hooks$/],
    ['2.10.0', /^ok .*\nwarning Claude Code 2.10.0 is newer than/],
    ['unknown', /^warning the version of Claude Code is not known/],
  ])('version %s is reported', async (version, expected) => {
    expect(await lines(version)).toMatch(expected);
  });

  test('is asked, and names the setting for which it drops the file', async () => {
    const files = { [SETTINGS]: edited((settings) => (settings.model = 5)) };
    expect(await lines('2.1.358', files)).toMatch(
      /^problem .*project.\.claude.settings\.json: model: Expected string$/,
    );
  });

  test('is not said to load the hooks if it only prints its version', async () => {
    expect(await lines('2.1.358', {}, { mute: true })).toMatch(/^skipped .* did not say whether it loads them$/);
  });

  test('has no hooks in a folder below the project', async () => {
    expect(await lines('2.1.358', {}, { folder: 'src' })).toMatch(
      /^problem Claude Code has no hooks when it starts here/,
    );
  });
});

test('a wildcard matches what the same regular expression would', () => {
  const text = (units: string) => fc.string({ unit: fc.constantFrom(...units.split('')), maxLength: 7 });
  const property = fc.property(text('ab*?'), text('ab*'), (pattern, subject) => {
    const expression = new RegExp(`^${pattern.replaceAll('?', '.').replaceAll('*', '.*')}$`);
    expect(matchesWildcard(pattern, subject, '?')).toBe(expression.test(subject));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
