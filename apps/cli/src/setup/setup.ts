import { isUtf8 } from 'node:buffer';
import { existsSync, mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { checkHooksLoad, CODING_AGENTS } from '../doctor/coding-agents/check.js';
import { hasProblem } from '../doctor/finding.js';
import { print, printNote } from '../output.js';
import { claudeCodeSettings } from './claude-code.js';
import { type AgentConfigFile, ConfigFileError, MAX_FILE_BYTES } from './config-file.js';
import { opencodePlugin } from './opencode.js';

export interface SetupOptions {
  dir: string;
  url: string;
  dryRun?: boolean;
}

const CONFIG_FILES = { 'claude-code': claudeCodeSettings, opencode: opencodePlugin };

/** Returns the exit code. */
export async function runSetup(program: keyof typeof CONFIG_FILES, options: SetupOptions): Promise<number> {
  const target = CONFIG_FILES[program];
  const file = resolve(options.dir, target.path);
  try {
    writeConfig(target, file, options);
    return options.dryRun ? 0 : await checkInstallation(program, options);
  } catch (error) {
    const location = error instanceof ConfigFileError ? `${file}${error.line ? `, line ${error.line}` : ''}: ` : '';
    process.stderr.write(`hookline: ${location}${(error as Error).message}\n`);
    return 1;
  }
}

/** The key is often set afterwards, and Hookline may not run yet, so those are left to `doctor`. */
async function checkInstallation(program: keyof typeof CONFIG_FILES, { dir }: SetupOptions): Promise<number> {
  const { findings } = await checkHooksLoad(CODING_AGENTS[program], { dir: realpathSync(dir), env: process.env });
  for (const { status, detail, advice } of findings) {
    if (advice) printNote(`hookline: ${status === 'warning' ? 'warning: ' : ''}${detail}. ${advice}`);
    else print(`${detail}.`);
  }
  if (hasProblem(findings)) return 1;
  print(`Start ${CODING_AGENTS[program].title} with HOOKLINE_API_KEY set to a key that has only the scope events.`);
  print('To try that key and the address, run: hookline doctor');
  return 0;
}

function writeConfig(target: AgentConfigFile, file: string, { dir, url, dryRun }: SetupOptions): void {
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`${resolve(dir)} is not a folder; give the project's folder with --dir`);
  }
  const before = readText(file);
  const { text, warnings } = target.merge(before, parseBaseUrl(url));
  if (dryRun) {
    for (const warning of warnings) process.stderr.write(`hookline: warning: ${file} ${warning}\n`);
    process.stderr.write(text === before ? `${file} is already set up.\n` : `Would write ${file}:\n`);
    process.stdout.write(text);
    return;
  }
  if (text !== before) {
    mkdirSync(dirname(file), { recursive: true });
    // Written in location, not renamed over, so that a symlink, the owner and the mode are kept.
    writeFileSync(file, text);
  }
  print(text === before ? `${file} is already set up.` : `Wrote ${file}.`);
}

function readText(file: string): string | undefined {
  if (!existsSync(file)) return undefined;
  const stats = statSync(file);
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) throw new ConfigFileError('it must be a file of at most 1 MiB');
  const bytes = readFileSync(file);
  if (!isUtf8(bytes) || bytes.includes(0))
    throw new ConfigFileError('it is not UTF-8', { advice: 'save it as UTF-8 and run this again' });
  return bytes.toString();
}

function parseBaseUrl(text: string): string {
  const url = URL.parse(text.trim());
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new Error('--url or HOOKLINE_URL must start with http:// or https://, as in http://127.0.0.1:4665');
  }
  if (url.username || url.password || url.search || url.hash) {
    throw new Error('--url or HOOKLINE_URL is written into the project, so it must have no password, query or "#"');
  }
  return url.origin + url.pathname.replace(/(?<!\/)\/+$/, '').replace(/\/v1(\/adapters\/[\w-]+)?$/, '');
}
