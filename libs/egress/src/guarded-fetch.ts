import type { Dispatcher } from 'undici';
import { EgressError, exchangeFailure, timedOut } from './egress-error.js';
import { parseTarget } from './target.js';

export interface FetchLimits {
  /** The limit for one response body, after decompression. */
  maxBytes: number;
  /** For a whole call, streaming included. A caller's own signal can only shorten it. */
  timeoutMs: number;
}

export const DEFAULT_FETCH_LIMITS: FetchLimits = { maxBytes: 64 * 1024 * 1024, timeoutMs: 30 * 60 * 1000 };

const NEVER_SENT = new Set(['refused-address', 'dns', 'connect', 'tls']);

/** Makes large answers take turns, since whoever gets one parses it at once. */
export interface Pacing {
  aboveBytes: number;
  /** For one answer. Its next step may run when `pause` resolves. */
  pacerFor(host: string): { pause(): Promise<void> };
}

/** A `fetch` that can reach the network only through `dispatcher`, whatever options it is given. */
export function guardedFetch(
  dispatcher: Dispatcher,
  { maxBytes, timeoutMs }: FetchLimits,
  pacing?: Pacing,
): typeof fetch {
  return async (input, init) => {
    const given = input instanceof Request ? input : undefined;
    const { origin, path, host, authorization } = parseTarget(input instanceof Request ? input.url : String(input));
    // The undici package does not accept Node's built-in Request, FormData and Headers, so they become plain values
    // first.
    const request = new Request(given ?? origin + path, { ...init, signal: null });
    if (authorization && !request.headers.has('authorization')) request.headers.set('authorization', authorization);
    const body = request.body && (await request.arrayBuffer());
    const { fetch: undiciFetch } = await import('undici');

    let stage: 'answer' | 'body' = 'answer';
    const { signal, release } = deadline(init?.signal ?? given?.signal, timeoutMs, () =>
      Object.assign(timedOut(host, timeoutMs, stage), { maybeSent: true }),
    );
    const explain = (error: unknown): unknown => {
      if (signal.aborted) return signal.reason;
      const failure = exchangeFailure(host, error instanceof Error ? (error.cause ?? error) : error);
      return Object.assign(failure, { maybeSent: !NEVER_SENT.has(failure.kind) });
    };

    try {
      const options = { method: request.method, headers: [...request.headers], body, signal, dispatcher };
      const response = await undiciFetch(origin + path, { ...options, redirect: 'manual' });
      stage = 'body';
      const source = response.body as ReadableStream<Uint8Array> | null;
      if (!source) release();
      const stream = source && capped(source, { host, maxBytes, explain, release, pacing });
      const head = { status: response.status, statusText: response.statusText, headers: [...response.headers] };
      return Object.defineProperty(new Response(stream, head), 'url', { value: response.url });
    } catch (error) {
      release();
      throw explain(error);
    }
  };
}

// Not AbortSignal.any, which leaks on a long-lived signal in the versions of Node that we support.
function deadline(
  outer: AbortSignal | undefined,
  timeoutMs: number,
  reason: () => Error,
): { signal: AbortSignal; release: () => void } {
  const controller = new AbortController();
  const release = (): void => {
    clearTimeout(timer);
    outer?.removeEventListener('abort', follow);
  };
  const abort = (cause: unknown): void => {
    release();
    controller.abort(cause);
  };
  const follow = (): void => abort(outer?.reason);
  const timer = setTimeout(() => abort(reason()), timeoutMs).unref();
  if (outer?.aborted) follow();
  else outer?.addEventListener('abort', follow);
  return { signal: controller.signal, release };
}

interface Cap {
  host: string;
  maxBytes: number;
  explain: (error: unknown) => unknown;
  release: () => void;
  pacing?: Pacing;
}

function capped(source: ReadableStream<Uint8Array>, { host, maxBytes, explain, release, pacing }: Cap): ReadableStream {
  const reader = source.getReader();
  const pacer = pacing?.pacerFor(host);
  let size = 0;
  let unpaced = 0;
  return new ReadableStream<Uint8Array>({
    async pull(controller) {
      try {
        const { done, value } = await reader.read();
        unpaced += value?.length ?? 0;
        if (pacing && (done ? size : unpaced) > pacing.aboveBytes) {
          unpaced = 0;
          await pacer?.pause();
        }
        if (done) {
          release();
          return controller.close();
        }
        size += value.length;
        if (size <= maxBytes) return controller.enqueue(value);
        await reader.cancel();
        throw new EgressError('protocol', `the answer from ${host} is larger than ${maxBytes} bytes`);
      } catch (error) {
        release();
        throw explain(error);
      }
    },
    cancel(reason) {
      release();
      return reader.cancel(reason);
    },
  });
}
