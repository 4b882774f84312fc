import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { onMessages } from './framing.js';
import type { Ledger } from './ledger.js';

export interface Endpoint {
  url: string;
  close(): void;
}

/** Looks at a delivery's head and body, after its arrival is timed. */
export type Inspect = (head: string, body: string) => void;

const HOST = '127.0.0.1';
const OK = Buffer.from('HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n');
const PATH = /^POST \/(\w+)\/(\d+) /;
const NUMBER = /"number":(\d+)/;

export async function listen(serve: (socket: Socket) => void) {
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.on('error', () => {}).once('close', () => sockets.delete(socket));
    serve(socket);
  });
  await once(server.listen({ host: HOST, port: 0, backlog: 4096 }), 'listening');
  const { port } = server.address() as AddressInfo;
  function close() {
    server.close();
    for (const socket of sockets) socket.destroy();
  }
  return { server, port, url: `http://${HOST}:${port}`, close };
}

/** Takes every delivery and enters it in the ledger. A hook's path is `/<tenant id>/<its place in the account>`. */
export function startReceiver(ledger: Ledger, inspect?: Inspect, answerAfterMs = 0): Promise<Endpoint> {
  return listen((socket) =>
    onMessages(socket, (head, body) => {
      const [, tenantId = '', hook] = PATH.exec(head) ?? [];
      ledger.arrived(Number(NUMBER.exec(body)?.[1]), tenantId, Number(hook), performance.now());
      if (answerAfterMs > 0) setTimeout(() => socket.write(OK), answerAfterMs);
      else socket.write(OK);
      inspect?.(head, body);
    }),
  );
}

/** Takes every delivery, and only counts them. */
export async function startSink(): Promise<Endpoint & { received(): number }> {
  let count = 0;
  const endpoint = await listen((socket) =>
    onMessages(socket, () => {
      count++;
      socket.write(OK);
    }),
  );
  return { ...endpoint, received: () => count };
}

/** Reads requests and never answers. */
export function startHangingEndpoint(): Promise<Endpoint> {
  return listen((socket) => socket.resume());
}

/** A port that refuses connections. One made before it closed stays open, so that no other program is given the port. */
export async function startDeadEndpoint(): Promise<Endpoint> {
  const endpoint = await listen((socket) => socket.resume());
  const placeholder = connect(endpoint.port, HOST).on('error', () => {});
  await once(endpoint.server, 'connection');
  endpoint.server.close();
  return {
    url: endpoint.url,
    close() {
      placeholder.destroy();
      endpoint.close();
    },
  };
}
