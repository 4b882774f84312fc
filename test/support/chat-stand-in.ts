import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** What a user writes. Ids are digits, so that they can be of any size. */
export interface Saying {
  text: string;
  user?: string;
  name?: string;
  /** Without one, it is a private message. */
  group?: string;
  role?: 'member' | 'admin' | 'owner';
  /** Puts a mention of the bot in front. */
  mention?: boolean;
}

/** What the bot did in a chat. */
export interface Sent {
  type: 'text' | 'image' | 'voice' | 'file' | 'reaction';
  chatId: string;
  /** The text, or the emoji of a reaction. */
  text?: string;
  bytes?: Buffer;
  /** The message that it quotes or reacts to. */
  about?: string;
  threadId?: string;
}

export interface Answer {
  status?: number;
  /** A Buffer is sent as it is, and anything else as JSON. */
  body: unknown;
}

/** Thrown to answer a call with a failure. */
export class Refusal extends Error {
  constructor(
    readonly code: number,
    message: string,
    readonly parameters?: object,
  ) {
    super(message);
  }
}

export const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);

export function isPng(bytes: Buffer): boolean {
  return bytes.subarray(0, 8).equals(PNG.subarray(0, 8));
}

/** A server on loopback, closed when the test ends. */
export async function serve(answer: (request: IncomingMessage, body: Buffer) => Promise<Answer>): Promise<string> {
  const server = createServer((request, response) => {
    buffer(request)
      .then((bytes) => answer(request, bytes))
      .then(({ status = 200, body }) => {
        const raw = Buffer.isBuffer(body);
        response.writeHead(status, { 'content-type': raw ? 'application/octet-stream' : 'application/json' });
        response.end(raw ? body : writeJson(body));
      })
      .catch((error: unknown) => response.writeHead(500).end(String(error)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Writes a bigint as a number. */
export function writeJson(value: unknown): string {
  const marked = JSON.stringify(value, (_, part: unknown) => (typeof part === 'bigint' ? `\0int${part}` : part));
  return marked.replaceAll(/"\\u0000int(-?\d+)"/g, '$1');
}

/** Reads an integer that a double could round as its digits. */
export function readJson(text: string): any {
  const tokens = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
  return JSON.parse(text.replaceAll(tokens, (token) => (/^-?\d{16,}$/.test(token) ? `"${token}"` : token)));
}
