import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** A TCP proxy on loopback that stands for a database's name or floating address, which can lead to another server. */
export async function startDatabaseAddress(first: { url: string }) {
  let target = first;
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host: '127.0.0.1', port: Number(new URL(target.url).port), noDelay: true });
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ] as const) {
      sockets.add(from);
      from.on('error', () => to.destroy()).once('close', () => sockets.delete(from));
      from.pipe(to);
    }
  });
  await once(server.listen({ port: 0, host: '127.0.0.1' }), 'listening');
  const cut = () => sockets.forEach((socket) => socket.destroy());
  return {
    url: Object.assign(new URL(first.url), { port: (server.address() as AddressInfo).port }).href,
    /** Only new connections go there, as after a change in DNS. */
    leadTo: (next: { url: string }) => void (target = next),
    cut,
    close() {
      server.close();
      cut();
    },
  };
}
