import { spawnSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '#contracts';

const MAX_PID = 2 ** 31 - 1;

/** What a server says of itself in postmaster.pid. The later lines appear as it starts. */
export interface Postmaster {
  pid: number;
  port: number;
  ready: boolean;
}

export function postmasterFile(cluster: string): string {
  return join(cluster, 'postmaster.pid');
}

export function readPostmaster(cluster: string): Postmaster | undefined {
  const lines = readOrNothing(postmasterFile(cluster)).split('\n');
  // Anything else, such as 0x10, PostgreSQL would read as another pid or as none.
  const pid = /^\d+\s*$/.test(lines[0] ?? '') ? Number(lines[0]) : 0;
  if (pid === 0 || pid > MAX_PID) return undefined;
  return { pid, port: Number(lines[3]), ready: lines[7]?.trim() === 'ready' };
}

export function isAlive(pid: number): boolean {
  if (!attempt(() => process.kill(pid, 0))) return false;
  // In a container with no init, a process whose parent died stays a zombie.
  return !/\) Z /.test(readOrNothing(`/proc/${pid}/stat`));
}

/** After a reboot the pid in the file may be any other program's, which must be neither adopted nor signalled. */
export function servesCluster(pid: number, cluster: string): boolean {
  if (!isAlive(pid)) return false;
  if (process.platform === 'win32') return outputOf('tasklist', '/FI', `PID eq ${pid}`).includes('postgres');
  const command =
    process.platform === 'linux'
      ? readOrNothing(`/proc/${pid}/cmdline`)
      : outputOf('ps', '-ww', '-o', 'command=', '-p', `${pid}`);
  return command.split(/[\s\0]/).includes(`cluster_name=${clusterName(cluster)}`);
}

/** Marks a server's command line with the folder that it serves. */
export function clusterName(cluster: string): string {
  const { dev, ino } = statSync(cluster, { bigint: true });
  return `hookline-${dev}-${ino}`;
}

function outputOf(program: string, ...args: string[]): string {
  return spawnSync(program, args, { encoding: 'utf8', windowsHide: true }).stdout ?? '';
}

function readOrNothing(path: string): string {
  return attempt(() => readFileSync(path, 'utf8')) ?? '';
}
