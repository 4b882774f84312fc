import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../support/processes.js';
import { removeScratch, scratchFolder } from '../support/scratch.js';
import { waitUntil } from './waiting.js';

export interface Product {
  name: string;
  url: string;
  pid: number;
  /** The most that it has had resident since it started, in MB. */
  peakMemory(): number;
  stop(): Promise<void>;
}

const LOG_SHOWN = 4000;

/** Runs one service of the built product, or all in one. Its log goes to a file, which costs this process nothing. */
export async function startProduct(service: string | undefined, env: NodeJS.ProcessEnv): Promise<Product> {
  const name = service ?? 'hookline';
  const folder = scratchFolder('bench');
  const logFile = join(folder, 'log');
  const output = openSync(logFile, 'a');
  const child = spawn(process.execPath, [CLI, 'start', ...(service ? [service] : [])], {
    cwd: folder,
    env: { PATH: process.env.PATH, NODE_OPTIONS: process.env.NODE_OPTIONS, PORT: '0', ...env },
    stdio: ['ignore', output, output],
  });
  closeSync(output);
  const exited = once(child, 'exit');
  const log = () => readFileSync(logFile, 'utf8');
  function discard() {
    child.kill('SIGKILL');
    removeScratch(folder);
  }
  function checkAlive() {
    if ((child.exitCode ?? child.signalCode) !== null) throw new Error(`${name} ended:\n${log().slice(-LOG_SHOWN)}`);
  }
  process.once('exit', discard);

  let url: string | undefined;
  await waitUntil(`${name} is ready`, () => {
    checkAlive();
    url = /is ready at (\S+)\n/.exec(log())?.[1];
    return url !== undefined;
  });
  return {
    name,
    url: url!,
    pid: child.pid!,
    peakMemory() {
      checkAlive();
      const [, kibibytes] = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))!;
      return (Number(kibibytes) * 1024) / 1e6;
    },
    async stop() {
      child.kill();
      await exited;
      process.off('exit', discard);
      discard();
    },
  };
}
