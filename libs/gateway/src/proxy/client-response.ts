import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { FastifyReply } from 'fastify';

/** Well under the minute after which load balancers and proxies usually drop a silent connection. */
const KEEP_ALIVE_MS = 10_000;

/**
 * The answer to a proxied request. Its status is sent as late as possible, with the first bytes, so that a refusal can
 * still be an HTTP error. Until then, Fastify answers for it as usual.
 */
export class ClientResponse {
  status = 200;
  headers: OutgoingHttpHeaders = {};
  private readonly raw: ServerResponse;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly reply: FastifyReply,
    /** Whether the body is server-sent events. Otherwise it is JSON. */
    public isStream: boolean,
  ) {
    this.raw = reply.raw;
  }

  get hasBegun(): boolean {
    return this.raw.headersSent;
  }

  get isGone(): boolean {
    return this.raw.destroyed;
  }

  /** Calls the listener when the client hangs up, or the answer has been sent. */
  onClose(listener: () => void): void {
    if (this.isGone) listener();
    else this.raw.once('close', listener);
  }

  /** From now on, fills silences with what clients skip: a comment in a stream, and white space before JSON. */
  keepAlive(): void {
    if (this.timer) return;
    this.timer = setInterval(() => void this.write(this.isStream ? ': keep-alive\n\n' : '\n'), KEEP_ALIVE_MS);
    this.onClose(() => clearInterval(this.timer));
  }

  /** Returns a promise if the client is slower than the writer, who should then wait for it. */
  write(text: string): Promise<void> | undefined {
    if (this.isGone || this.raw.writableEnded) return undefined;
    this.begin();
    this.timer?.refresh();
    return this.raw.write(text) ? undefined : this.drained();
  }

  end(body: string | Buffer = ''): void {
    clearInterval(this.timer);
    if (!this.hasBegun && !this.isStream) this.headers['content-length'] = Buffer.byteLength(body);
    this.begin();
    this.raw.end(body);
  }

  private begin(): void {
    if (this.hasBegun) return;
    const { reply, raw, isStream } = this;
    reply.hijack();
    const usual = isStream
      ? { 'content-type': 'text/event-stream', 'cache-control': 'no-cache', 'x-accel-buffering': 'no' }
      : { 'content-type': 'application/json' };
    raw.writeHead(this.status, { ...(reply.getHeaders() as OutgoingHttpHeaders), ...usual, ...this.headers });
  }

  private drained(): Promise<void> {
    return new Promise((resolve) => {
      const done = (): void => {
        this.raw.off('drain', done).off('close', done);
        resolve();
      };
      this.raw.on('drain', done).on('close', done);
    });
  }
}

/** One server-sent event. */
export function encodeSse({ event, id, data }: { event?: string; id?: string; data: string }): string {
  const head = (event === undefined ? '' : `event: ${event}\n`) + (id === undefined ? '' : `id: ${id}\n`);
  return `${head}data: ${data.replaceAll('\n', '\ndata: ')}\n\n`;
}
