import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { onMessages } from './framing.js';
import type { Account, Entry, Ledger } from './ledger.js';

export interface Load {
  /** They take turns, and so do the sessions of each. */
  accounts: Account[];
  /** `Infinity` makes a closed loop: each connection sends again as soon as it is answered. */
  perSecond: number;
  /** Nothing is sent after this long, even what was scheduled earlier and found no free connection. */
  seconds: number;
  /** Ends the load sooner: once this many have been accepted. */
  events?: number;
  /** Ends the load sooner. */
  signal?: AbortSignal;
  sessions?: number;
  connections?: number;
  /** Of each message, as ASCII that is ready to go between JSON's quotes. */
  content?: (number: number) => string;
  /** For another gateway's API than Hookline's. */
  envelope?: Envelope;
}

/** Where an event is posted, the JSON that carries its `data`, and any more header lines. */
export type Envelope = (entry: Entry, data: string) => { path: string; body: string; headers?: string };

export interface Sent {
  startedAt: number;
  seconds: number;
  accepted: Entry[];
  /** Answered 429 or 503. */
  refused: number;
}

export const EVENT_TYPE = 'message.generate';
const CONNECTIONS = 256;
const SESSIONS = 1000;
const ANSWER_PATIENCE_MS = 60_000;
const CONTENT = 'The quick brown fox jumps over the lazy dog. '.repeat(5);

export const hooklineEnvelope: Envelope = ({ session }, data) => ({
  path: '/v1/events',
  body: `{"type":"${EVENT_TYPE}","sessionKey":"live:${session}","data":${data}}`,
});

function request(entry: Entry, content = CONTENT, envelope = hooklineEnvelope): string {
  const { number, account } = entry;
  const data = `{"number":${number},"role":"user","content":"${content}"}`;
  const { path, body, headers = '' } = envelope(entry, data);
  return (
    `POST ${path} HTTP/1.1\r\nhost: 127.0.0.1\r\nauthorization: Bearer ${account.apiKey}\r\n${headers}` +
    `content-type: application/json\r\ncontent-length: ${body.length}\r\n\r\n${body}`
  );
}

/**
 * Posts one event a request on a fixed schedule. Slow answers never move the schedule: an event that finds every
 * connection busy goes late, and its latency still counts from its scheduled time.
 */
export async function send(url: string, ledger: Ledger, load: Load): Promise<Sent> {
  const { accounts, perSecond, events = Infinity, sessions = SESSIONS, connections = CONNECTIONS } = load;
  const { hostname, port } = new URL(url);
  const idle: Socket[] = [];
  const inFlight = new Map<Socket, Entry>();
  const accepted: Entry[] = [];
  let refused = 0;
  let next = 0;

  const sockets = Array.from({ length: connections }, () => connect({ host: hostname, port: +port, noDelay: true }));
  await Promise.all(sockets.map((socket) => once(socket, 'connect')));
  const startedAt = performance.now();
  const endAt = startedAt + load.seconds * 1000;
  const isOver = (now: number) => now >= endAt || accepted.length >= events || load.signal?.aborted;

  function sendDue() {
    const now = performance.now();
    while (idle.length > 0 && !isOver(now) && accepted.length + inFlight.size < events) {
      const scheduledAt = startedAt + (next * 1000) / perSecond;
      if (scheduledAt > now) return;
      const account = accounts[next % accounts.length]!;
      const session = Math.floor(next++ / accounts.length) % sessions;
      const entry = ledger.sent({ account, session, scheduledAt, sentAt: now });
      const socket = idle.pop()!;
      inFlight.set(socket, entry);
      socket.write(request(entry, load.content?.(entry.number), load.envelope), 'latin1');
    }
  }

  function answered(socket: Socket, status: string, body: string) {
    const entry = inFlight.get(socket)!;
    inFlight.delete(socket);
    if (status.startsWith('2')) {
      ledger.acknowledged(entry, performance.now());
      accepted.push(entry);
    } else if (status === '429' || status === '503') refused++;
    else ledger.fault(`event ${entry.number} was answered ${status}: ${body}`);
    idle.push(socket);
    sendDue();
  }

  for (const socket of sockets) {
    idle.push(socket);
    onMessages(socket, (head, body) => answered(socket, head.slice(9, 12), body));
    socket.on('error', () => {});
    socket.once('close', () => {
      if (idle.includes(socket)) idle.splice(idle.indexOf(socket), 1);
      if (inFlight.delete(socket)) ledger.fault('a request got no answer');
    });
  }

  while (!isOver(performance.now())) {
    sendDue();
    await sleep(1);
  }
  const giveUpAt = performance.now() + ANSWER_PATIENCE_MS;
  while (inFlight.size > 0 && performance.now() < giveUpAt) await sleep(1);
  const seconds = (performance.now() - startedAt) / 1000;
  if (inFlight.size > 0) ledger.fault(`${inFlight.size} requests got no answer in ${ANSWER_PATIENCE_MS} ms`);
  inFlight.clear();
  for (const socket of sockets) socket.destroy();
  return { startedAt, seconds, accepted, refused };
}
