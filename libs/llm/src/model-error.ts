import { asObject, asString, type Connection, type JsonObject } from '#contracts';
import { EchoMask, EgressError, retryAfterMs, secretsInUrl } from '#egress';
import { isTooLongError } from './context-window.js';
import type { Usage } from './usage.js';

/** Each kind of failure, and whether the same request may succeed later with nothing changed. */
const RETRYABLE = {
  auth: false,
  billing: false,
  not_found: false,
  invalid_request: false,
  context_too_long: false,
  bad_response: false,
  cancelled: false,
  rate_limit: true,
  overloaded: true,
  server: true,
  cut_stream: true,
  timeout: true,
  network: true,
} as const;

export type ModelErrorKind = keyof typeof RETRYABLE;

/** A call that gave no completion. It holds no credentials, and no cause that might. */
export class ModelError extends Error {
  override readonly name = 'ModelError';
  readonly status?: number;
  readonly retryAfterMs?: number;
  /** What the call had used, if the answer had begun. */
  usage?: Usage;
  /** With `context_too_long`, if the window is known: how many estimated tokens should fit. */
  fittingTokens?: number;

  constructor(
    readonly kind: ModelErrorKind,
    message: string,
    details: { status?: number; retryAfterMs?: number } = {},
  ) {
    super(message);
    this.status = details.status;
    this.retryAfterMs = details.retryAfterMs;
  }

  get retryable(): boolean {
    return RETRYABLE[this.kind];
  }
}

export function cutStreamError(): ModelError {
  return new ModelError('cut_stream', "the model's answer broke off before its end");
}

export function midAnswerError(): ModelError {
  return new ModelError('server', 'the service failed in the middle of its answer');
}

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
/** Only this much of an error message is searched. */
const MAX_SEARCHED_LENGTH = 4000;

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

/** For an error in an answer with the status 200, if its code is not a status either. */
const KIND_BY_CODE: [RegExp, ModelErrorKind][] = [
  [/overloaded|unavailable/i, 'overloaded'],
  [/rate.?limit|too.?many.?requests|resource.?exhausted|throttl/i, 'rate_limit'],
  [/authenticat|permission|unauthori[sz]ed|api.?key/i, 'auth'],
  [/not.?found/i, 'not_found'],
  [/invalid.?(?:request|argument|param|prompt)|bad.?request|content.?(?:filter|policy)/i, 'invalid_request'],
  [/timeout/i, 'timeout'],
];

/** llama.cpp answers these with a 500, though a retry would never succeed. */
const UNFIT_REQUEST = /(?:image|audio) input is not supported|jinja exception/i;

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
export function toModelError(error: unknown, connection: Connection, begun: boolean): ModelError {
  if (error instanceof ModelError) return error;
  const service = `the service of connection ${JSON.stringify(connection.name)}`;
  const cause = error instanceof Error && error.cause instanceof EgressError ? error.cause : error;
  if (cause instanceof EgressError) {
    if (cause.kind === 'timeout') return new ModelError('timeout', cause.message);
    return new ModelError(begun && cause.kind === 'reset' ? 'cut_stream' : 'network', cause.message);
  }
  if (isApiError(error)) return fromApiError(error, connection, service);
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

/** The text of the service's error, for pattern matching only. Never show it: it may hold a secret. */
export function errorText(error: unknown): string {
  if (!isApiError(error)) return '';
  const { said, code, body } = parseApiError(error);
  const window = typeof body.n_ctx === 'number' ? `n_ctx: ${body.n_ctx}` : '';
  return [said.slice(0, MAX_SEARCHED_LENGTH), code, asString(body.param), window]
    .join(' ')
    .slice(0, 2 * MAX_SEARCHED_LENGTH);
}

function parseApiError(error: ApiError): { status?: number; said: string; code: string; body: JsonObject } {
  const outer: unknown = Array.isArray(error.error) ? error.error[0] : error.error;
  const inner = asObject(outer).error ?? outer;
  const body = asObject(inner);
  const faults = body.detail ?? body.message;
  // A list of validation errors may repeat the request as `input`, including thinking that must stay private.
  const listed =
    faults &&
    typeof faults === 'object' &&
    JSON.stringify(faults, (key, value: unknown) => (key === 'input' ? undefined : value));
  const texts = [inner, body.message, body.detail, body.msg, listed, error.message].map(asString);
  // OpenRouter's own message is only "Provider returned error".
  const said = [texts.find(Boolean), asString(asObject(body.metadata).raw)].filter(Boolean).join(': ');
  const codes = [body.code, body.status, body.status_code, body.http_status_code];
  const status = error.status ?? codes.map(Number).find((code) => code >= 400 && code < 600);
  return { status, said, code: [body.type, ...codes].map(asString).join(' '), body };
}

function fromApiError(error: ApiError, connection: Connection, service: string): ModelError {
  const { headers } = error;
  const { status, said, code } = parseApiError(error);
  const kind = classifyError(status, code, errorText(error));
  const redirected = status !== undefined && status < 400;
  const summary = redirected ? "redirects; put its final address in the connection's baseUrl" : SUMMARIES[kind];
  // Services quote a wrong key in part, which no mask would find.
  const quote =
    status === 401 ? '' : maskSecrets(said, connection).replace(/\s+/g, ' ').slice(0, MAX_QUOTE).toWellFormed();
  const detail = [status, quote].filter(Boolean).join(': ');
  return new ModelError(kind, `${service} ${summary ?? 'failed'}${detail && ` (${detail})`}`, {
    status,
    retryAfterMs: retryAfterMs(headers.get('retry-after'), Date.now()),
  });
}

function classifyError(status: number | undefined, code: string, rawError: string): ModelErrorKind {
  if (/insufficient_quota|billing/.test(code) || /credit balance is too low|insufficient balance/i.test(rawError))
    return 'billing';
  // OpenAI's answer to one request that is larger than a whole minute's allowance. Waiting would not help.
  if (status === 429) return /^request too large/i.test(rawError) ? 'context_too_long' : 'rate_limit';
  const stated = status === undefined ? undefined : KIND_BY_STATUS[status];
  if (stated === 'auth' || stated === 'billing') return stated;
  if (isTooLongError(rawError)) return 'context_too_long';
  if (UNFIT_REQUEST.test(rawError)) return 'invalid_request';
  if (status !== undefined) return stated ?? (status >= 500 ? 'server' : 'invalid_request');
  const named = (text: string): ModelErrorKind | undefined => KIND_BY_CODE.find(([pattern]) => pattern.test(text))?.[1];
  return named(code) ?? (/server|api_error/.test(code) ? undefined : named(rawError)) ?? 'server';
}

function maskSecrets(text: string, { apiKey, baseUrl, headers }: Connection): string {
  const secrets = [apiKey ?? '', ...Object.values(headers)]
    .flatMap((secret) => [secret, secret.replace(/^\S+ +/, '')])
    .filter((secret) => secret.length >= MIN_SECRET);
  return new EchoMask([...secrets, ...secretsInUrl(baseUrl)]).apply(Buffer.from(text), false).toString();
}
