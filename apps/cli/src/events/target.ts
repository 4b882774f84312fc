import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { reasonOf } from '../api/api.js';
import { Failure } from '../api/failure.js';

/** Long enough to stand at a breakpoint for a while. */
const TIMEOUT_MS = 300_000;

export type Result = { statusCode: number; error: null } | { statusCode: null; error: string };

export function targetUrl(typed: string): URL {
  const text = typed.trim().replace(/^:?(\d{1,5})(?=$|[/?])/, 'localhost:$1');
  const full = text.includes('://') ? text : `http://${text}`;
  const url = /^[^/]/.test(text) && URL.canParse(full) ? new URL(full) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.port !== '0' && (text.includes(':') || url.hostname === 'localhost'))
    return url;
  throw new Failure('the target must be a port or an http(s) URL, such as 3000 or http://localhost:3000/webhook');
}

/** Not with fetch, which refuses ports such as 6000 and addresses with a password. */
export function postTo(url: URL, body: Buffer, headers: Record<string, string>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve) => {
    const options = {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      signal,
      agent: false,
      timeout: TIMEOUT_MS,
    };
    const request = (url.protocol === 'https:' ? httpsRequest : httpRequest)(url, options, (response) => {
      resolve({ statusCode: response.statusCode!, error: null });
      response.on('error', () => {}).resume();
    });
    request.on('timeout', () => request.destroy(new Error('timed out')));
    request.on('error', (error) => resolve({ statusCode: null, error: reasonOf(error) }));
    request.end(body);
  });
}
