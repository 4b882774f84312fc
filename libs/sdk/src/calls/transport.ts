import { parseJson, stringifyJson } from '../exact-json.js';
import { type Access, baseUrlOf, headersOf, headerValue, pathOf, type Place } from './address.js';
import { HooklineError, isPassing, refusalOf } from './error.js';
import { backoffMs, Deadline, pause } from './timing.js';

/** Longer than the 60 s that an event's blocking hooks may take. */
const DEFAULT_TIMEOUT_MS = 70_000;
const MAX_RETRY_AFTER_MS = 60_000;

export interface CallOptions {
  /** Ends the call, which then throws the signal's reason. */
  signal?: AbortSignal;
  /** For each try, on top of any `wait`. 70,000 by default. */
  timeoutMs?: number;
  /** Tries after the first. 3 by default. */
  maxRetries?: number;
}

export interface HooklineOptions extends Access, Omit<CallOptions, 'signal'> {
  /** The pause before the first retry, which doubles up to 8 s. 500 by default. */
  retryDelayMs?: number;
  /** How long a wait or a stream tries to connect again. 60,000 by default. */
  reconnectMs?: number;
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

export interface Call extends Place, CallOptions {
  method: string;
  body?: unknown;
  idempotencyKey?: string;
  /** Making it twice does no harm. A GET always is. */
  repeatable?: boolean;
}

/** Makes requests, and tries them again where that is safe. */
export class Transport {
  readonly url: string;
  readonly retryDelayMs: number;
  readonly reconnectMs: number;
  readonly #headers: Record<string, string>;
  readonly #options: HooklineOptions;

  constructor(options: HooklineOptions) {
    checkNumbers(options);
    this.url = baseUrlOf(options);
    this.retryDelayMs = options.retryDelayMs ?? 500;
    this.reconnectMs = options.reconnectMs ?? 60_000;
    this.#headers = headersOf(options);
    this.#options = options;
  }

  async call<Answer>(call: Call): Promise<Answer> {
    checkNumbers(call);
    const { maxRetries = this.#options.maxRetries ?? 3, signal } = call;
    // Written once, so that every try has the same bytes whatever the caller does to its objects meanwhile.
    const body = call.body === undefined ? undefined : stringifyJson(call.body);
    for (let failures = 0; ; failures++) {
      try {
        return (await this.#try(call, body)) as Answer;
      } catch (error) {
        if (error instanceof HooklineError && !signal?.aborted) error.idempotencyKey = call.idempotencyKey;
        if (!isPassing(error) || failures >= maxRetries || (error.retryAfterMs ?? 0) > MAX_RETRY_AFTER_MS) throw error;
        // A 429 stored nothing. After anything else, the request may have taken effect.
        if (!call.repeatable && call.method !== 'GET' && error.status !== 429) throw error;
        await pause(backoffMs(this.retryDelayMs, failures, error.retryAfterMs), signal);
      }
    }
  }

  /** One request. The response is a 2xx, with its body unread. */
  async open(call: Call, signal: AbortSignal, body?: string): Promise<Response> {
    const headers = { ...this.#headers };
    if (body !== undefined) headers['content-type'] = 'application/json';
    if (call.idempotencyKey !== undefined)
      headers['idempotency-key'] = headerValue('idempotencyKey', call.idempotencyKey);
    const send = this.#options.fetch ?? fetch;
    const init = { method: call.method, headers, body, signal, redirect: 'manual' as const };
    const response = await this.reaching(send(this.url + pathOf(call), init), signal);
    if (response.ok) return response;
    throw refusalOf(response, await this.reaching(response.text(), signal), this.url);
  }

  /** Turns a failure of the network into an error that names its cause. */
  async reaching<Value>(step: Promise<Value>, signal: AbortSignal): Promise<Value> {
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

  deadline(ms: number, signal?: AbortSignal): Deadline {
    return new Deadline(ms, signal, () => new HooklineError('timeout', `${this.url} did not answer in ${ms} ms`));
  }

  async #try(call: Call, body?: string): Promise<unknown> {
    const { wait } = (call.query ?? {}) as { wait?: number };
    const timeoutMs = call.timeoutMs ?? this.#options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    const deadline = this.deadline(timeoutMs + (wait ?? 0) * 1000, call.signal);
    try {
      const response = await this.open(call, deadline.signal, body);
      const text = await this.reaching(response.text(), deadline.signal);
      if (response.status === 204) return undefined;
      try {
        return parseJson(text);
      } catch {
        throw refusalOf(response, '', this.url);
      }
    } finally {
      deadline.end();
    }
  }
}

export function checkNumbers(options: HooklineOptions): void {
  for (const name of ['timeoutMs', 'maxRetries', 'retryDelayMs', 'reconnectMs'] as const) {
    const value = options[name];
    if (value !== undefined && !(typeof value === 'number' && value >= 0))
      throw new TypeError(`${name} must be a number, 0 or more`);
  }
}
