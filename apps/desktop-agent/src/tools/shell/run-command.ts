import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { CappedOutput } from './capped-output.js';
import type { Decoder } from './decoding.js';
import { childEnvironment } from './environment.js';
import { endTree } from './process-tree.js';

export const MAX_OUTPUT = 16_000;
/** How long to wait for the pipes to close. A process that escaped the kill may hold them open for ever. */
const DRAIN_MS = 500;

export const SHELL =
  process.platform === 'win32' ? (process.env.ComSpec ?? 'cmd.exe') : existsSync('/bin/bash') ? '/bin/bash' : '/bin/sh';

export interface Ending {
  exitCode: number | null;
  signal?: string;
  stdout: string;
  stderr: string;
}

const running = new Set<ChildProcess>();
process.once('exit', () => running.forEach(endTree));

/** Resolves with the output so far even if `stop` killed the command. */
export async function runCommand(command: string, cwd: string, stop: AbortSignal, Decoder: Decoder): Promise<Ending> {
  const child = spawn(command, {
    cwd,
    shell: SHELL,
    env: childEnvironment(),
    stdio: ['ignore', 'pipe', 'pipe'],
    // In a session of its own, the command has no terminal to prompt for a password on, and can be killed as a group.
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  const [stdout, stderr] = [new CappedOutput(MAX_OUTPUT / 2), new CappedOutput(MAX_OUTPUT / 2)];
  const [fromStdout, fromStderr] = [new Decoder(), new Decoder()];
  child.stdout.on('data', (chunk: Buffer) => stdout.add(fromStdout.write(chunk)));
  child.stderr.on('data', (chunk: Buffer) => stderr.add(fromStderr.write(chunk)));
  const closed = new Promise((resolve) => child.once('close', resolve));
  running.add(child);
  try {
    await once(child, 'exit', { signal: stop });
  } catch (error) {
    if (!stop.aborted) throw error;
  } finally {
    endTree(child);
    running.delete(child);
  }
  await Promise.race([closed, delay(DRAIN_MS, undefined, { ref: false })]);
  child.stdout.destroy();
  child.stderr.destroy();
  stdout.add(fromStdout.end());
  stderr.add(fromStderr.end());
  const { exitCode, signalCode } = child;
  return { exitCode, ...(signalCode && { signal: signalCode }), stdout: stdout.toString(), stderr: stderr.toString() };
}
