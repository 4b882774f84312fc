import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { setTimeout as delay } from 'node:timers/promises';
import { childEnvironment } from './environment.js';
import { killProcessTree } from './process-tree.js';

export const MAX_OUTPUT = 16_000;
/** How long to wait for the pipes to close. A process that escaped the kill may hold them open for ever. */
const DRAIN_MS = 500;

export const SHELL =
  process.platform === 'win32' ? (process.env.ComSpec ?? 'cmd.exe') : existsSync('/bin/bash') ? '/bin/bash' : '/bin/sh';

export interface CommandResult {
  exitCode: number | null;
  signal?: string;
  stdout: string;
  stderr: string;
}

const running = new Set<ChildProcess>();
process.once('exit', () => running.forEach(killProcessTree));

/** Resolves with the output so far even if `stop` killed the command. */
export async function runCommand(
  command: string,
  cwd: string,
  stop: AbortSignal,
  Decoder: Decoder,
): Promise<CommandResult> {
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
    killProcessTree(child);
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

export type Decoder = new () => { write(chunk: Buffer): string; end(): string };

/** The decoder for programs' output on this system. If koffi cannot load, commands still run, with UTF-8. */
export async function outputDecoder(): Promise<Decoder> {
  if (process.platform !== 'win32') return StringDecoder;
  const windows = await import('../../native/win32/console-text.js').catch(() => undefined);
  return windows?.ConsoleDecoder ?? StringDecoder;
}

/** Keeps the start and the end of a stream's text, and counts what is dropped in between. */
class CappedOutput {
  #head = '';
  #tail = '';
  #length = 0;

  constructor(private readonly half: number) {}

  add(text: string): void {
    const room = this.half - this.#head.length;
    this.#length += text.length;
    this.#head += text.slice(0, room);
    this.#tail = (this.#tail + text.slice(room)).slice(-this.half);
  }

  toString(): string {
    const leftOut = this.#length - this.#head.length - this.#tail.length;
    return `${this.#head}${leftOut > 0 ? `\n[${leftOut} characters left out]\n` : ''}${this.#tail}`.toWellFormed();
  }
}
