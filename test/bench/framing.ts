import type { Socket } from 'node:net';

const CONTENT_LENGTH = /\r\ncontent-length: *(\d+)/i;

/** Cuts a socket's bytes into HTTP messages. Every gateway measured states a length, so nothing more of HTTP is needed. */
export function onMessages(socket: Socket, handle: (head: string, body: string) => void): void {
  let unread = '';
  socket.on('data', (chunk: Buffer) => {
    unread += chunk.toString('latin1');
    for (let headEnd; (headEnd = unread.indexOf('\r\n\r\n')) >= 0;) {
      const head = unread.slice(0, headEnd);
      const end = headEnd + 4 + Number(CONTENT_LENGTH.exec(head)?.[1] ?? 0);
      if (unread.length < end) return;
      const body = unread.slice(headEnd + 4, end);
      unread = unread.slice(end);
      handle(head, body);
    }
  });
}
