import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import spawn from 'cross-spawn';
import { attempt } from '#contracts';
import { isProgram } from '#contracts/command';
import type { InstalledProgram } from './coding-agent.js';

const VERSION_TIMEOUT_MS = 10_000;
const PROBE_TIMEOUT_MS = 30_000;
const MAX_OUTPUT_CHARACTERS = 8 * 1024 * 1024;
const IS_WINDOWS = process.platform === 'win32';
/** The only variables that a probe inherits, so that it sees none of the user's keys. */
const INHERITED = /^(PATH|PATHEXT|SYSTEMROOT|COMSPEC|PROGRAMDATA|PROGRAMFILES)$/i;
const MODEL_VARIABLES = ['ANTHROPIC_BASE_URL', 'GOOGLE_GEMINI_BASE_URL', 'COPILOT_PROVIDER_BASE_URL'];
const HOME_VARIABLES = ['HOME', 'USERPROFILE', 'APPDATA', 'LOCALAPPDATA', 'TMPDIR', 'TEMP', 'TMP'];

interface SpawnOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: string;
  /** For a server that would exit unanswered at the end of its input. Its input stays open until this holds. */
  isAnswered?: (output: string) => boolean;
}

/** Each of these commands that is on PATH, with its version. Two names for one version count once. */
export async function findPrograms(commands: string[], env: NodeJS.ProcessEnv): Promise<InstalledProgram[]> {
  const files = commands.flatMap((command) => findOnPath(command, env) ?? []);
  const programs = await Promise.all(
    files.map(async (file) => {
      // With the user's own variables, which a version manager's shim needs.
      const output = await captureOutput(file, ['--version'], { cwd: process.cwd(), env }, VERSION_TIMEOUT_MS);
      return { file, version: /(?<![\d.])\d+\.\d+\.\d+/.exec(output)?.[0] };
    }),
  );
  return programs.filter(({ version }, index) => programs.findIndex((other) => other.version === version) === index);
}

export function findOnPath(command: string, env: NodeJS.ProcessEnv): string | undefined {
  const endings = IS_WINDOWS ? (env.PATHEXT ?? '.EXE;.CMD').split(';') : [''];
  // A relative entry would run a file of the project that is being checked.
  const folders = (env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.flatMap((folder) => endings.map((ending) => join(folder, command + ending))).find(isProgram);
}

/** Runs a coding agent in isolation from the user's own sessions, and returns its standard output. */
export type Probe = (file: string, args: string[], options: SpawnOptions) => Promise<string>;

/**
 * Gives `work` a probe and a temporary home folder. The probed program is pointed at an HTTP proxy that refuses every
 * request, so that it reaches no other host.
 */
export async function withProbe<Result>(
  userEnv: NodeJS.ProcessEnv,
  work: (probe: Probe, home: string) => Promise<Result>,
): Promise<Result> {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'hookline-probe-')));
  const proxy = createServer((_, response) => response.writeHead(403).end());
  try {
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
    const base = {
      ...Object.fromEntries(Object.entries(userEnv).filter(([name]) => INHERITED.test(name))),
      ...Object.fromEntries(HOME_VARIABLES.map((name) => [name, home])),
      HTTP_PROXY: url,
      HTTPS_PROXY: url,
      NO_PROXY: '127.0.0.1',
      ...Object.fromEntries(MODEL_VARIABLES.map((name) => [name, url])),
    };
    const probe: Probe = (file, args, options) =>
      captureOutput(file, args, { ...options, env: { ...base, ...options.env } }, PROBE_TIMEOUT_MS);
    return await work(probe, home);
  } finally {
    proxy.close().closeAllConnections();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Returns what the program printed until it exited, failed or timed out. Its child processes are killed with it. */
async function captureOutput(
  file: string,
  args: string[],
  { cwd, env, input, isAnswered }: SpawnOptions,
  timeoutMs: number,
): Promise<string> {
  const child = spawn(file, args, {
    cwd,
    env,
    detached: !IS_WINDOWS,
    stdio: ['pipe', 'pipe', 'ignore'],
    windowsHide: true,
  });
  const killProcessGroup = (): void => {
    // It throws if they have all exited already.
    attempt(() => child.pid && process.kill(IS_WINDOWS ? child.pid : -child.pid, 'SIGKILL'));
  };
  let output = '';
  child.stdout!.setEncoding('utf8').on('data', (text: string) => {
    if (output.length < MAX_OUTPUT_CHARACTERS) output += text;
    if (isAnswered?.(output)) child.stdin!.end();
  });
  child.stdin!.on('error', () => {}).write(input ?? '');
  if (!isAnswered) child.stdin!.end();
  if (!IS_WINDOWS) child.once('exit', killProcessGroup);
  await once(child, 'close', { signal: AbortSignal.timeout(timeoutMs) }).catch(killProcessGroup);
  child.stdout!.destroy();
  return output;
}
