import { parseJson, stringifyJson } from './exact-json.js';
import { isTransient } from './http/errors.js';
import type { ReconnectPolicy } from './http/retry.js';
import { type CallOptions, checkNumbers, toHeaderValue, Transport } from './http/transport.js';

const DEFAULT_URL = 'http://127.0.0.1:4665';
/** Longer than the 60 s that an event's blocking hooks may take. */
const DEFAULT_TIMEOUT_MS = 70_000;

export interface HooklineOptions extends Omit<CallOptions, 'signal'> {
  /** Where Hookline listens. Unset: `HOOKLINE_URL`, or `http://127.0.0.1:4665`. */
  url?: string;
  /** Unset: `HOOKLINE_API_KEY`. */
  apiKey?: string;
  /** With the admin key: the id or externalId of the tenant to act as. */
  tenant?: string;
  /** The pause before the first retry, which doubles up to 8 s. 500 by default. */
  retryDelayMs?: number;
  /** How long a wait or a stream tries to connect again. 60,000 by default. */
  reconnectMs?: number;
  /** False gives each `send` a request of its own. True by default. */
  batch?: boolean;
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

/** The options of a `Hookline`, checked and completed with the defaults and the environment. */
export interface ResolvedOptions {
  transport: Transport;
  reconnect: ReconnectPolicy;
  batch: boolean;
}

export function resolveOptions(options: HooklineOptions): ResolvedOptions {
  checkNumbers(options);
  const { timeoutMs = DEFAULT_TIMEOUT_MS, maxRetries = 3, retryDelayMs = 500, reconnectMs = 60_000 } = options;
  const backoff = { firstMs: retryDelayMs, maxMs: 8000, jitter: [0.5, 1] } as const;
  const transport = new Transport({
    url: resolveBaseUrl(options),
    headers: authHeaders(options),
    timeoutMs,
    retries: { max: maxRetries, backoff },
    parse: parseJson,
    stringify: stringifyJson,
    fetch: options.fetch,
  });
  return {
    transport,
    reconnect: { backoff, giveUpMs: reconnectMs, isRetryable: isTransient },
    batch: options.batch ?? true,
  };
}

export function resolveBaseUrl({ url }: HooklineOptions): string {
  const text = url?.trim() ?? (readEnv('HOOKLINE_URL') || DEFAULT_URL);
  // The error does not quote the text, which may hold a password.
  if (!/^https?:\/\/[^\s@?#/]+(\/[^\s?#]*)?$/i.test(text) || !URL.canParse(text))
    throw new TypeError(`url must be an address such as ${DEFAULT_URL}, with no password and no query`);
  return text.replace(/(?<!\/)\/+$/, '');
}

function authHeaders({ apiKey, tenant }: HooklineOptions): Record<string, string> {
  const key = apiKey?.trim() ?? readEnv('HOOKLINE_API_KEY');
  if (!key) throw new TypeError('there is no key; give apiKey, or set HOOKLINE_API_KEY');
  return {
    authorization: `Bearer ${toHeaderValue('apiKey', key)}`,
    ...(tenant && { 'hookline-tenant': toHeaderValue('tenant', tenant) }),
  };
}

/** A browser has no `process`. */
function readEnv(name: string): string | undefined {
  return (globalThis as { process?: { env?: Record<string, string | undefined> } }).process?.env?.[name]?.trim();
}
