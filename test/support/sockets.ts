import { once } from 'node:events';
import { connect } from 'node:net';

/** Acts as a simple client does: writes the whole request before it reads, and fails if the connection is reset. */
export async function writeThenRead(url: string, head: string[], ...body: string[]) {
  const { hostname, port } = new URL(url);
  const socket = connect(Number(port), hostname).pause();
  const closed = once(socket, 'close');
  const request = [`${head.join('\r\n')}\r\n\r\n`, ...body].join('');
  await Promise.race([closed, new Promise((resolve) => socket.write(request, resolve))]);
  let text = '';
  socket.on('data', (chunk: Buffer) => (text += chunk.toString())).resume();
  await closed;
  const [headers = '', content = ''] = text.split('\r\n\r\n');
  return { status: Number(headers.split(' ')[1]), headers: headers.toLowerCase(), body: JSON.parse(content) };
}

export function chunked(text: string): string {
  return `${Buffer.byteLength(text).toString(16)}\r\n${text}\r\n0\r\n\r\n`;
}
