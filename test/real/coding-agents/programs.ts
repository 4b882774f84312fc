import { mkdirSync, readdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { freePort } from '../../support/ports.js';
import { startHookline, startProcess } from '../../support/processes.js';
import { scratchFolder } from '../../support/scratch.js';
import type { Need } from '../needs.js';
import { startModel, type Step } from './model.js';

const MODEL_KEY = 'made-up-key';
const MODEL = 'stand-in';

interface Program {
  need: Need;
  /** Its name for `hookline setup`. */
  target: string;
  command: string;
  env(modelUrl: string, config: object): Record<string, string>;
  promptArgs(prompt: string): string[];
  /** What a user who has started it in the project once, and trusted the folder, has in the home folder. */
  homeFiles?(modelUrl: string, dir: string): Record<string, string | object>;
}

function opencodeEnv(modelUrl: string, config: object) {
  const options = { baseURL: `${modelUrl}/v1`, apiKey: MODEL_KEY };
  const local = { npm: '@ai-sdk/anthropic', options, models: { [MODEL]: {} } };
  const base = { model: `local/${MODEL}`, provider: { local }, enabled_providers: ['local'], share: 'disabled' };
  const off = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD', 'CLAUDE_CODE', 'EXTERNAL_SKILLS'];
  return {
    OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...base, ...config }),
    npm_config_offline: 'true',
    ...Object.fromEntries(off.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
  };
}

export const PROGRAMS = {
  'Claude Code': {
    need: { variable: 'CLAUDE_CODE_BIN', command: 'claude', install: 'npm install @anthropic-ai/claude-code' },
    target: 'claude-code',
    command: 'claude',
    env: (modelUrl) => ({
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: MODEL_KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_TELEMETRY: '1',
      DISABLE_ERROR_REPORTING: '1',
      DISABLE_AUTOUPDATER: '1',
    }),
    promptArgs: (prompt) => ['-p', prompt, '--model', MODEL, '--permission-mode', 'default', '--allowedTools', 'Bash'],
  },
  // Both call their command `opencode`, so PATH cannot say which is meant.
  'OpenCode 1': {
    need: { variable: 'OPENCODE_1_BIN', install: 'npm install opencode-ai' },
    target: 'opencode',
    command: 'opencode',
    env: opencodeEnv,
    promptArgs: (prompt) => ['run', ...prompt.split(' ')],
  },
  'OpenCode 2': {
    need: { variable: 'OPENCODE_2_BIN', install: 'npm install @opencode/cli' },
    target: 'opencode',
    command: 'opencode',
    // Its provider plugins look for model servers on this machine's well-known ports.
    env: (modelUrl, config) => opencodeEnv(modelUrl, { plugins: ['-opencode.provider.*'], ...config }),
    promptArgs: (prompt) => ['run', '--standalone', ...prompt.split(' ')],
  },
  Codex: {
    need: { variable: 'CODEX_BIN', command: 'codex', install: 'npm install @openai/codex' },
    target: 'codex',
    command: 'codex',
    env: () => ({}),
    promptArgs: (prompt) => ['exec', '--skip-git-repo-check', '--sandbox', 'danger-full-access', prompt],
    homeFiles: (modelUrl, dir) => ({
      '~/.codex/config.toml': `# Mine
model = "gpt-5.5"
model_provider = "local"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
model_providers.local = { name = "local", base_url = "${modelUrl}/v1", wire_api = "responses" }

[projects.${JSON.stringify(dir)}]
trust_level = "trusted"
`,
    }),
  },
  'Gemini CLI': {
    need: { variable: 'GEMINI_BIN', command: 'gemini', install: 'npm install @google/gemini-cli' },
    target: 'gemini',
    command: 'gemini',
    env: (modelUrl) => ({ GOOGLE_GEMINI_BASE_URL: modelUrl, GEMINI_API_KEY: MODEL_KEY }),
    promptArgs: (prompt) => ['--model', 'gemini-2.5-pro', '--yolo', '--prompt', prompt],
    homeFiles: (_, dir) => ({
      '~/.gemini/trustedFolders.json': { [dir]: 'TRUST_FOLDER' },
      '~/.gemini/settings.json': {
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      },
    }),
  },
  'Copilot CLI': {
    need: { variable: 'COPILOT_BIN', command: 'copilot', install: 'npm install @github/copilot' },
    target: 'copilot',
    command: 'copilot',
    env: (modelUrl) => ({
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_PROVIDER_TYPE: 'anthropic',
      COPILOT_PROVIDER_BASE_URL: modelUrl,
      COPILOT_PROVIDER_API_KEY: MODEL_KEY,
      COPILOT_MODEL: MODEL,
    }),
    promptArgs: (prompt) => ['--allow-all-tools', '--prompt', prompt],
    homeFiles: (_, dir) => ({ '~/.copilot/config.json': { trustedFolders: [dir] } }),
  },
} satisfies Record<string, Program>;

export type ProgramName = keyof typeof PROGRAMS;

export interface Setting {
  url: string;
  apiKey: string;
  steps?: Step[];
  answer?: string;
  /** Called whenever the model is about to take a step or to answer. */
  onTurn?: () => void;
  /** Added to OpenCode's configuration. */
  config?: (modelUrl: string) => object;
}

/** A project that is set up. Its programs inherit nothing but PATH, and have a home folder of their own. */
export async function newProject(name: ProgramName, bin: string, setting: Setting) {
  const program: Program = PROGRAMS[name];
  const root = realpathSync(scratchFolder('project'));
  const [dir, home, binDir] = [join(root, "Ann's project"), join(root, 'home'), join(root, 'bin')];
  for (const folder of [dir, home, binDir]) mkdirSync(folder);
  symlinkSync(bin, join(binDir, program.command));
  const model = await startModel(setting.steps ?? [], setting.answer, setting.onTurn);
  const env: Record<string, string | undefined> = {
    PATH: binDir + delimiter + process.env.PATH,
    HOME: home,
    TMPDIR: home,
    HTTP_PROXY: model.url,
    HTTPS_PROXY: model.url,
    NO_PROXY: '127.0.0.1',
    HOOKLINE_API_KEY: setting.apiKey,
    HOOKLINE_USER_ID: 'user-7',
    ...program.env(model.url, setting.config?.(model.url) ?? {}),
  };

  /** A path is within the project, or starts with `~/`. */
  const fileAt = (path: string) => (path.startsWith('~/') ? join(home, path.slice(2)) : join(dir, path));

  function write(path: string, content: string | object) {
    const file = fileAt(path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
  }

  async function run(args: string[], more: object = {}, cwd = dir) {
    const started = startProcess(bin, args, { cwd, env: { ...env, ...more } });
    onTestFinished(async () => void (await started.kill()));
    const { code } = await started.exited;
    expect(model.strays).toEqual([]);
    return { code, output: started.output() };
  }

  async function hookline(args: string[], more: object = {}, cwd = dir) {
    const started = startHookline({ args, env: { ...env, HOOKLINE_URL: setting.url, ...more }, cwd });
    return { code: (await started.exited).code, output: started.output() };
  }

  // OpenCode 1 fetches its plugin types into each settings folder, unless a lock file says that they are there.
  for (const folder of name === 'OpenCode 1' ? ['.opencode', '~/.config/opencode'] : []) {
    write(`${folder}/node_modules/.keep`, '');
    write(`${folder}/package-lock.json`, { packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } });
  }
  if (name === 'OpenCode 2') write('~/.config/opencode/service.json', { port: await freePort() });
  for (const [path, content] of Object.entries(program.homeFiles?.(model.url, dir) ?? {})) write(path, content);
  // With no PATH, it does not start the program to check it. Codex must be started, to trust the hooks.
  const setup = await hookline(['setup', program.target], name === 'Codex' ? {} : { PATH: '' });
  expect(setup.code, setup.output).toBe(0);
  return {
    dir,
    home,
    model,
    write,
    read: (path: string) => readFileSync(fileAt(path), 'utf8'),
    run,
    hookline,
    prompt: (text = 'Do the steps', more: object = {}, cwd = dir) => run(program.promptArgs(text), more, cwd),
    markers: () => readdirSync(dir).filter((file) => file.endsWith('.marker')),
  };
}
