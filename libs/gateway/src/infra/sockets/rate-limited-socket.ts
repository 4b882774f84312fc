import { isUtf8 } from 'node:buffer';
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { WebSocket } from 'ws';
import type { Problem } from '#contracts';
import { LARGE_JSON, Pacer } from '#hooks';
import { IncomingMessages } from './incoming-messages.js';
import { CLOSE, type Opener, type OpenSocket, type Receiver, type SocketLimits } from './socket-route.js';

const MAX_REASON_BYTES = 123;
const MAX_UNANSWERED_PINGS = 2;
/** Smaller messages are bounded well enough by the number of sockets. */
const COUNTED_BYTES = 64 * 1024;
const ROOM_POLL_MS = 20;
/** Of a peer's ping or pong, with its mask. */
const CONTROL_HEADER_BYTES = 6;
/** How long a peer has to answer a close frame. */
const CLOSE_TIMEOUT_MS = 1000;

/** A message, or a function that answers a ping. */
type QueuedFrame = Buffer | (() => void);

function truncateReason(reason: string): Buffer {
  const bytes = Buffer.alloc(MAX_REASON_BYTES);
  return bytes.subarray(0, bytes.write(reason));
}

/** One WebSocket, held to its route's limits. */
export class RateLimitedSocket implements OpenSocket {
  private readonly closing = new AbortController();
  readonly closed = this.closing.signal;
  tenantId?: string;
  finish?: () => Promise<void>;
  private readonly queue: QueuedFrame[] = [];
  private receiver?: Receiver;
  /** The opener, the receiver or the rate limit is being waited for, and the socket is not read meanwhile. */
  private waiting = false;
  private tokens: number;
  private countedAt = performance.now();
  private beatAt = performance.now();
  private bytesAtBeat: number;
  private unansweredPings = 0;
  /** Since the last whole message. */
  private bytesArrived = 0;
  /** The pings and pongs in the chunk that is being read. They are no part of a message, which alone frees room. */
  private controlBytes = 0;
  /** Set while it has bytes in `incoming`. */
  private countedFor?: string;

  constructor(
    private readonly webSocket: WebSocket,
    private readonly tcpSocket: Socket,
    private readonly limits: SocketLimits,
    private readonly incoming: IncomingMessages,
    private readonly explain: (error: unknown) => Problem,
  ) {
    this.tokens = limits.rate.burst;
    this.bytesAtBeat = tcpSocket.bytesRead;
    webSocket.on('message', (data: Buffer, isBinary) => {
      this.bytesArrived = 0;
      if (isBinary && !isUtf8(data)) this.close(CLOSE.unsupportedData, 'send messages as UTF-8 text');
      else this.enqueue(data);
    });
    // This runs after the library has read the chunk.
    tcpSocket.on('data', (chunk: Buffer) => this.count(chunk));
    for (const control of ['ping', 'pong'])
      webSocket.on(control, (data: Buffer) => (this.controlBytes += CONTROL_HEADER_BYTES + data.length));
    webSocket.on('ping', (data) => this.enqueue(() => this.canSend() && webSocket.pong(data)));
    // After an error, ws has sent the close code that fits it.
    webSocket.on('error', () => this.end());
    webSocket.on('close', () => {
      this.uncount();
      this.closing.abort();
    });
  }

  open(opener: Opener): void {
    const opened = async (): Promise<void> => void (this.receiver = await opener(this));
    this.waitFor(opened());
  }

  send(text: string): boolean {
    if (!this.canSend()) return false;
    this.webSocket.send(text);
    return true;
  }

  close(code: number, reason: string): void {
    this.queue.length = 0;
    if (this.closed.aborted) return;
    this.webSocket.close(code, truncateReason(reason));
    this.end();
  }

  /** Any byte is a sign of life, since a pong may be stuck behind a large message. */
  heartbeat(now: number): void {
    if (this.closed.aborted || now - this.beatAt < this.limits.heartbeatMs) return;
    if (this.waiting || this.tcpSocket.bytesRead > this.bytesAtBeat) this.unansweredPings = 0;
    this.beatAt = now;
    this.bytesAtBeat = this.tcpSocket.bytesRead;
    if (this.unansweredPings++ >= MAX_UNANSWERED_PINGS) this.webSocket.terminate();
    else this.webSocket.ping();
  }

  private canSend(): boolean {
    if (this.webSocket.bufferedAmount > this.limits.maxUnsentBytes) {
      this.close(CLOSE.tryLater, `more than ${this.limits.maxUnsentBytes} bytes were left unread`);
    }
    return this.webSocket.readyState === this.webSocket.OPEN;
  }

  private end(): void {
    if (this.closed.aborted) return;
    const timer = setTimeout(() => this.webSocket.terminate(), CLOSE_TIMEOUT_MS);
    this.webSocket.once('close', () => clearTimeout(timer)).resume();
    this.closing.abort();
  }

  private enqueue(frame: QueuedFrame): void {
    if (this.closed.aborted) return;
    this.queue.push(frame);
    this.deliver();
  }

  /** Goes on after the peer has closed: what it sent before that is not lost. */
  private deliver(): void {
    while (!this.waiting && this.queue.length > 0 && this.takeToken()) {
      const frame = this.queue.shift() as QueuedFrame;
      try {
        const handled = typeof frame === 'function' ? frame() : this.receive(frame);
        if (handled instanceof Promise) this.waitFor(handled);
      } catch (error) {
        this.fail(error);
      }
    }
    if (!this.waiting && this.webSocket.isPaused) this.webSocket.resume();
  }

  private receive(message: Buffer): void | Promise<void> {
    const handle = (): void | Promise<void> => {
      this.uncount();
      return this.receiver?.(message.toString());
    };
    return message.length > LARGE_JSON ? new Pacer(this.tenantId).pause().then(handle) : handle();
  }

  /** Stops reading a large message while its tenant has no room for it. */
  private count(chunk: Buffer): void {
    const bytes = chunk.length - this.controlBytes;
    this.controlBytes = 0;
    if (bytes <= 0 || (this.bytesArrived += bytes) <= COUNTED_BYTES || this.closed.aborted) return;
    const owner = (this.countedFor ??= this.tenantId ?? '');
    this.incoming.add(owner, this, bytes);
    const mustWait = (): boolean => !this.closed.aborted && !this.incoming.mayRead(owner, this);
    if (this.waiting || !mustWait()) return;
    const waitForRoom = async (): Promise<void> => {
      while (mustWait()) await sleep(ROOM_POLL_MS);
    };
    this.waitFor(waitForRoom());
  }

  private uncount(): void {
    if (this.countedFor !== undefined) this.incoming.release(this.countedFor, this);
    this.countedFor = undefined;
  }

  private takeToken(): boolean {
    const { perSecond, burst, past, closeCode = CLOSE.policy } = this.limits.rate;
    const now = performance.now();
    this.tokens = Math.min(burst, this.tokens + ((now - this.countedAt) * perSecond) / 1000);
    this.countedAt = now;
    if (this.tokens >= 1) {
      this.tokens--;
      return true;
    }
    if (past === 'close') this.close(closeCode, `more than ${perSecond} messages a second`);
    else this.waitFor(new Promise((resolve) => setTimeout(resolve, ((1 - this.tokens) * 1000) / perSecond).unref()));
    return false;
  }

  private waitFor(work: Promise<void>): void {
    this.waiting = true;
    if (!this.closed.aborted) this.webSocket.pause();
    void work
      .catch((error: unknown) => this.fail(error))
      .then(() => {
        this.waiting = false;
        this.deliver();
      });
  }

  private fail(error: unknown): void {
    const { status, message } = this.explain(error);
    if (status === 429 || status === 503) this.close(CLOSE.tryLater, message);
    else this.close(status < 500 ? CLOSE.policy : CLOSE.internal, message);
  }
}
