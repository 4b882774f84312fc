import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, constants, existsSync, openSync, realpathSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { StartupError } from '../settings/startup-error.js';
import { freePort } from './ports.js';
import { clusterPaths, openCluster, SUPERUSER, type Cluster } from './postgres-cluster.js';
import { adoptServer, launchServer, stopServer, type Server, type ServerSettings } from './postgres-server.js';
import { isAlive, readPostmaster, servesCluster } from './postmaster-file.js';
import { readSecret } from './secret-file.js';

const WATCH_MS = 250;
const START_TRIES = 10;

const SERVER_SETTINGS: ServerSettings = {
  listen_addresses: '127.0.0.1',
  unix_socket_directories: '',
  fsync: 'on',
  synchronous_commit: 'on',
  max_connections: 200,
  shared_buffers: '256MB',
  max_wal_size: '2GB',
  timezone: 'UTC',
  // Compiling a plan takes longer than any of our statements.
  jit: 'off',
  log_checkpoints: 'off',
  // A failing statement or row may hold a tenant's data.
  log_min_error_statement: 'panic',
  log_error_verbosity: 'terse',
};

export interface PrivatePostgres {
  readonly url: string;
  readonly port: number;
  /** Changes when the server has been started again. */
  readonly pid: number;
  stop(): Promise<void>;
}

export interface PrivatePostgresOptions {
  /** Gives up the start, leaving nothing running. */
  signal?: AbortSignal;
  /** Told when the server has died, and how starting it again went. */
  report?: (message: string) => void;
  /** False leaves a server that died as it is. */
  autoRestart?: boolean;
  port?: number;
  settings?: ServerSettings;
}

/** Runs the database in `dataDir`, creating it at first use or adopting the server that a killed Hookline left. */
export async function startPrivatePostgres(
  dataDir: string,
  options: PrivatePostgresOptions = {},
): Promise<PrivatePostgres> {
  const unlock = await lockFolder(dataDir);
  let cluster: Cluster;
  let server: Server;
  try {
    cluster = await openCluster(dataDir);
    server = await start(cluster, options);
  } catch (error) {
    unlock();
    throw error;
  }

  const stopping = new AbortController();
  const { port } = server;
  async function watch(): Promise<void> {
    const { signal } = stopping;
    // A full disk fails every start in the same way, for as long as it lasts.
    let lastFailure: string | undefined;
    while (await sleep(WATCH_MS, true, { signal }).catch(() => false)) {
      if (isAlive(server.pid)) continue;
      if (!lastFailure) options.report?.('The private PostgreSQL has stopped; starting it again');
      try {
        server = await start(cluster, { ...options, port, signal });
        lastFailure = undefined;
      } catch (error) {
        const { message } = error as Error;
        if (!signal.aborted && message !== lastFailure) options.report?.(message);
        lastFailure = message;
      }
    }
  }
  const watching = options.autoRestart === false ? undefined : watch();

  let stopped: Promise<void> | undefined;
  async function stop(): Promise<void> {
    stopping.abort();
    await watching;
    await stopServer(cluster, server).finally(unlock);
  }

  if (options.signal?.aborted) await stop();
  options.signal?.throwIfAborted();
  return {
    url: urlOf(cluster.password, port),
    port,
    get pid(): number {
      return server.pid;
    },
    stop: () => (stopped ??= stop()),
  };
}

export function hasPrivateDatabase(dataDir: string): boolean {
  return existsSync(clusterPaths(dataDir).folder);
}

/** The address of the server that is running on this data folder, if one is. */
export function runningPrivateUrl(dataDir: string): string | undefined {
  const { folder, passwordFile } = clusterPaths(dataDir);
  const postmaster = readPostmaster(folder);
  if (!postmaster?.ready || !servesCluster(postmaster.pid, folder)) return undefined;
  const password = readSecret(passwordFile);
  return password && urlOf(password, postmaster.port);
}

function urlOf(password: string, port: number): string {
  return `postgres://${SUPERUSER}:${encodeURIComponent(password)}@127.0.0.1:${port}/postgres?sslmode=disable`;
}

/** Tries again because the free port may have been taken, or a dead server's backends may still be ending. */
async function start(cluster: Cluster, { port, settings, signal }: PrivatePostgresOptions): Promise<Server> {
  for (let tries = 1; ; tries++) {
    const adopted = await adoptServer(cluster, signal);
    if (adopted) return adopted;
    signal?.throwIfAborted();
    try {
      return await launchServer(cluster, { ...SERVER_SETTINGS, ...settings, port: port ?? (await freePort()) }, signal);
    } catch (error) {
      if (tries === START_TRIES) throw error;
      await sleep(WATCH_MS);
    }
  }
}

const BSD_O_EXLOCK = 0x20;

/**
 * Claims a folder until the returned function is called. The kernel holds the claim, so it ends with the process
 * however that dies, and there is no stale lock file to clean up.
 */
async function lockFolder(folder: string): Promise<() => void> {
  try {
    return process.platform === 'linux' || process.platform === 'win32' ? await lockByName(folder) : lockByFile(folder);
  } catch (error) {
    if (!['EADDRINUSE', 'EAGAIN'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    throw new StartupError(`Another Hookline is using ${folder}; stop it, or set HOOKLINE_DATA_DIR to another folder`);
  }
}

async function lockByName(folder: string): Promise<() => void> {
  const name = `hookline-${createHash('sha256').update(realpathSync.native(folder)).digest('hex')}`;
  const server = createServer((socket) => socket.destroy());
  server.listen(process.platform === 'win32' ? `\\\\.\\pipe\\${name}` : `\0${name}`).unref();
  await once(server, 'listening');
  return () => void server.close();
}

function lockByFile(folder: string): () => void {
  const flags = constants.O_CREAT | constants.O_RDWR | constants.O_NONBLOCK | BSD_O_EXLOCK;
  const descriptor = openSync(join(folder, 'postgres-lock'), flags, 0o600);
  return () => closeSync(descriptor);
}
