import { type FieldError, gatewayAddress, Json, messageOf, stringify } from '#contracts';
import {
  type AnswerOf,
  type ApiCall,
  type ArgumentsOf,
  HooklineError,
  type RouteOf,
  toHeaderBytes,
  Transport,
} from '#sdk/http';
import { type ApiOptions, DEFAULT_URL } from './api-command.js';
import { EXIT, Failure } from './failure.js';
import { localServer } from './local-server.js';

const TIMEOUT_MS = 240_000;

export type CallOptions = Omit<ApiCall, 'method' | 'route'>;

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

/**
 * The SDK's transport, set up for a command: it finds the address and the key, keeps JSON exact in both directions, and
 * turns every error into a one-line Failure with the right exit code. It does not retry.
 */
export class Api {
  readonly url: string;
  readonly transport: Transport;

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
    this.transport = new Transport({
      url: this.url,
      headers: {
        authorization: toHeaderBytes(`Bearer ${key}`),
        ...(tenant && { 'hookline-tenant': toHeaderBytes(tenant) }),
      },
      timeoutMs: TIMEOUT_MS,
      parse: (text) => (text === '' ? Json.NULL : Json.parseSyntax(text)),
      stringify,
    });
  }

  /** Returns the answer as exact JSON, for printing it or passing it on. */
  async call(method: string, route: string, options: CallOptions = {}): Promise<Json> {
    try {
      return (await this.transport.call<Json | undefined>({ ...options, method, route })) ?? Json.NULL;
    } catch (error) {
      throw error instanceof HooklineError ? this.toFailure(error) : error;
    }
  }

  async get<Route extends RouteOf<'GET'>>(
    route: Route,
    ...[options]: ArgumentsOf<'GET', Route>
  ): Promise<AnswerOf<'GET', Route>> {
    return (await this.call('GET', route, options as CallOptions)).value as AnswerOf<'GET', Route>;
  }

  async post<Route extends RouteOf<'POST'>>(
    route: Route,
    body: object = {},
    path?: { id: string },
  ): Promise<AnswerOf<'POST', Route>> {
    return (await this.call('POST', route, { body, path })).value as AnswerOf<'POST', Route>;
  }

  toFailure(error: HooklineError): Failure {
    const { status, code, cause } = error;
    if (status === undefined) return new NoAnswer(this.url, code === 'timeout' ? 'timed out' : reasonOf(cause));
    return Object.assign(this.responseFailure(error), { status });
  }

  private responseFailure({ status = 0, problem, location }: HooklineError): Failure {
    if (!problem) {
      const what = location === undefined ? `answered ${status}` : `redirects to ${location}`;
      return new Failure(`${this.url} ${what}, not as Hookline does; check HOOKLINE_URL`, EXIT.unavailable);
    }
    const { code, detail, errors } = problem;
    if (code === 'tenant_required') {
      return new Failure("HOOKLINE_API_KEY is the admin key; add --tenant <id>, or use a tenant's key", EXIT.access);
    }
    if (status === 401 || status === 403) return new Failure(`HOOKLINE_API_KEY was refused: ${detail}`, EXIT.access);
    if (errors) return new InvalidRequest(detail, errors);
    return new Failure(detail, status >= 429 ? EXIT.unavailable : EXIT.refused);
  }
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
