import { hash, timingSafeEqual } from 'node:crypto';
import { asObject, attempt, invalidField, Json, type JsonObject } from '#contracts';
import { credentialsOf, type Egress, EgressError, type EgressResponse, hiddenPathFault, parseTarget } from '#egress';
import { type ChannelContext, PlatformError } from './platform.js';

export interface PlatformCall {
  url: string;
  headers?: Record<string, string>;
  /** Without one, the call is a GET. */
  body?: string | Buffer;
  maxBytes?: number;
}

const MAX_ANSWER_BYTES = 1024 * 1024;

/** Gives a response of any status. An EgressError names only the host, so a token in the path stays out of it. */
export async function request(
  call: PlatformCall,
  { egress, signal, timeoutMs }: ChannelContext<unknown>,
): Promise<EgressResponse> {
  const { url, headers, body, maxBytes = MAX_ANSWER_BYTES } = call;
  const method = body === undefined ? 'GET' : 'POST';
  try {
    return await egress.request({ target: parseTarget(url), method, headers, body, timeoutMs, maxBytes, signal });
  } catch (error) {
    if (!(error instanceof EgressError)) throw error;
    throw new PlatformError(error.message, { uncertain: error.maybeSent, statusCode: error.status });
  }
}

/** An empty object for a body that is not a JSON object, such as a proxy's error page. */
export function parseJsonBody(body: Buffer): { json: Json; fields: JsonObject } {
  const json = attempt(() => Json.parseSyntax(body)) ?? Json.EMPTY_OBJECT;
  return { json, fields: asObject(json.value) };
}

export function joinUrl(base: string, path: string): string {
  return `${base.replace(/\/+$/, '')}/${path.replace(/^\//, '')}`;
}

/** Refuses an address that a path cannot be added to, or that would show a secret. */
export function checkBaseUrl(path: string, url: string, egress?: Egress): void {
  const fault =
    (egress ? egress.checkUrl(url) : hiddenPathFault(url)) ??
    (/[?#]/.test(url) || credentialsOf(url) !== undefined ? 'it must have no query and no user:password@' : undefined);
  if (fault) throw invalidField(path, `${path} cannot be used: ${fault}`);
}

/** A constant-time comparison. Nothing matches a secret that is not set. */
export function matchesSecret(given: unknown, secret: string | undefined): boolean {
  if (typeof given !== 'string' || !secret) return false;
  return timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', secret, 'buffer'));
}
