import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import type { Readable } from 'node:stream';
import { asObject, readAtMost, tryParseJson } from '#contracts';
import { CommandError, EXIT, networkErrorReason } from '#contracts/command';

const TIMEOUT_MS = 30_000;
const MAX_ANSWER_BYTES = 64 * 1024;

/** Exchanges a pairing code for an API key. */
export async function pair(url: string, code: string, name: string): Promise<string> {
  const response = await post(`${url}/v1/devices/pair`, { code, name }).catch((error: Error) => {
    const advice = 'start Hookline, or give its address with --url';
    throw new CommandError(`no answer from ${url} (${networkErrorReason(error)}); ${advice}`, EXIT.unavailable);
  });
  const { apiKey, detail } = await readJsonBody(response);
  const status = response.statusCode ?? 0;
  if (status < 300 && typeof apiKey === 'string' && /^[!-~]{8,}$/.test(apiKey)) return apiKey;
  if (typeof detail === 'string') {
    throw new CommandError(`pairing failed: ${detail}`, status >= 429 ? EXIT.unavailable : EXIT.access);
  }
  throw new CommandError(`${url} answered ${status}, not as Hookline does; check the address`, EXIT.unavailable);
}

/**
 * Uses node:http as the WebSocket does, so that pairing works wherever that does. `fetch` cannot connect under wine.
 */
function post(url: string, body: object): Promise<IncomingMessage> {
  const headers = { 'content-type': 'application/json' };
  const options = { method: 'POST', headers, agent: false, signal: AbortSignal.timeout(TIMEOUT_MS) };
  return new Promise((resolve, reject) => {
    (url.startsWith('https:') ? https : http)
      .request(url, options, resolve)
      .on('error', reject)
      .end(JSON.stringify(body));
  });
}

/** Parses a small JSON response. Returns an empty object for anything else. */
export async function readJsonBody(body: Readable): Promise<Record<string, unknown>> {
  const bytes = await readAtMost(body, MAX_ANSWER_BYTES).catch(() => undefined);
  return asObject(bytes && tryParseJson(bytes.toString()));
}
