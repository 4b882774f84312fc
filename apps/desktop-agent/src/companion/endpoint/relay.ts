import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import type { Credentials } from '../../link/connection.js';
import { causeOf } from '../../link/pair.js';
import { readBody, RequestRefused } from './guards.js';

const CHAT_ROUTES = [
  /^GET \/v1\/(me|agent-names)$/,
  /^POST \/v1\/agents\/[^/]+\/warm$/,
  /^POST \/v1\/runs(\/\w+\/(cancel|plan))?$/,
  /^GET \/v1\/runs\/\w+\/stream$/,
  /^GET \/v1\/approvals\/\w+$/,
  /^POST \/v1\/approvals\/\w+\/decision$/,
];

export function isChatRoute(method: string, path: string): boolean {
  return CHAT_ROUTES.some((route) => route.test(`${method} ${path}`));
}

/** Whether the request starts a run, or decides on a run's plan or approval. */
export function givesConsent(method: string, path: string): boolean {
  return method === 'POST' && /^\/v1\/(runs(\/\w+\/plan)?|approvals\/\w+\/decision)$/.test(path);
}

/** Forwards a chat request to the gateway with the device's key, and streams the response back. */
export async function relay(
  request: IncomingMessage,
  response: ServerResponse,
  { pathname, search }: URL,
  { url, apiKey }: Pick<Credentials, 'url' | 'apiKey'>,
): Promise<void> {
  const body = await readBody(request);
  const idempotencyKey = request.headers['idempotency-key'];
  const leaving = new AbortController();
  response.once('close', () => leaving.abort());
  // oxlint-disable-next-line no-restricted-globals -- the user's own machine calls the address that they gave
  const answer = await fetch(`${url}${pathname}${search}`, {
    method: request.method,
    headers: {
      authorization: `Bearer ${apiKey}`,
      ...(body && { 'content-type': 'application/json' }),
      ...(typeof idempotencyKey === 'string' && { 'idempotency-key': idempotencyKey }),
    },
    body: (request.method === 'POST' && body) || undefined,
    redirect: 'manual',
    signal: leaving.signal,
  }).catch((error: Error) => {
    throw new RequestRefused(502, `no answer from ${url} (${causeOf(error)})`);
  });
  const isStream = answer.headers.get('content-type')?.startsWith('text/event-stream');
  response.writeHead(answer.status, { 'content-type': isStream ? 'text/event-stream' : 'application/json' });
  response.flushHeaders();
  await pipeline(answer.body ?? [], response);
}
