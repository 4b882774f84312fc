import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { setTimeout as delay } from 'node:timers/promises';
import { attempt } from '#contracts';
import { childEnvironment } from './environment.js';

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

const QUIETLY = { timeout: 5000, windowsHide: true, stdio: 'pipe', encoding: 'utf8' } as const;

interface Process {
  pid: number;
  parent: number;
  /** Its session on Linux, its process group elsewhere. */
  leader: number;
}

/** Kills a child that leads its own session, and its descendants. It is synchronous, so that it also works at exit. */
function killProcessTree(child: ChildProcess): void {
  const { pid } = child;
  if (pid === undefined) return;
  const running = child.exitCode === null && child.signalCode === null;
  if (process.platform === 'win32') {
    // Once it has exited, its id may be another program's.
    const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    if (running) attempt(() => execFileSync(taskkill, ['/PID', String(pid), '/T', '/F'], QUIETLY));
    child.kill();
    return;
  }
  // The group is stopped first, so that it starts no process while the tree is read.
  attempt(() => process.kill(-pid, 'SIGSTOP'));
  const all = attempt(processes) ?? [];
  const tree = new Set(all.filter(({ leader }) => leader === pid).map((each) => each.pid));
  for (const member of tree) for (const each of all) if (each.parent === member) tree.add(each.pid);
  for (const target of [-pid, ...tree]) attempt(() => process.kill(target, 'SIGKILL'));
}

function processes(): Process[] {
  if (process.platform !== 'linux') {
    const rows = execFileSync('/bin/ps', ['-A', '-o', 'pid=,ppid=,pgid='], QUIETLY).trim().split('\n');
    return rows.map((row) => {
      const [pid, parent, leader] = row.trim().split(/\s+/);
      return { pid: Number(pid), parent: Number(parent), leader: Number(leader) };
    });
  }
  return readdirSync('/proc').flatMap((name) => {
    const stat = /^\d+$/.test(name) && attempt(() => readFileSync(`/proc/${name}/stat`, 'utf8'));
    if (!stat) return [];
    const [, parent, , session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return [{ pid: Number(name), parent: Number(parent), leader: Number(session) }];
  });
}
