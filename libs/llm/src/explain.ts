import type { Connection } from '#contracts';
import { EchoMask, EgressError, retryAfterMs, secretsInUrl } from '#egress';
import { ModelError, type ModelErrorKind } from './model-error.js';

/** What the errors of both SDKs have in common. `error` is from the body, or from an event of the stream. */
interface ApiError {
  status?: number;
  headers: Headers;
  error?: unknown;
  message: string;
}

const MAX_QUOTE = 500;
/** A shorter value, such as "1" in a header, would mask half of any message. */
const MIN_SECRET = 4;
const TOO_LONG =
  /prompt is too long|context[ _](?:length|window|size|limit)|maximum context|too many tokens|request_too_large/i;

const KIND_BY_STATUS: Record<number, ModelErrorKind> = {
  401: 'auth',
  402: 'billing',
  403: 'auth',
  404: 'not_found',
  408: 'timeout',
  409: 'server',
  413: 'context_too_long',
  429: 'rate_limit',
  503: 'overloaded',
  504: 'timeout',
  529: 'overloaded',
};

/** For an error inside a stream, which has no status of its own. */
const KIND_BY_CODE: [RegExp, ModelErrorKind][] = [
  [/overloaded/, 'overloaded'],
  [/rate_limit/, 'rate_limit'],
  [/authentication|permission/, 'auth'],
  [/invalid_request/, 'invalid_request'],
  [/timeout/, 'timeout'],
];

const SUMMARIES: Partial<Record<ModelErrorKind, string>> = {
  auth: "refused the key; check the connection's apiKey",
  billing: 'says that the account is out of credit',
  not_found: "knows no such model or path; check the model's name and the connection's baseUrl",
  invalid_request: 'refused the request',
  context_too_long: 'says that the input is too long for the model',
  rate_limit: 'asks for fewer requests',
  overloaded: 'is overloaded',
  timeout: 'timed out',
};

/** Turns what an SDK threw into a ModelError. `begun` says that part of the answer had come. */
export function explain(error: unknown, connection: Connection, begun: boolean): ModelError {
  if (error instanceof ModelError) return error;
  const service = `the service of connection ${JSON.stringify(connection.name)}`;
  const cause = error instanceof Error && error.cause instanceof EgressError ? error.cause : error;
  if (cause instanceof EgressError) {
    if (cause.kind === 'timeout') return new ModelError('timeout', cause.message);
    return new ModelError(begun && cause.kind === 'reset' ? 'cut_stream' : 'network', cause.message);
  }
  if (isApiError(error)) return refusal(error, connection, service);
  // The SDKs drop the cause of a failure that reads like a timeout.
  if (error instanceof Error && error.constructor.name.startsWith('APIConnection')) {
    return new ModelError('network', `${service} could not be reached`);
  }
  if (begun && error instanceof SyntaxError)
    return new ModelError('cut_stream', `the answer from ${service} broke off`);
  return new ModelError(
    'bad_response',
    `${service} did not answer as an ${connection.kind} API does; check the connection's kind and baseUrl`,
  );
}

function isApiError(error: unknown): error is ApiError {
  return error instanceof Error && 'headers' in error && error.headers instanceof Headers;
}

function refusal(error: ApiError, connection: Connection, service: string): ModelError {
  const { status, headers } = error;
  const body = fieldOf(error.error, 'error') ?? error.error;
  const said = [body, fieldOf(body, 'message'), fieldOf(body, 'detail'), error.message].find(isText) ?? '';
  const code = [fieldOf(body, 'type'), fieldOf(body, 'code')].filter(isText).join(' ');
  const kind = kindOf(status, code, said);
  const redirected = status !== undefined && status < 400;
  const summary = redirected ? "redirects; put its final address in the connection's baseUrl" : SUMMARIES[kind];
  // Services quote a wrong key in part, which no mask would find.
  const quote = status === 401 ? '' : masked(said, connection).replace(/\s+/g, ' ').slice(0, MAX_QUOTE).toWellFormed();
  const detail = [status, quote].filter(Boolean).join(': ');
  return new ModelError(kind, `${service} ${summary ?? 'failed'}${detail && ` (${detail})`}`, {
    status,
    retryAfterMs: retryAfterMs(headers.get('retry-after'), Date.now()),
  });
}

function kindOf(status: number | undefined, code: string, said: string): ModelErrorKind {
  if (/insufficient_quota|billing/.test(code)) return 'billing';
  const stated = status === undefined ? undefined : KIND_BY_STATUS[status];
  if (stated) return stated;
  if (TOO_LONG.test(`${code} ${said}`)) return 'context_too_long';
  if (status === undefined) return KIND_BY_CODE.find(([pattern]) => pattern.test(code))?.[1] ?? 'server';
  return status >= 500 ? 'server' : 'invalid_request';
}

function masked(text: string, { apiKey, baseUrl, headers }: Connection): string {
  const secrets = [apiKey ?? '', ...Object.values(headers)]
    .flatMap((secret) => [secret, secret.replace(/^\S+ +/, '')])
    .filter((secret) => secret.length >= MIN_SECRET);
  return new EchoMask([...secrets, ...secretsInUrl(baseUrl)]).apply(Buffer.from(text), false).toString();
}

function fieldOf(value: unknown, name: string): unknown {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>)[name] : undefined;
}

function isText(value: unknown): value is string {
  return typeof value === 'string';
}
