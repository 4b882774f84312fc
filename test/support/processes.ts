import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { packageRoot } from '../../libs/platform/src/local/package-root.js';
import { removeScratch, scratchFolder } from './scratch.js';

export const CLI = join(packageRoot(), 'dist/apps/cli/src/main.js');
const PATIENCE_MS = 60_000;

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

export interface TestProcess {
  pid: number;
  /** Both streams so far, as they arrived. */
  output(): string;
  stderr(): string;
  /** Waits for output that matches; fails, with the output, if the process ends first. */
  printed(pattern: RegExp): Promise<RegExpExecArray>;
  stop(signal?: NodeJS.Signals): Promise<Exit>;
  kill(): Promise<Exit>;
  exited: Promise<Exit>;
}

export interface Hookline extends TestProcess {
  /** Known at once if `env.PORT` was given, else after `ready()`. */
  readonly url: string;
  ready(): Promise<void>;
}

const running = new Set<ChildProcess>();
process.once('exit', () => running.forEach((child) => child.kill()));

export function startProcess(program: string, args: string[], options: SpawnOptions = {}): TestProcess {
  const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  running.add(child);
  let output = '';
  let stderr = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => (output += text));
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    output += text;
    stderr += text;
  });
  child.once('error', (error) => (output += error.message));
  const exited = new Promise<Exit>((resolve) => {
    child.once('close', (code, signal) => {
      running.delete(child);
      resolve({ code, signal });
    });
  });
  function stop(signal: NodeJS.Signals = 'SIGTERM') {
    child.kill(signal);
    return exited;
  }
  async function printed(pattern: RegExp) {
    const deadline = Date.now() + PATIENCE_MS;
    for (;;) {
      const match = pattern.exec(output);
      if (match) return match;
      if (!running.has(child) || Date.now() > deadline) {
        throw new Error(`${program} ${args.join(' ')} never printed ${pattern}. It printed:\n${output}`);
      }
      await sleep(10);
    }
  }
  return {
    pid: child.pid!,
    output: () => output,
    stderr: () => stderr,
    printed,
    stop,
    kill: () => stop('SIGKILL'),
    exited,
  };
}

interface HooklineOptions {
  /** `['start']` unless given. */
  args?: string[];
  /** All that it sees, besides PATH. The port is any free one unless PORT is given. */
  env: Record<string, string | undefined>;
  /** Unless given, a new folder that is removed when the process has ended. */
  cwd?: string;
  /** `CLI` unless given. */
  cli?: string;
}

/** Runs the built command. */
export function startHookline({ args = ['start'], env, cwd, cli = CLI }: HooklineOptions): Hookline {
  const folder = cwd ?? scratchFolder('cwd');
  const started = startProcess(process.execPath, [cli, ...args], {
    cwd: folder,
    env: { PATH: process.env.PATH, SYSTEMROOT: process.env.SYSTEMROOT, PORT: '0', ...env },
  });
  if (!cwd) void started.exited.then(() => removeScratch(folder));
  let url = Number(env.PORT) ? `http://127.0.0.1:${env.PORT}` : undefined;
  return {
    ...started,
    get url() {
      if (!url) throw new Error('Wait for ready(), or give env.PORT');
      return url;
    },
    async ready() {
      url = (await started.printed(/is ready at (\S+)\n/))[1];
    },
  };
}
