import { once } from 'node:events';
import { json } from 'node:stream/consumers';
import { type ClientOptions, WebSocket } from 'ws';

/** An open client that keeps what it is sent. */
export async function dial(url: string, options?: ClientOptions) {
  const socket = new WebSocket(url, options);
  const messages: string[] = [];
  socket.on('message', (data: Buffer) => messages.push(data.toString()));
  const closed = new Promise<{ code: number; reason: string }>((resolve) => {
    socket.once('close', (code, reason) => resolve({ code, reason: reason.toString() }));
  });
  await once(socket, 'open');
  socket.on('error', () => {});
  return { socket, messages, closed };
}

/** The answer to a handshake that is expected to be refused. */
export async function refusalOf(url: string, options?: ClientOptions) {
  const socket = new WebSocket(url, options);
  socket.once('open', () => socket.emit('error', new Error(`${url} accepted the handshake`)));
  const [, response] = await once(socket, 'unexpected-response');
  return { status: response.statusCode, headers: response.headers, body: await json(response) };
}
