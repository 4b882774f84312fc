// Sends one request on a pooled connection and collects its response, under a single deadline and size limit.
//
// An idle connection may have been closed by the server just before it is reused. If the request had not been written
// yet, it is sent again on a new connection. If it had, the server may have read it, so it is sent again only when the
// caller allows that. A failure's `maybeSent` tells the caller whether the request was ever written.
import { Readable, type Transform } from 'node:stream';
import { constants, createBrotliDecompress, createInflateRaw, createUnzip } from 'node:zlib';
import type { Dispatcher } from 'undici';
import type { Connection, ConnectionPool } from './connection-pool.js';
import { aborted, type EgressError, exchangeFailure, timedOut } from './egress-error.js';
import type { Target } from './target.js';
import type { TlsIdentity } from './tls-identity.js';

export interface EgressRequest {
  target: Target;
  method: string;
  headers?: Readonly<Record<string, string>>;
  body?: Buffer | string;
  /** A client certificate, or authorities to trust in place of the usual ones. */
  tls?: TlsIdentity;
  /** For everything from the name lookup to the last byte. */
  timeoutMs: number;
  /** How much of the response body to read, before and after decompression. */
  maxBytes: number;
  /** May be long-lived and shared by any number of requests. */
  signal?: AbortSignal;
  /** Called just before each write of the request. What it throws stops the request and is thrown as it is. */
  beforeSend?: () => void;
  /** Called with `maxBytes` once the body proves large or compressed. No more of it is taken in until this resolves. */
  admitLargeBody?: (bytes: number) => Promise<void>;
  /** Is given a function that stops the request. Cheaper than a `signal` made for one request. */
  onStart?: (abort: () => void) => void;
  /**
   * May return a reader, which then gets the body as it comes, and leaves the response's own empty. No more comes until
   * a promise that the reader returns has resolved. A compressed body is never read this way.
   */
  streamBody?: (status: number, headers: EgressResponse['headers']) => BodyReader | undefined;
  /** Only for requests that may arrive twice: the receiver could have read the first before it closed. */
  resendOnStaleConnection?: boolean;
}

export type BodyReader = (chunk: Buffer) => Promise<void> | undefined;

export interface EgressResponse extends Content {
  status: number;
  /** Names are in lower case. */
  headers: Record<string, string | string[] | undefined>;
}

const LARGE_BODY_BYTES = 32 * 1024;
const NO_BYTES = Buffer.alloc(0);

/**
 * One request and its response. It implements undici's handler interface directly, which saves a stream and an abort
 * signal for each request.
 */
export class Exchange implements Dispatcher.DispatchHandler {
  #connection?: Connection;
  #timer?: NodeJS.Timeout;
  #ended = false;
  #maybeSent = false;
  #tookIdle = false;
  /** For the current connection: whether the request was written to it, and how many bytes it had read by then. */
  #written = false;
  #bytesReadBefore = 0;
  #status = 0;
  #headers: EgressResponse['headers'] = {};
  readonly #chunks: Buffer[] = [];
  #size = 0;
  #admission?: Promise<void>;
  #reader?: BodyReader;

  constructor(
    readonly request: EgressRequest,
    private readonly pool: ConnectionPool,
    private readonly running: Set<Exchange>,
    private readonly resolve: (response: EgressResponse) => void,
    private readonly reject: (error: unknown) => void,
  ) {}

  start(): void {
    const { target, tls, timeoutMs } = this.request;
    const idle = this.pool.takeIdle(target.origin, tls);
    const connection = idle ?? this.pool.open(target.origin, tls);
    this.#tookIdle = idle !== undefined;
    this.running.add(this);
    this.#timer = setTimeout(() => this.#timeOut(), timeoutMs);
    this.#send(connection);
    this.request.onStart?.(() => this.#ended || this.abort());
  }

  abort(): void {
    this.#fail(aborted(this.request.target.host));
  }

  onRequestStart(): void {
    try {
      this.request.beforeSend?.();
    } catch (error) {
      if (this.#end()) this.reject(error);
    }
    if (this.#ended) return;
    this.#maybeSent = this.#written = true;
    this.#bytesReadBefore = this.#connection?.socket?.bytesRead ?? 0;
  }

  onResponseStart(_controller: unknown, status: number, headers: EgressResponse['headers']): void {
    if (status < 200 || this.#ended) return;
    this.#status = status;
    this.#headers = headers;
    if ((headers['content-encoding'] ?? 'identity') === 'identity')
      this.#reader = this.request.streamBody?.(status, headers);
  }

  onResponseData(controller: Dispatcher.DispatchController, chunk: Buffer): void {
    // On resuming, the parser may give an empty chunk. Pausing for that one too would go on for ever.
    if (this.#ended || chunk.length === 0) return;
    if (!this.#reader) this.#chunks.push(chunk);
    this.#size += chunk.length;
    if (this.#size > this.request.maxBytes && this.#end()) return this.#succeed(true);
    const isLarge = this.#size > LARGE_BODY_BYTES && !this.#admission && this.request.admitLargeBody;
    const waiting = this.#reader ? this.#reader(chunk) : isLarge && this.#admit();
    if (!waiting) return;
    controller.pause();
    waiting.then(
      () => this.#ended || controller.resume(),
      () => this.abort(),
    );
  }

  onResponseEnd(): void {
    if (this.#end({ keepConnection: true })) this.#succeed(false);
  }

  onResponseError(_controller: unknown, error: Error): void {
    if (this.#ended) return;
    const { host, origin } = this.request.target;
    const failure = exchangeFailure(host, this.#connection?.alert ?? error);
    // Some servers refuse a certificate with no alert.
    if (failure.kind === 'reset' && this.request.tls?.hasCertificate && this.#connection?.socket?.bytesRead === 0)
      failure.message += '; it may have refused the client certificate';
    if (failure.kind !== 'reset' || !this.#mayResend()) return this.#fail(failure);
    this.#connection?.destroy();
    this.#tookIdle = false;
    this.#send(this.pool.open(origin, this.request.tls));
  }

  #send(connection: Connection): void {
    const { request } = this;
    const { target, method, body } = request;
    this.#connection = connection;
    this.#written = false;
    const options: Dispatcher.DispatchOptions = { path: target.path, method, headers: headersOf(request), body };
    if (request.streamBody && body !== undefined && body.length > LARGE_BODY_BYTES) {
      options.headers = { ...options.headers, 'content-length': String(Buffer.byteLength(body)) };
      options.body = borrowedBody(request);
    }
    connection.client.dispatch(options, this);
  }

  #mayResend(): boolean {
    if (!this.#tookIdle) return false;
    if (!this.#written) return true;
    const wasStale = this.#connection?.used === true && this.#connection.socket?.bytesRead === this.#bytesReadBefore;
    return wasStale && this.request.resendOnStaleConnection === true;
  }

  #timeOut(): void {
    const stage = this.#status ? 'body' : this.#written ? 'answer' : 'connect';
    this.#fail(timedOut(this.request.target.host, this.request.timeoutMs, stage));
  }

  /** False if the exchange had ended already. */
  #end(options?: { keepConnection: true }): boolean {
    if (this.#ended) return false;
    this.#ended = true;
    clearTimeout(this.#timer);
    this.running.delete(this);
    if (options && this.#connection) this.pool.release(this.#connection);
    else this.#connection?.destroy();
    return true;
  }

  #succeed(cutOff: boolean): void {
    this.#readBody(cutOff, ({ body, truncated }) =>
      this.resolve({ status: this.#status, headers: this.#headers, body, truncated }),
    );
  }

  #fail(cause: EgressError): void {
    if (!this.#end()) return;
    cause.maybeSent = this.#maybeSent;
    if (!this.#status) return this.reject(cause);
    this.#readBody(true, ({ body }) =>
      this.reject(Object.assign(cause, { status: this.#status, headers: this.#headers, body })),
    );
  }

  #readBody(truncated: boolean, then: (content: Content) => void): void {
    const { maxBytes } = this.request;
    const body = this.#chunks.length === 0 ? NO_BYTES : Buffer.concat(this.#chunks, Math.min(this.#size, maxBytes));
    const encoding = this.#headers['content-encoding'];
    if (typeof encoding !== 'string' || body.length === 0) then({ body, truncated });
    else
      this.#admit()
        .then(() => decompress({ body, truncated }, encoding, maxBytes))
        .then(then, this.reject);
  }

  #admit(): Promise<void> {
    return (this.#admission ??= this.request.admitLargeBody?.(this.request.maxBytes) ?? Promise.resolve());
  }
}

/** undici keeps a body until the response has ended. This one it only reads, so the caller of a long stream can drop it. */
function borrowedBody(request: EgressRequest): Readable {
  return new Readable({
    read(): void {
      this.push(request.body);
      this.push(null);
    },
  });
}

function headersOf({ target, headers = {} }: EgressRequest): Readonly<Record<string, string>> {
  const { authorization } = target;
  if (!authorization || Object.keys(headers).some((name) => name.toLowerCase() === 'authorization')) return headers;
  return { ...headers, authorization };
}

export interface Content {
  body: Buffer;
  /** `body` is only the start of the content. */
  truncated: boolean;
}

/** Decodes up to `maxBytes` of a body. One that cannot be decoded is returned as it came. */
async function decompress(content: Content, encoding: string, maxBytes: number): Promise<Content> {
  const decoder = decoderFor(encoding.trim().toLowerCase(), content);
  if (!decoder) return content;
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of decoder.end(content.body) as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > maxBytes) return { body: Buffer.concat(chunks, maxBytes), truncated: true };
    }
  } catch {
    return content;
  }
  return { body: Buffer.concat(chunks, size), truncated: content.truncated };
}

// An incomplete stream is accepted only if we truncated it. Otherwise half a response would pass for a whole one.
function decoderFor(encoding: string, { body, truncated }: Content): Transform | undefined {
  if (encoding === 'br') {
    return createBrotliDecompress(truncated ? { finishFlush: constants.BROTLI_OPERATION_FLUSH } : {});
  }
  const options = truncated ? { finishFlush: constants.Z_SYNC_FLUSH } : {};
  if (encoding === 'gzip' || encoding === 'x-gzip') return createUnzip(options);
  if (encoding !== 'deflate') return undefined;
  // Some servers leave out the zlib wrapper that "deflate" calls for.
  const wrapped = ((body[0] ?? 0) & 0x0f) === 8;
  return wrapped ? createUnzip(options) : createInflateRaw(options);
}
