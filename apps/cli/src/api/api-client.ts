import { parseGatewayAddress, Json, stringify } from '#contracts';
import { CommandError, DEFAULT_URL, EXIT, networkErrorReason } from '#contracts/command';
import {
  type AnswerOf,
  type ApiCall,
  type ArgumentsOf,
  HooklineError,
  type RouteOf,
  toHeaderBytes,
  Transport,
} from '#sdk/http';
import { type ApiOptions } from '../commands/options.js';
import { httpFetch } from './http-fetch.js';
import { findLocalServer } from './local-server.js';

const TIMEOUT_MS = 240_000;

export type ApiCallOptions = Omit<ApiCall, 'method' | 'route'>;

/** The connection failed or timed out, so the request may or may not have arrived. */
export class NoResponseError extends CommandError {
  constructor(
    url: string,
    readonly reason: string,
  ) {
    const advice = /cert/i.test(reason)
      ? "check the server's certificate, or name its authority's file in NODE_EXTRA_CA_CERTS"
      : 'start Hookline, or set HOOKLINE_URL to where it runs';
    super(`no answer from ${url} (${reason}); ${advice}`, EXIT.unavailable);
  }
}

/** Whether the error stands for a response with that HTTP status. */
export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof CommandError && error.status === status;
}

/**
 * The SDK's transport, set up for a command: it finds the address and the key, keeps JSON exact in both directions, and
 * turns every error into a one-line CommandError with the right exit code. It does not retry.
 */
export class ApiClient {
  readonly url: string;
  readonly transport: Transport;

  constructor({ tenant }: ApiOptions, env: NodeJS.ProcessEnv = process.env) {
    const local = env.HOOKLINE_API_KEY?.trim() ? undefined : findLocalServer(env, addressFromEnv(env));
    this.url = local?.url ?? addressFromEnv(env) ?? DEFAULT_URL;
    const needed = tenant === undefined ? 'api' : 'admin';
    const key = local ? local.key(needed) : env.HOOKLINE_API_KEY?.trim();
    if (!key) {
      const wanted = needed === 'api' ? "a tenant's API key" : 'the admin key';
      const advice = local
        ? `set it to ${wanted}, since ${local.dataDir} has no ${needed}-key`
        : `set it to ${wanted}, or run this in the folder where Hookline is running`;
      throw accessError(`HOOKLINE_API_KEY is not set; ${advice}`);
    }
    // Checked here, to say what is wrong with it.
    if (/\p{Cc}/u.test(key)) throw accessError('HOOKLINE_API_KEY has a line break in it; give one key');
    if (tenant === '') throw accessError("--tenant is empty; give a tenant's id or externalId");
    this.transport = new Transport({
      url: this.url,
      headers: {
        authorization: toHeaderBytes(`Bearer ${key}`),
        ...(tenant && { 'hookline-tenant': toHeaderBytes(tenant) }),
      },
      timeoutMs: TIMEOUT_MS,
      parse: (text) => (text === '' ? Json.NULL : Json.parseSyntax(text, Infinity)),
      stringify,
      fetch: httpFetch,
    });
  }

  /** Returns the answer as exact JSON, for printing it or passing it on. */
  async call(method: string, route: string, options: ApiCallOptions = {}): Promise<Json> {
    try {
      return (await this.transport.call<Json | undefined>({ ...options, method, route })) ?? Json.NULL;
    } catch (error) {
      throw error instanceof HooklineError ? this.toCommandError(error) : error;
    }
  }

  async get<Route extends RouteOf<'GET'>>(
    route: Route,
    ...[options]: ArgumentsOf<'GET', Route>
  ): Promise<AnswerOf<'GET', Route>> {
    return (await this.call('GET', route, options as ApiCallOptions)).value as AnswerOf<'GET', Route>;
  }

  async post<Route extends RouteOf<'POST'>>(
    route: Route,
    body: object = {},
    path?: { id: string },
  ): Promise<AnswerOf<'POST', Route>> {
    return (await this.call('POST', route, { body, path })).value as AnswerOf<'POST', Route>;
  }

  toCommandError(error: HooklineError): CommandError {
    const { status, code, cause } = error;
    if (status === undefined)
      return new NoResponseError(this.url, code === 'timeout' ? 'timed out' : networkErrorReason(cause));
    return Object.assign(this.fromResponse(error), { status, fieldErrors: error.problem?.errors });
  }

  private fromResponse({ status = 0, problem, location }: HooklineError): CommandError {
    if (!problem) {
      const what = location === undefined ? `answered ${status}` : `redirects to ${location}`;
      return new CommandError(`${this.url} ${what}, not as Hookline does; check HOOKLINE_URL`, EXIT.unavailable);
    }
    const { code, detail } = problem;
    if (code === 'tenant_required')
      return accessError("HOOKLINE_API_KEY is the admin key; add --tenant <id>, or use a tenant's key");
    if (status === 401 || status === 403) return accessError(`HOOKLINE_API_KEY was refused: ${detail}`);
    return new CommandError(detail, status >= 429 ? EXIT.unavailable : EXIT.refused);
  }
}

/** The key or the address is missing or wrong. */
const accessError = (message: string): CommandError => new CommandError(message, EXIT.access);

export function addressFromEnv(env: NodeJS.ProcessEnv): string | undefined {
  const given = env.HOOKLINE_URL?.trim();
  if (!given) return undefined;
  const url = parseGatewayAddress(given);
  if (!url) throw accessError(`HOOKLINE_URL must be an address such as ${DEFAULT_URL}, with no password or query`);
  return url;
}
