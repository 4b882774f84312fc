import { type Backoff, backoffMs } from '#contracts/backoff';
import { HooklineError, isTransient, responseError } from './errors.js';
import { Deadline, sleep } from './retry.js';

const MAX_RETRY_AFTER_MS = 60_000;

export interface CallOptions {
  /** Ends the call, which then throws the signal's reason. */
  signal?: AbortSignal;
  /** For each try, on top of any `wait`. 70,000 by default. */
  timeoutMs?: number;
  /** Tries after the first. 3 by default. */
  maxRetries?: number;
}

export interface ApiCall extends CallOptions {
  method: string;
  /** Such as `/v1/hooks/{id}`. The placeholders are filled from `path`. */
  route: string;
  path?: object;
  query?: object;
  /** These join the transport's own. One that is null is not sent. */
  extraHeaders?: Record<string, string | null>;
  body?: unknown;
  /** The body, if it is serialised already. */
  bodyText?: string;
  idempotencyKey?: string;
  /** Sending it twice does no harm. A GET always counts as repeatable. */
  repeatable?: boolean;
}

/** The part of a `Response` that is read here. */
export interface HttpResponse extends Pick<Response, 'ok' | 'status' | 'text' | 'body'> {
  headers: Pick<Headers, 'get'>;
}

export interface TransportOptions {
  /** With no slash at the end. */
  url: string;
  /** Read for each request, so the owner may change them. */
  headers: Record<string, string>;
  timeoutMs: number;
  /** Without this, a call is tried once. */
  retries?: { max: number; backoff: Backoff };
  parse: (text: string) => unknown;
  stringify: (body: unknown) => string;
  fetch?: (url: string, init: RequestInit) => Promise<HttpResponse>;
}

/** Sends requests to the API, and retries them where that is safe. A failed request throws a HooklineError. */
export class Transport {
  readonly url: string;
  readonly #options: TransportOptions;

  constructor(options: TransportOptions) {
    this.url = options.url;
    this.#options = options;
  }

  /** Returns the parsed body, or undefined for a 204. */
  async call<Answer>(call: ApiCall): Promise<Answer> {
    checkNumbers(call);
    // Serialised once, so that every try sends the same bytes even if the caller changes its objects meanwhile.
    const body = call.bodyText ?? (call.body === undefined ? undefined : this.#options.stringify(call.body));
    for (let failures = 0; ; failures++) {
      try {
        return (await this.#attempt(call, body)) as Answer;
      } catch (error) {
        await sleep(this.pauseOrThrow(call, error, failures), call.signal);
      }
    }
  }

  /** Returns how long to wait before the next try, or throws the error if there should be none. */
  pauseOrThrow(call: ApiCall, error: unknown, earlierFailures: number): number {
    const { retries } = this.#options;
    const { maxRetries = retries?.max ?? 0, signal } = call;
    if (error instanceof HooklineError && !signal?.aborted) error.idempotencyKey = call.idempotencyKey;
    if (!retries || earlierFailures >= maxRetries || !isSafeToRetry(call, error)) throw error;
    return (error.retryAfterMs ?? 0) + backoffMs(retries.backoff, earlierFailures);
  }

  /** Sends one request. The response is a 2xx, with its body unread. */
  async open(call: ApiCall, signal: AbortSignal, body?: string): Promise<HttpResponse> {
    const headers = { ...this.#options.headers };
    for (const [name, value] of Object.entries(call.extraHeaders ?? {})) {
      if (value === null) delete headers[name];
      else headers[name] = value;
    }
    if (body !== undefined) headers['content-type'] = 'application/json';
    if (call.idempotencyKey !== undefined)
      headers['idempotency-key'] = toHeaderValue('idempotencyKey', call.idempotencyKey);
    const send: NonNullable<TransportOptions['fetch']> = this.#options.fetch ?? fetch;
    const init = { method: call.method, headers, body, signal, redirect: 'manual' as const };
    const response = await this.withNetworkErrors(send(this.url + buildPath(call), init), signal);
    if (response.ok) return response;
    throw responseError(response, await this.withNetworkErrors(response.text(), signal), this.url);
  }

  /** Turns a failure of the network into a HooklineError that names its cause. */
  async withNetworkErrors<Value>(step: Promise<Value>, signal: AbortSignal): Promise<Value> {
    try {
      return await step;
    } catch (cause) {
      signal.throwIfAborted();
      const { message, cause: inner } = cause as Error & { cause?: { code?: string; message?: string } };
      const why = inner?.code ?? inner?.message ?? message;
      const advice = 'check that Hookline runs at that address';
      throw new HooklineError('connection_failed', `there is no answer from ${this.url} (${why}); ${advice}`, {
        cause,
      });
    }
  }

  deadline(ms = this.#options.timeoutMs, signal?: AbortSignal): Deadline {
    return new Deadline(ms, signal, () => new HooklineError('timeout', `${this.url} did not answer in ${ms} ms`));
  }

  async #attempt(call: ApiCall, body?: string): Promise<unknown> {
    const { wait } = (call.query ?? {}) as { wait?: number };
    const deadline = this.deadline((call.timeoutMs ?? this.#options.timeoutMs) + (wait ?? 0) * 1000, call.signal);
    try {
      const response = await this.open(call, deadline.signal, body);
      const text = await this.withNetworkErrors(response.text(), deadline.signal);
      if (response.status === 204) return undefined;
      try {
        return this.#options.parse(text);
      } catch {
        throw responseError(response, '', this.url);
      }
    } finally {
      deadline.dispose();
    }
  }
}

function isSafeToRetry({ method, repeatable }: ApiCall, error: unknown): error is HooklineError {
  if (!isTransient(error) || (error.retryAfterMs ?? 0) > MAX_RETRY_AFTER_MS) return false;
  // A 429 stored nothing. After any other failure, the request may have taken effect.
  return repeatable === true || method === 'GET' || error.status === 429;
}

function buildPath({ route, path = {}, query = {} }: ApiCall): string {
  const filled = route.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = String((path as Record<string, string | undefined>)[name] ?? '');
    // Each of these would lead to another route.
    if (/^\.{0,2}$/.test(value)) throw new TypeError(`${route} needs a ${name} that is not empty, "." or ".."`);
    return encodeURIComponent(value);
  });
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) if (value != null) search.set(name, String(value));
  return String(search) ? `${filled}?${String(search)}` : filled;
}

/** fetch would also refuse a control character, but its error quotes the value and looks like a broken connection. */
export function toHeaderValue(name: string, text: string): string {
  if (/\p{Cc}/u.test(text)) throw new TypeError(`${name} has a line break or another control character in it`);
  return toHeaderBytes(text);
}

/** fetch sends each character of a header as one byte, so this gives one character for each byte of the UTF-8. */
export function toHeaderBytes(text: string): string {
  return String.fromCharCode(...new TextEncoder().encode(text));
}

const NUMBER_OPTIONS = ['timeoutMs', 'maxRetries', 'retryDelayMs', 'reconnectMs'] as const;

export function checkNumbers(options: { [Name in (typeof NUMBER_OPTIONS)[number]]?: number }): void {
  for (const name of NUMBER_OPTIONS) {
    const value = options[name];
    if (value !== undefined && !(typeof value === 'number' && value >= 0))
      throw new TypeError(`${name} must be a number, 0 or more`);
  }
}
