import { type ChildProcess, execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '#contracts';

const QUIETLY = { timeout: 5000, windowsHide: true, stdio: 'pipe', encoding: 'utf8' } as const;

interface Process {
  pid: number;
  parent: number;
  /** Its session on Linux, its process group elsewhere. */
  leader: number;
}

/** Kills a child that leads its own session, and its descendants. It is synchronous, so that it also works at exit. */
export function killProcessTree(child: ChildProcess): void {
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
