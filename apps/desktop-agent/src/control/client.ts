import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, realpath, rm, symlink } from 'node:fs/promises';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { CommandError, EXIT } from '#contracts/command';
import type { ControlAnswer, ControlRequest } from './requests.js';

const TIMEOUT_MS = 60_000;

export const SOCKET_NAME = 'agent.sock';
/** The limit for a socket's path on macOS, which is the lowest. A longer path is truncated with no error. */
const MAX_PATH_BYTES = 103;

/** Sends one line of JSON to the agent that runs in this state folder, and reads its answer. */
export async function sendToAgent(folder: string, request: ControlRequest): Promise<ControlAnswer> {
  const socket = await connectToAgent(folder);
  if (!socket) {
    throw new CommandError(
      `no desktop agent is running for ${folder}; start one, or give its --state-dir`,
      EXIT.unavailable,
    );
  }
  socket.setTimeout(TIMEOUT_MS, () => socket.destroy()).write(`${JSON.stringify(request)}\n`);
  const answer = await text(socket)
    .then((json) => JSON.parse(json) as ControlAnswer | { refusal: string })
    .catch(() => undefined);
  if (!answer) throw new CommandError('the desktop agent did not answer', EXIT.unavailable);
  if ('refusal' in answer) throw new CommandError(answer.refusal);
  return answer;
}

/** Undefined if nothing listens. */
export async function connectToAgent(folder: string): Promise<Socket | undefined> {
  try {
    return await withControlAddress(await realpath(folder), async (address) => {
      const socket = connect(address);
      await once(socket, 'connect');
      return socket.on('error', () => {});
    });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ECONNREFUSED' || code === 'ENOTSOCK') return undefined;
    throw new CommandError(`the desktop agent of ${folder} cannot be reached: ${message}`, EXIT.unavailable);
  }
}

/**
 * Calls `use` with the address of a state folder's control socket. `folder` must be a real path. If the socket's path
 * is too long, the address goes through a temporary symbolic link.
 */
export async function withControlAddress<T>(folder: string, use: (address: string) => Promise<T>): Promise<T> {
  if (process.platform === 'win32') {
    return use(`\\\\.\\pipe\\hookline-desktop-${createHash('sha256').update(folder.toLowerCase()).digest('hex')}`);
  }
  const path = join(folder, SOCKET_NAME);
  if (Buffer.byteLength(path) <= MAX_PATH_BYTES) return use(path);
  // Not under TMPDIR, which may be long too.
  const shortcut = await mkdtemp('/tmp/hookline-');
  try {
    await symlink(folder, join(shortcut, 'state'));
    return await use(join(shortcut, 'state', SOCKET_NAME));
  } finally {
    await rm(shortcut, { recursive: true, force: true });
  }
}
