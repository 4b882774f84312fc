import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { startProcess } from '../../support/processes.js';
import { scratchFolder } from '../../support/scratch.js';

const PACKAGES = ['@anthropic-ai/claude-code', 'opencode-ai'];
const MODEL_KEY = 'made-up-key';
const MODEL = 'stand-in';

/** Installs both programs into CODING_AGENTS_DIR, unless they are there, or else into a folder for this run. */
export function installPrograms(): string {
  const folder = process.env.CODING_AGENTS_DIR ?? scratchFolder('programs');
  const manifestOf = (name: string) => join(folder, 'node_modules', name, 'package.json');
  if (!PACKAGES.every((name) => existsSync(manifestOf(name)))) {
    mkdirSync(folder, { recursive: true });
    execFileSync('npm', ['install', '--prefix', folder, '--no-audit', '--no-fund', ...PACKAGES], { stdio: 'inherit' });
  }
  for (const name of PACKAGES) console.log(name, JSON.parse(readFileSync(manifestOf(name), 'utf8')).version);
  return join(folder, 'node_modules/.bin');
}

interface Places {
  project: string;
  home: string;
  modelUrl: string;
}

/** OpenCode fetches its plugin types into each settings folder, unless a lock file says that they are there. */
function markInstalled(folder: string) {
  mkdirSync(join(folder, 'node_modules'), { recursive: true });
  const packages = { '': { dependencies: { '@opencode-ai/plugin': '*' } } };
  writeFileSync(join(folder, 'package-lock.json'), JSON.stringify({ packages }));
}

const LAUNCHES = {
  'claude-code': ({ modelUrl }: Places, prompt: string) => ({
    command: 'claude',
    args: ['-p', prompt, '--model', MODEL, '--permission-mode', 'default', '--allowedTools', 'Bash'],
    env: {
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: MODEL_KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_TELEMETRY: '1',
      DISABLE_ERROR_REPORTING: '1',
      DISABLE_AUTOUPDATER: '1',
    },
  }),
  opencode({ project, home, modelUrl }: Places, prompt: string) {
    for (const folder of [join(project, '.opencode'), join(home, '.config/opencode')]) markInstalled(folder);
    const local = {
      npm: '@ai-sdk/anthropic',
      options: { baseURL: `${modelUrl}/v1`, apiKey: MODEL_KEY },
      models: { [MODEL]: {} },
    };
    const config = { model: `local/${MODEL}`, provider: { local }, enabled_providers: ['local'], share: 'disabled' };
    const off = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD', 'CLAUDE_CODE', 'EXTERNAL_SKILLS'];
    return {
      command: 'opencode',
      args: ['run', ...prompt.split(' ')],
      env: {
        OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
        npm_config_offline: 'true',
        ...Object.fromEntries(off.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
      },
    };
  },
};

export type ProgramName = keyof typeof LAUNCHES;

/** Runs one prompt to its end. The program inherits nothing but PATH, and has a home folder of its own. */
export async function runProgram(
  name: ProgramName,
  options: { bin: string; project: string; modelUrl: string; prompt: string; env: Record<string, string> },
) {
  const { bin, project, modelUrl, prompt } = options;
  const home = scratchFolder('home');
  const { command, args, env } = LAUNCHES[name]({ project, home, modelUrl }, prompt);
  const proxy = { HTTP_PROXY: modelUrl, HTTPS_PROXY: modelUrl, NO_PROXY: '127.0.0.1' };
  const program = startProcess(join(bin, command), args, {
    cwd: project,
    env: { PATH: process.env.PATH, HOME: home, TMPDIR: home, ...proxy, ...env, ...options.env },
  });
  onTestFinished(async () => void (await program.kill()));
  return { ...(await program.exited), output: program.output() };
}
