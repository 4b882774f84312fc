import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { StartupError } from '../settings/startup-error.js';

async function listenBriefly(host: string, port: number): Promise<number> {
  const server = createServer((socket) => socket.destroy()).listen(port, host);
  await once(server, 'listening');
  const address = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return address.port;
}

export function freePort(): Promise<number> {
  return listenBriefly('127.0.0.1', 0);
}

/** Fails now, rather than after the database has started, if the server could not listen there. */
export async function checkPort(host: string, port: number): Promise<void> {
  try {
    await listenBriefly(host, port);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'EADDRINUSE') {
      throw new StartupError(`Port ${port} on ${host} is already in use; stop what uses it, or set PORT to another`);
    }
    if (code === 'EACCES') throw new StartupError(`This user may not listen on port ${port}; set PORT to another`);
    throw new StartupError(`Cannot listen on ${host} (${code}); set HOST to an address of this machine`);
  }
}
