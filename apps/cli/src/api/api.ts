import { type FieldError, gatewayAddress, Json, messageOf } from '#contracts';
import { type ApiOptions, DEFAULT_URL } from './api-command.js';
import { EXIT, Failure } from './failure.js';
import { localServer } from './local-server.js';

const TIMEOUT_MS = 240_000;

export interface CallOptions {
  headers?: Record<string, string>;
  signal?: AbortSignal;
  timeoutMs?: number;
}

interface ProblemBody {
  code?: string;
  detail?: string;
  errors?: FieldError[];
}

/** The server found fault with these fields of the request. */
export class InvalidRequest extends Failure {
  constructor(
    detail: string,
    readonly errors: FieldError[],
  ) {
    super(detail);
  }
}

/** The request may or may not have arrived. */
export class NoAnswer extends Failure {
  constructor(
    url: string,
    readonly reason: string,
  ) {
    super(`no answer from ${url} (${reason}); start Hookline, or set HOOKLINE_URL to where it runs`, EXIT.unavailable);
  }
}

/** Whether this is the server's own answer, with that status. */
export function refusedWith(error: unknown, status: number): boolean {
  return error instanceof Failure && error.status === status;
}

/** Calls the API for a command. Bodies are exact JSON both ways, and whatever goes wrong is a one-line Failure. */
export class Api {
  readonly url: string;
  private readonly headers: Record<string, string>;

  constructor({ tenant }: ApiOptions, env: NodeJS.ProcessEnv = process.env) {
    const local = env.HOOKLINE_API_KEY?.trim() ? undefined : localServer(env, givenAddress(env));
    this.url = local?.url ?? givenAddress(env) ?? DEFAULT_URL;
    const needed = tenant === undefined ? 'api' : 'admin';
    const key = local ? local.key(needed) : env.HOOKLINE_API_KEY?.trim();
    if (!key) {
      const wanted = needed === 'api' ? "a tenant's API key" : 'the admin key';
      const advice = local
        ? `set it to ${wanted}, since ${local.dataDir} has no ${needed}-key`
        : `set it to ${wanted}, or run this in the folder where Hookline is running`;
      throw new Failure(`HOOKLINE_API_KEY is not set; ${advice}`, EXIT.access);
    }
    // Checked here, because fetch would repeat the key in its own error.
    if (/\p{Cc}/u.test(key)) throw new Failure('HOOKLINE_API_KEY has a line break in it; give one key', EXIT.access);
    if (tenant === '') throw new Failure("--tenant is empty; give a tenant's id or externalId", EXIT.access);
    this.headers = { authorization: asBytes(`Bearer ${key}`), ...(tenant && { 'hookline-tenant': asBytes(tenant) }) };
  }

  async call(method: string, path: string, body?: Json, options: CallOptions = {}): Promise<Json> {
    const { response, text } = await this.exchange(method, path, body, options);
    const json = text === '' ? Json.NULL : jsonIn(text);
    if (response.ok && json) return json;
    throw this.refusal(response, json);
  }

  async get<Answer>(path: string): Promise<Answer> {
    return (await this.call('GET', path)).value as Answer;
  }

  async post<Answer>(path: string, body: object = {}): Promise<Answer> {
    return (await this.call('POST', path, Json.of(body))).value as Answer;
  }

  /** The body of a GET as it arrives. A connection that fails throws as fetch does. */
  async stream(path: string, headers: Record<string, string>, signal: AbortSignal): Promise<AsyncIterable<Uint8Array>> {
    // oxlint-disable-next-line no-restricted-globals -- the user's own machine calls the address that they gave
    const response = await fetch(this.url + path, {
      headers: { ...this.headers, ...headers },
      redirect: 'manual',
      signal,
    });
    if (response.ok && response.body) return response.body;
    throw this.refusal(response, jsonIn(await response.text()));
  }

  private refusal(response: Response, body?: Json): Failure {
    const failure = this.failureOf(response, (body?.value ?? {}) as ProblemBody);
    failure.status = response.status;
    return failure;
  }

  private async exchange(
    method: string,
    path: string,
    body: Json | undefined,
    { headers = {}, signal, timeoutMs = TIMEOUT_MS }: CallOptions,
  ): Promise<{ response: Response; text: string }> {
    signal?.throwIfAborted();
    // Not AbortSignal.any, which on Node 20 leaks with a long-lived signal and can lose a timeout.
    const over = new AbortController();
    const end = (): void => over.abort();
    const timer = setTimeout(() => over.abort(new Error('timed out')), timeoutMs);
    signal?.addEventListener('abort', end);
    const extra = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, asBytes(value)]));
    try {
      // oxlint-disable-next-line no-restricted-globals -- the user's own machine calls the address that they gave
      const response = await fetch(this.url + path, {
        method,
        headers: { ...this.headers, ...extra, ...(body && { 'content-type': 'application/json' }) },
        body: body?.text,
        redirect: 'manual',
        signal: over.signal,
      });
      return { response, text: await response.text() };
    } catch (error) {
      signal?.throwIfAborted();
      throw new NoAnswer(this.url, reasonOf(error));
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
    }
  }

  private failureOf({ status, headers }: Response, { code, detail, errors }: ProblemBody): Failure {
    if (typeof code !== 'string' || typeof detail !== 'string') {
      const what = headers.has('location') ? `redirects to ${headers.get('location')}` : `answered ${status}`;
      return new Failure(`${this.url} ${what}, not as Hookline does; check HOOKLINE_URL`, EXIT.unavailable);
    }
    if (code === 'tenant_required') {
      return new Failure("HOOKLINE_API_KEY is the admin key; add --tenant <id>, or use a tenant's key", EXIT.access);
    }
    if (status === 401 || status === 403) return new Failure(`HOOKLINE_API_KEY was refused: ${detail}`, EXIT.access);
    if (errors) return new InvalidRequest(detail, errors);
    return new Failure(detail, status >= 429 ? EXIT.unavailable : EXIT.refused);
  }
}

/** A path with those parameters that are set. */
export function withQuery(path: string, parameters: Record<string, string | number | null | undefined>): string {
  const set = Object.entries(parameters).filter(([, value]) => value !== undefined && value !== null);
  return `${path}?${new URLSearchParams(set.map(([name, value]): [string, string] => [name, String(value)])).toString()}`;
}

/** Why a fetch failed. */
export function reasonOf(error: unknown): string {
  const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
  return typeof cause.code === 'string' ? cause.code : messageOf(cause);
}

export function givenAddress(env: NodeJS.ProcessEnv): string | undefined {
  const given = env.HOOKLINE_URL?.trim();
  if (!given) return undefined;
  const url = gatewayAddress(given);
  if (!url) {
    throw new Failure(`HOOKLINE_URL must be an address such as ${DEFAULT_URL}, with no password or query`, EXIT.access);
  }
  return url;
}

/** fetch sends each character of a header as one byte. */
function asBytes(text: string): string {
  return Buffer.from(text).toString('latin1');
}

function jsonIn(text: string): Json | undefined {
  try {
    return Json.parseSyntax(text);
  } catch {
    return undefined;
  }
}
