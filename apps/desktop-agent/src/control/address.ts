import { createHash } from 'node:crypto';
import { mkdtemp, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';

export const SOCKET_NAME = 'agent.sock';
/** macOS has the least room for a socket's path, and a longer one is cut with no error. */
const MAX_PATH_BYTES = 103;

/** Lends a name for the control socket of a state folder, given by its real path, to listen on or connect to. */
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
