import { spawnSync, type ChildProcess } from 'node:child_process';
import { closeSync, openSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { StartupError } from '../settings/startup-error.js';
import { isDiskFull } from './disk.js';
import { spawnPostgres } from './postgres-account.js';
import { program } from './postgres-binaries.js';
import type { Cluster } from './postgres-cluster.js';
import {
  clusterName,
  isAlive,
  type Postmaster,
  postmasterFile,
  readPostmaster,
  servesCluster,
} from './postmaster-file.js';

const POLL_MS = 20;
const CLEAN_STOP_MS = 30_000;
const MAX_LOG_BYTES = 8 * 1024 * 1024;
const WINDOWS = process.platform === 'win32';

export type ServerSettings = Record<string, string | number>;

export type Server = Pick<Postmaster, 'pid' | 'port'>;

/** The server that an earlier Hookline left running, once it is ready; undefined if there is none or it ends. */
export async function adoptServer({ folder }: Cluster, signal?: AbortSignal): Promise<Server | undefined> {
  for (;;) {
    const postmaster = readPostmaster(folder);
    if (!postmaster || !servesCluster(postmaster.pid, folder)) return undefined;
    if (postmaster.ready || signal?.aborted) return postmaster;
    await sleep(POLL_MS);
  }
}

/** Waits for as long as recovery from a crash takes. */
export async function launchServer(
  cluster: Cluster,
  settings: ServerSettings & { port: number },
  signal?: AbortSignal,
): Promise<Server> {
  const stalePid = readPostmaster(cluster.folder)?.pid;
  // A power cut can leave the file empty, and PostgreSQL then refuses to start.
  if (!stalePid) rmSync(postmasterFile(cluster.folder), { force: true });
  const logStart = rotateLog(cluster.log);
  const child = spawnServer(cluster, { ...settings, cluster_name: clusterName(cluster.folder) }, stalePid);
  let failure: string | undefined;
  child.once('error', (error) => (failure = error.message));
  child.once('exit', (code) => {
    if (!WINDOWS || code !== 0) failure = readLastError(cluster.log, logStart);
  });
  while (failure === undefined) {
    const postmaster = readPostmaster(cluster.folder);
    const isOurs = WINDOWS ? child.exitCode === 0 : postmaster?.pid === child.pid;
    if (postmaster && isOurs && (postmaster.ready || signal?.aborted)) return postmaster;
    await sleep(POLL_MS);
  }
  // Its log is on the same disk, so it may have been unable to say this.
  if (isDiskFull(cluster.folder)) {
    throw new StartupError(`The private PostgreSQL did not start: the disk of ${cluster.folder} is full; make room`);
  }
  throw new StartupError(`The private PostgreSQL did not start: ${failure} (see ${cluster.log})`);
}

function spawnServer(
  { folder, log, binaries, account }: Cluster,
  settings: ServerSettings,
  stalePid?: number,
): ChildProcess {
  const options = Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
  const output = openSync(log, 'a', 0o600);
  try {
    return spawnPostgres({
      account,
      folder,
      output,
      // PostgreSQL ignores a postmaster.pid that holds this pid. Deleting the stale file instead would also skip
      // its check for backends of the dead server that are still writing.
      env: stalePid ? { PG_GRANDPARENT_PID: String(stalePid) } : {},
      // Only pg_ctl can shed a Windows administrator's rights, which the server refuses.
      program: program(binaries, WINDOWS ? 'pg_ctl' : 'postgres'),
      args: (path) => (WINDOWS ? ['start', '-w', '-D', path, '-o', options.join(' ')] : ['-D', path, ...options]),
    });
  } finally {
    closeSync(output);
  }
}

export async function stopServer({ folder, binaries }: Cluster, { pid }: Server): Promise<void> {
  if (!servesCluster(pid, folder)) return;
  // SIGINT is PostgreSQL's fast shutdown; SIGQUIT skips the checkpoint, and the next start recovers.
  for (const signal of ['INT', 'QUIT']) {
    if (!isAlive(pid)) return;
    if (WINDOWS) spawnSync(program(binaries, 'pg_ctl'), ['kill', signal, String(pid)], { windowsHide: true });
    else process.kill(pid, `SIG${signal}`);
    const deadline = Date.now() + CLEAN_STOP_MS;
    while (isAlive(pid) && Date.now() < deadline) await sleep(POLL_MS);
  }
}

/** Returns the offset at which the coming run's lines will begin. */
function rotateLog(log: string): number {
  const size = statSync(log, { throwIfNoEntry: false })?.size ?? 0;
  if (size <= MAX_LOG_BYTES) return size;
  renameSync(log, `${log}.old`);
  return 0;
}

function readLastError(log: string, start: number): string {
  try {
    const text = readFileSync(log).subarray(start).toString().trim();
    return /(?:FATAL|PANIC): +(.*)/.exec(text)?.[1] ?? (text.split('\n').at(-1) || 'it gave no reason');
  } catch {
    return 'its log is gone';
  }
}
