import { type Connection, connectionHeaders, Json, tryParseJson } from '#contracts';
import {
  EchoMask,
  type Egress,
  EgressError,
  type EgressResponse,
  parseTarget,
  retryAfterMs,
  secretsInUrl,
} from '#egress';
import type { Diagnostics } from '../../outcome.js';

/** A call that OpenViking refused, or that got no usable answer. The message holds no secret. */
export class OpenVikingError extends Error {
  override readonly name = 'OpenVikingError';

  constructor(
    message: string,
    readonly details: {
      diagnostics?: Diagnostics;
      /** `maybe`: it may have been carried out. `running`: it may still be. */
      effect?: 'maybe' | 'running';
      retryAfterMs?: number;
    } = {},
  ) {
    super(message);
  }

  get status(): number | undefined {
    return this.details.diagnostics?.statusCode;
  }
}

/** For `catch`: a 404 becomes undefined. */
export function ignoreNotFound(error: unknown): undefined {
  if (error instanceof OpenVikingError && error.status === 404) return undefined;
  throw error;
}

export interface OpenVikingOptions {
  connection: Connection;
  egress: Egress;
  /** For all of this client's calls together. */
  timeoutMs: number;
  /** How much of a response to keep as diagnostics. */
  evidenceBytes?: number;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  beforeSend?: () => void;
}

interface Request {
  method: 'GET' | 'POST' | 'PATCH';
  path: string;
  body?: object;
  /** It does no harm if it arrives twice. */
  repeatable?: boolean;
  maxBytes?: number;
}

interface Reply {
  status?: unknown;
  result?: unknown;
  version?: unknown;
  error?: { code?: unknown; message?: unknown } | null;
}

const MAX_BYTES = 1024 * 1024;
const MAX_QUOTE_LENGTH = 300;
const NOT_OPENVIKING = "the answer is not OpenViking's; check the connection's baseUrl";

/** Sends requests to OpenViking and unwraps its replies. */
export class Transport {
  readonly #deadline: number;

  constructor(private readonly options: OpenVikingOptions) {
    this.#deadline = performance.now() + options.timeoutMs;
  }

  get remainingMs(): number {
    return Math.ceil(this.#deadline - performance.now());
  }

  async call<Result>(request: Request): Promise<{ result: Result; diagnostics: () => Diagnostics }> {
    const response = await this.#send({ ...request, path: `/api/v1${request.path}` });
    const reply = readReply(response);
    if (response.status >= 300 || reply?.status !== 'ok' || (reply.result ?? null) === null)
      throw this.#toError(response, reply);
    return { result: reply.result as Result, diagnostics: () => this.#diagnostics(response) };
  }

  /** The one route outside the API, whose reply is not wrapped. */
  async health(): Promise<Reply | undefined> {
    return readReply(await this.#send({ method: 'GET', path: '/health' }));
  }

  async #send({ method, path, body, repeatable, maxBytes = MAX_BYTES }: Request): Promise<EgressResponse> {
    const { connection, egress, signal, beforeSend, timeoutMs } = this.options;
    const timedOut = `timed out after ${timeoutMs} ms waiting for OpenViking`;
    if (this.remainingMs <= 0) throw new OpenVikingError(timedOut);
    try {
      return await egress.request({
        target: parseTarget(`${connection.baseUrl}${path}`),
        method,
        headers: {
          'user-agent': 'Hookline',
          ...this.options.headers,
          ...connectionHeaders(connection),
          ...(body && { 'content-type': 'application/json' }),
        },
        // OpenViking stores UTF-8, which has no way to write half of a surrogate pair.
        body: body && Json.of(body).mapStrings((text) => text.toWellFormed()).text,
        timeoutMs: Math.max(this.remainingMs, 1),
        maxBytes,
        signal,
        beforeSend,
        resendOnStaleConnection: repeatable ?? method === 'GET',
      });
    } catch (error) {
      if (!(error instanceof EgressError)) throw error;
      if (!error.maybeSent) throw new OpenVikingError(error.message);
      if (error.kind === 'timeout') throw new OpenVikingError(timedOut, { effect: 'running' });
      throw new OpenVikingError(error.message, { effect: 'maybe' });
    }
  }

  #toError(response: EgressResponse, reply?: Reply): OpenVikingError {
    const { status, headers, truncated } = response;
    const { code, message } = reply?.error ?? {};
    const own = typeof code === 'string' && typeof message === 'string';
    let cause = NOT_OPENVIKING;
    if (own) cause = this.#mask(Buffer.from(`${code}: ${message}`), false).toString('utf8', 0, MAX_QUOTE_LENGTH);
    else if (status >= 300 && status < 400)
      cause = "redirects are not followed, so give the connection's final address";
    else if (truncated) cause = 'the answer is too large to read';
    return new OpenVikingError(`${own ? 'OpenViking' : 'the server'} answered ${status}: ${cause}`, {
      diagnostics: this.#diagnostics(response),
      // A proxy that stops waiting does not stop the server behind it.
      effect: status === 504 ? 'running' : status >= 500 || status < 300 ? 'maybe' : undefined,
      retryAfterMs: retryAfterMs(headers['retry-after'], Date.now()),
    });
  }

  #diagnostics({ status, body, truncated }: EgressResponse): Diagnostics {
    const { evidenceBytes = 0 } = this.options;
    const masked = this.#mask(body.subarray(0, evidenceBytes), truncated || body.length > evidenceBytes);
    return { statusCode: status, response: masked.subarray(0, evidenceBytes) };
  }

  #mask(bytes: Buffer, truncated: boolean): Buffer {
    const { apiKey, baseUrl, headers } = this.options.connection;
    const values = Object.values(headers).flatMap((value) => [value, value.replace(/^\w+ +/, '')]);
    return new EchoMask([apiKey ?? '', ...values, ...secretsInUrl(baseUrl)]).apply(bytes, truncated);
  }
}

function readReply({ body }: EgressResponse): Reply | undefined {
  return (tryParseJson(body.toString()) as Reply | null) ?? undefined;
}
