import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, constants, openSync, realpathSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { StartupError } from '../settings/startup-error.js';

const BSD_O_EXLOCK = 0x20;

/**
 * Claims a folder until the returned function is called. The kernel holds the claim, so it ends with the process
 * however that dies, and there is no stale lock file to clean up.
 */
export async function lockFolder(folder: string): Promise<() => void> {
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
