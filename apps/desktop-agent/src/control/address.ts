import { createHash } from 'node:crypto';
import { mkdtemp, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';

export const SOCKET_NAME = 'agent.sock';
/** The limit for a socket's path on macOS, which is the lowest. A longer path is truncated with no error. */
const MAX_PATH_BYTES = 103;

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
