import type { Socket } from 'node:net';
import { PassThrough } from 'node:stream';
import type { FastifyReply, FastifyRequest } from 'fastify';

// Closing a socket with unread bytes resets it, and a client that is still writing then never sees the answer.

const LINGER_MS = 10_000;

/** Sends a refusal at once, but keeps a connection that is to close open until the rest of the request has come. */
export function sendRefusal({ raw }: FastifyRequest, reply: FastifyReply, body: Buffer): void {
  const closes = !reply.raw.shouldKeepAlive || reply.getHeader('connection') === 'close';
  if (!closes || raw.complete || raw.destroyed) return void reply.send(body);
  const response = new PassThrough();
  response.write(body);
  raw.once('end', () => response.end()).resume();
  closeSoon(raw.socket);
  void reply.header('content-length', body.length).send(response);
}

export function closeSoon(socket: Socket): void {
  const timer = setTimeout(() => socket.destroy(), LINGER_MS).unref();
  socket.once('close', () => clearTimeout(timer));
}
