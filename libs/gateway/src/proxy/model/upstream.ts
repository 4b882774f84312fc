// The call to the provider: its address and headers, and what of its answer's headers the client gets.

import type { OutgoingHttpHeaders } from 'node:http';
import type { FastifyRequest } from 'fastify';
import { type Connection, connectionHeaders, providerUrl } from '#contracts';
import {
  type BodyReader,
  DEFAULT_FETCH_LIMITS,
  EchoMask,
  type Egress,
  EgressError,
  type EgressRequest,
  type EgressResponse,
  parseTarget,
  secretsInUrl,
} from '#egress';
import { UpstreamFailure } from '#proxy';
import type { ClientResponse } from '../client-response.js';

/** No hook sees a header, so only those pass that say which API and which client this is. */
const PASSED_HEADERS =
  /^(?:accept|user-agent|anthropic-(?:version|beta)|openai-beta|idempotency-key|x-app|x-title|http-referer|x-stainless-(?:arch|async|lang|os|package-version|retry-count|runtime|runtime-version|timeout))$/;
/** The same goes for the query. */
export const VERSION_PARAMETERS = ['api-version', 'beta'];
const PASSED_PARAMETERS = new Set([...VERSION_PARAMETERS, 'limit', 'order', 'after', 'after_id', 'before_id']);
/** Those of the connection to the provider, and those that would speak for Hookline's own origin in a browser. */
const DROPPED_HEADERS =
  /^(?:connection|keep-alive|transfer-encoding|te|trailer|upgrade|proxy-.*|content-(?:length|encoding|security-policy.*)|date|location|refresh|set-cookie|clear-site-data|alt-svc|strict-transport-security|access-control-.*|www-authenticate|nel|report(?:ing)?-.*)$/;
const ANTHROPIC_VERSION = '2023-06-01';

export interface ModelCall {
  egress: Egress;
  connection: Connection;
  /** Under the connection's base URL. */
  path: string;
  client: FastifyRequest;
  response: ClientResponse;
  /** Dropped once the provider begins to answer. */
  body?: Buffer;
  /** Set once it has begun. */
  abort?: () => void;
}

/** Calls the provider until it has answered or the client has gone. Throws an UpstreamFailure if it gives no answer. */
export async function callProvider(call: ModelCall, streamBody?: EgressRequest['streamBody']): Promise<EgressResponse> {
  const request = upstreamRequest(call);
  request.onStart = (abort): void => call.response.onClose((call.abort = abort));
  request.streamBody = (status, headers): BodyReader | undefined => {
    call.body = request.body = undefined;
    call.client.bodyHold?.releaseBytes();
    return streamBody?.(status, headers);
  };
  const where = `the connection ${JSON.stringify(call.connection.name)}`;
  try {
    const answer = await call.egress.request(request);
    if (answer.truncated)
      throw new UpstreamFailure(`the answer from ${where} is larger than ${request.maxBytes} bytes`);
    if (answer.status < 300 || answer.status >= 400) return answer;
    // The client would follow it, with its key and the text that hooks have not redacted.
    throw new UpstreamFailure(`${where} answered with a redirect, which is not followed; correct its baseUrl`);
  } catch (error) {
    throw error instanceof EgressError ? new UpstreamFailure(`${where} gave no whole answer: ${error.message}`) : error;
  }
}

/** Gives the client an answer in which there is nothing to judge, such as an error. */
export function passOn(upstream: EgressResponse, { response, connection }: ModelCall): void {
  const { status, body } = upstream;
  const headers = clientHeaders(upstream);
  for (const [name, value] of status >= 400 ? Object.entries(headers) : []) {
    headers[name] = withoutSecrets(Buffer.from(String(value), 'latin1'), connection).toString('latin1');
  }
  Object.assign(response, { status, headers, isStream: false });
  response.end(status >= 400 ? withoutSecrets(body, connection) : body);
}

function upstreamRequest({ connection, path, client, body }: ModelCall): EgressRequest {
  const headers: Record<string, string> = body ? { 'content-type': 'application/json' } : {};
  const isAnthropic = connection.kind === 'anthropic';
  if (isAnthropic) headers['anthropic-version'] = ANTHROPIC_VERSION;
  for (const [name, value] of Object.entries(client.headers)) {
    if (typeof value === 'string' && PASSED_HEADERS.test(name)) headers[name] = value;
  }
  const query = Object.entries(client.query as Record<string, string>).filter(([name]) => PASSED_PARAMETERS.has(name));
  const search = query.length > 0 ? `?${new URLSearchParams(query).toString()}` : '';
  return {
    target: parseTarget(providerUrl(connection) + path + search),
    method: body ? 'POST' : 'GET',
    headers: Object.assign(headers, connectionHeaders(connection, isAnthropic ? 'x-api-key' : undefined)),
    body,
    ...DEFAULT_FETCH_LIMITS,
    // A connection that was idle and has closed without a byte in answer almost surely never had the request.
    resendOnStaleConnection: true,
  };
}

export function clientHeaders({ headers }: Pick<EgressResponse, 'headers'>): OutgoingHttpHeaders {
  const passed: OutgoingHttpHeaders = {};
  for (const name in headers) if (!DROPPED_HEADERS.test(name)) passed[name] = headers[name];
  // The provider's pages must not run as Hookline's.
  if (!/^(?:application\/json|text\/event-stream)/.test(String(passed['content-type'])))
    passed['content-security-policy'] = 'sandbox';
  return passed;
}

/** A provider's error may quote the key, or the address, with which it was called. */
export function withoutSecrets(body: Buffer, { apiKey, headers, baseUrl }: Connection): Buffer {
  return new EchoMask([apiKey ?? '', ...Object.values(headers), ...(baseUrl ? secretsInUrl(baseUrl) : [])]).apply(
    body,
    false,
  );
}
