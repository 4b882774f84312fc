import { EventEmitter } from 'node:events';
import type { Socket } from 'node:net';
import { expect, test } from 'vitest';
import type { WebSocket } from 'ws';
import { Problem } from '#contracts';
import { IncomingMessages } from './incoming-messages.js';
import { RateLimitedSocket } from './rate-limited-socket.js';

test("pongs take none of the room for a tenant's large messages", () => {
  const [webSocket, tcpSocket] = [new EventEmitter(), new EventEmitter()];
  const incoming = new IncomingMessages(1024);
  const socket = new RateLimitedSocket(
    webSocket as WebSocket,
    tcpSocket as Socket,
    {
      maxMessageBytes: 1024 * 1024,
      rate: { perSecond: 10, burst: 10, past: 'slow' },
      heartbeatMs: 60_000,
      maxSockets: 10,
      maxUnsentBytes: 1024,
    },
    incoming,
    () => new Problem('internal', 'it failed'),
  );
  socket.tenantId = 'tenant';

  for (let pongs = 0; pongs < 1000; pongs++) {
    webSocket.emit('pong', Buffer.alloc(125));
    tcpSocket.emit('data', Buffer.alloc(131));
  }
  expect(incoming.mayRead('tenant', {})).toBe(true);
  tcpSocket.emit('data', Buffer.alloc(100 * 1024));
  expect(incoming.mayRead('tenant', {})).toBe(false);
});
