import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { chmod, mkdir, rm, rmdir, stat } from 'node:fs/promises';
import { createServer, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorMessage } from '#contracts';
import { CommandError } from '#contracts/command';
import { ignoreMissing } from '../files/safe-access.js';
import { stateFolderError } from '../setup/state-folder.js';
import { connectToAgent, SOCKET_NAME, withControlAddress } from './client.js';
import type { ControlRequest } from './requests.js';

const MAX_REQUEST = 256 * 1024;
const IDLE_MS = 60_000;
/** The startup lock is held for milliseconds, so an older one was left by a process that died. */
const STALE_LOCK_MS = 5000;

type Serve = (request: ControlRequest) => Promise<object>;

export class AlreadyRunningError extends CommandError {}

/**
 * Listens for commands on the control socket. The socket also ensures that only one agent runs for each state folder.
 * Returns a function that closes it.
 */
export async function listenOnControlSocket(folder: string, serve: Serve): Promise<() => void> {
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)));
    handleConnection(socket, serve);
  });
  await withStartupLock(folder, () => claim(server, folder)).catch((error: unknown) => {
    server.close();
    throw error instanceof CommandError ? error : stateFolderError(folder, error);
  });
  return () => {
    rmSync(join(folder, SOCKET_NAME), { force: true });
    server.close();
    for (const socket of sockets) socket.destroy();
  };
}

async function claim(server: Server, folder: string): Promise<void> {
  const holder = await connectToAgent(folder);
  if (holder) {
    holder.destroy();
    throw new AlreadyRunningError(
      `a desktop agent is already running for ${folder}; stop it, or give another --state-dir`,
    );
  }
  const path = join(folder, SOCKET_NAME);
  await rm(path, { force: true });
  await withControlAddress(folder, (address) => once(server.listen(address), 'listening'));
  if (process.platform !== 'win32') await chmod(path, 0o600);
}

/** Without this lock, two agents that start together could both find the socket stale, and one remove the other's. */
async function withStartupLock(folder: string, work: () => Promise<void>): Promise<void> {
  const lock = join(folder, 'agent.starting');
  for (;;) {
    try {
      await mkdir(lock);
      break;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      const madeAt = (await stat(lock).catch(() => undefined))?.mtimeMs ?? Date.now();
      if (Math.abs(Date.now() - madeAt) > STALE_LOCK_MS) await rmdir(lock).catch(ignoreMissing);
      else await sleep(20);
    }
  }
  await work().finally(() => rmdir(lock).catch(ignoreMissing));
}

function handleConnection(socket: Socket, serve: Serve): void {
  let text = '';
  const reply = async (): Promise<object> => serve(JSON.parse(text) as ControlRequest);
  const read = (chunk: string): void => {
    text += chunk;
    if (text.length > MAX_REQUEST) socket.destroy();
    else if (chunk.includes('\n')) {
      socket.off('data', read);
      void reply()
        .catch((error: unknown) => ({ refusal: errorMessage(error) }))
        .then((body) => socket.end(JSON.stringify(body)));
    }
  };
  socket.setTimeout(IDLE_MS, () => socket.destroy()).on('error', () => {});
  socket.setEncoding('utf8').on('data', read);
}
