import { isUtf8 } from 'node:buffer';
import { existsSync, mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { checkHooksLoad, CODING_AGENTS } from '../doctor/coding-agents/check.js';
import type { CodingAgent, Project } from '../doctor/coding-agents/coding-agent.js';
import { hasProblem } from '../doctor/finding.js';
import { print, printNote } from '../output.js';
import { claudeCodeSettings } from './claude-code.js';
import { codexConfig } from './codex-config.js';
import { COMMAND_HOOKS } from './command-hooks.js';
import { type AgentConfigFile, ConfigFileError, MAX_FILE_BYTES } from './config-file.js';
import { opencodePlugin } from './opencode.js';

export interface SetupOptions {
  dir: string;
  url: string;
  dryRun?: boolean;
}

export type CodingAgentName = keyof typeof CODING_AGENTS;

/** The last file of each is the one that turns the hooks on, and that a dry run prints. */
const CONFIG_FILES: Record<CodingAgentName, AgentConfigFile[]> = {
  'claude-code': [claudeCodeSettings],
  opencode: [opencodePlugin],
  codex: [COMMAND_HOOKS.codex.script, codexConfig, COMMAND_HOOKS.codex.settings],
  gemini: [COMMAND_HOOKS.gemini.script, COMMAND_HOOKS.gemini.settings],
  copilot: [COMMAND_HOOKS.copilot.script, COMMAND_HOOKS.copilot.settings],
};

interface PlannedFile {
  file: string;
  text: string;
  warnings: string[];
  isChanged: boolean;
}

/** Returns the exit code. */
export async function runSetup(program: CodingAgentName, { dir, url, dryRun }: SetupOptions): Promise<number> {
  try {
    if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) {
      throw new Error(`${resolve(dir)} is not a folder; give the project's folder with --dir`);
    }
    // All are planned first, so that nothing is written if one of them is refused.
    const files = CONFIG_FILES[program].map((target) => planFile(target, dir, parseBaseUrl(url)));
    if (dryRun) {
      showFiles(files);
      return 0;
    }
    for (const file of files) writeFile(file);
    return await checkInstallation(CODING_AGENTS[program], { dir: realpathSync(dir), env: process.env });
  } catch (error) {
    process.stderr.write(`hookline: ${(error as Error).message}\n`);
    return 1;
  }
}

/** The key is often set afterwards, and Hookline may not run yet, so those are left to `doctor`. */
async function checkInstallation(agent: CodingAgent, project: Project): Promise<number> {
  const { findings } = await checkHooksLoad(agent, project, { isSetup: true });
  for (const { status, detail, advice } of findings) {
    if (advice) printNote(`hookline: ${status === 'warning' ? 'warning: ' : ''}${detail}. ${advice}`);
    else print(`${detail}.`);
  }
  if (hasProblem(findings)) return 1;
  print(`Start ${agent.title} with HOOKLINE_API_KEY set to a key that has only the scope adapter.`);
  print('To try that key and the address, run: hookline doctor');
  return 0;
}

function planFile(target: AgentConfigFile, dir: string, url: string): PlannedFile {
  const file = resolve(dir, target.path);
  try {
    const before = readBytes(file);
    const { text, warnings } = target.merge(before && decodeText(before), url);
    return { file, text, warnings, isChanged: !before?.equals(Buffer.from(text)) };
  } catch (error) {
    if (!(error instanceof ConfigFileError)) throw error;
    throw new Error(`${file}${error.line ? `, line ${error.line}` : ''}: ${error.message}`, { cause: error });
  }
}

function showFiles(files: PlannedFile[]): void {
  for (const { file, text, warnings, isChanged } of files) {
    const isShown = file === files.at(-1)?.file;
    for (const warning of warnings) process.stderr.write(`hookline: warning: ${file} ${warning}\n`);
    process.stderr.write(isChanged ? `Would write ${file}${isShown ? ':' : '.'}\n` : `${file} is already set up.\n`);
    if (isShown) process.stdout.write(text);
  }
}

function writeFile({ file, text, isChanged }: PlannedFile): void {
  if (!isChanged) return print(`${file} is already set up.`);
  mkdirSync(dirname(file), { recursive: true });
  // Written in place, not renamed over, so that a symlink, the owner and the mode are kept.
  writeFileSync(file, text);
  print(`Wrote ${file}.`);
}

function readBytes(file: string): Buffer | undefined {
  if (!existsSync(file)) return undefined;
  const stats = statSync(file);
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) throw new ConfigFileError('it must be a file of at most 1 MiB');
  return readFileSync(file);
}

/** UTF-16, as Windows PowerShell saves it, is known by its byte order mark. It is written back as UTF-8. */
function decodeText(bytes: Buffer): string {
  if (getBOMEncoding(bytes)?.startsWith('utf-16')) return legacyHookDecode(bytes);
  if (isUtf8(bytes) && !bytes.includes(0)) return bytes.toString();
  throw new ConfigFileError('it is not UTF-8', { advice: 'save it as UTF-8 and run this again' });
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
