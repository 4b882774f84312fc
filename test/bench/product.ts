import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CLI } from '../support/processes.js';
import { removeScratch, scratchFolder } from '../support/scratch.js';
import { killTree, peakMemory } from './cpu.js';
import { waitUntil } from './waiting.js';

export interface Product {
  name: string;
  url: string;
  pid: number;
  /** The most that it has had resident since it started, in MB. */
  peakMemory(): number;
  stop(): Promise<void>;
}

export interface Program {
  name: string;
  /** The file and its arguments. */
  command: string[];
  env: NodeJS.ProcessEnv;
  /** Gives its address once it is ready. By default, the one that it prints as Hookline does. */
  readyAt?: (log: string) => string | undefined | Promise<string | undefined>;
  stopSignal?: NodeJS.Signals;
}

export const HOOKLINE = [process.execPath, CLI];
const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const LOG_SHOWN = 4000;

const printedAddress = (log: string) => /is ready at (\S+)\n/.exec(log)?.[1];

/** The defaults, but for what it takes to reach the receiver and to stop soon. */
export function hooklineSettings(databaseUrl: string, redisUrl: string | undefined, adminKey: string) {
  return {
    DATABASE_URL: databaseUrl,
    REDIS_URL: redisUrl,
    HOOKLINE_ADMIN_KEY: adminKey,
    HOOKLINE_SECRET_KEY: randomBytes(24).toString('hex'),
    HOOKLINE_ALLOW_NETWORKS: '127.0.0.1/32',
    HOOKLINE_CUSTOMER_ALLOW_NETWORKS: '127.0.0.1/32',
    HOOKLINE_STOP_GRACE_MS: '500',
  };
}

/** What runs a file of this repository without a build. */
export function typeScriptCommand(file: string): string[] {
  return [process.execPath, join(ROOT, 'node_modules/jiti/lib/jiti-cli.mjs'), join(ROOT, file)];
}

/** Runs one service of the built product, or all in one. */
export function startProduct(service: string | undefined, env: NodeJS.ProcessEnv, cli = HOOKLINE): Promise<Product> {
  return startProgram({ name: service ?? 'hookline', command: [...cli, 'start', ...(service ? [service] : [])], env });
}

/** Runs it in a folder of its own. Its log goes to a file, which costs this process nothing. */
export async function startProgram(program: Program): Promise<Product> {
  const { name, command, env, readyAt = printedAddress, stopSignal } = program;
  const folder = scratchFolder('bench');
  const logFile = join(folder, 'log');
  const output = openSync(logFile, 'a');
  const child = spawn(command[0]!, command.slice(1), {
    cwd: folder,
    env: { PATH: process.env.PATH, NODE_OPTIONS: process.env.NODE_OPTIONS, PORT: '0', ...env },
    stdio: ['ignore', output, output],
  });
  closeSync(output);
  const exited = once(child, 'exit');
  const log = () => readFileSync(logFile, 'utf8');
  const hasEnded = () => (child.exitCode ?? child.signalCode) !== null;
  function discard() {
    if (!hasEnded()) killTree(child.pid!);
    removeScratch(folder);
  }
  function checkAlive() {
    if (hasEnded()) throw new Error(`${name} ended:\n${log().slice(-LOG_SHOWN)}`);
  }
  process.once('exit', discard);

  let url: string | undefined;
  await waitUntil(`${name} is ready`, async () => {
    checkAlive();
    url = await readyAt(log());
    return url !== undefined;
  });
  return {
    name,
    url: url!,
    pid: child.pid!,
    peakMemory() {
      checkAlive();
      return peakMemory(child.pid!);
    },
    async stop() {
      if (stopSignal === 'SIGKILL') discard();
      else child.kill(stopSignal);
      await exited;
      process.off('exit', discard);
      discard();
    },
  };
}
