import { connect, type Socket } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { onMessages } from './framing.js';
import type { Account } from './ledger.js';
import type { Rig } from './rig.js';

export interface Posting {
  account: Account;
  path: string;
  callers: number;
  /** No request begins after this has aborted. */
  signal: AbortSignal;
  /** ASCII, for the request with this number. A large one is bytes, so that sending it costs this process little. */
  body: (number: number) => string | Buffer;
  /** Of the answers that are expected. Unset: 200. */
  status?: number;
  /** What the body of each such answer must contain. */
  expected: string;
}

export interface Posted {
  /** Of each request that got the expected answer, in milliseconds. */
  times: number[];
  perSecond: number;
  /** Answered 429 or 503. */
  refused: number;
}

/** Has each caller post again as soon as it has its answer, over a connection of its own. */
export async function postInTurn(
  rig: Rig,
  { account, path, callers, signal, body, status: wanted = 200, expected }: Posting,
): Promise<Posted> {
  const { hostname, port } = new URL(rig.processes[0]!.url);
  const head = `POST ${path} HTTP/1.1\r\nhost: ${hostname}\r\nauthorization: Bearer ${account.apiKey}\r\n`;
  const times: number[] = [];
  let [next, refused] = [0, 0];

  async function call() {
    const socket = connect({ host: hostname, port: +port, noDelay: true });
    let sentAt = 0;
    let writing = Promise.resolve();
    function post() {
      if (signal.aborted) return void socket.destroy();
      const text = body(next++);
      sentAt = performance.now();
      const start = `${head}content-type: application/json\r\ncontent-length: ${text.length}\r\n\r\n`;
      if (typeof text === 'string') socket.write(start + text, 'latin1');
      else writing = writing.then(() => writeInPieces(socket, start, text));
    }
    onMessages(socket, (answerHead, answer) => {
      const status = answerHead.slice(9, 12);
      if (status === String(wanted) && answer.includes(expected)) times.push(performance.now() - sentAt);
      else if (status === '429' || status === '503') refused++;
      else rig.ledger.fault(`${path} was answered ${status}: ${answer.slice(0, 500)}`);
      post();
    });
    // A request that is refused before its body has been read loses its connection.
    await new Promise((resolve) =>
      socket
        .on('error', () => {})
        .once('connect', post)
        .once('close', resolve),
    );
    if (!signal.aborted) await call();
  }
  const startedAt = performance.now();
  await Promise.all(Array.from({ length: callers }, call));
  return { times, perSecond: (times.length * 1000) / (performance.now() - startedAt), refused };
}

const PIECE_BYTES = 64 * 1024;

/** Writing megabytes to many sockets at once would hold up this process, which also times the quiet tenant. */
async function writeInPieces(socket: Socket, head: string, body: Buffer): Promise<void> {
  socket.write(head, 'latin1');
  for (let at = 0; at < body.length && !socket.destroyed; at += PIECE_BYTES) {
    await new Promise((resolve) => socket.write(body.subarray(at, at + PIECE_BYTES), resolve));
    await nextTurn();
  }
}
