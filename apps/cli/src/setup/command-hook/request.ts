import type * as Http from 'node:http';
import { createRequire } from 'node:module';

const MAX_BYTES = 32 * 1024 * 1024;
const LIVENESS_MS = 10_000;

export type Fields = Record<string, unknown>;

export interface AdapterRequest {
  /** Hookline's address, with no slash at the end. */
  url: string;
  program: string;
  key: string;
  body: string;
}

/** Posts an event to Hookline and returns its answer, as JSON text. Anything else is an error that says what to do. */
export async function askHookline(
  { url, program, key, body }: AdapterRequest,
  livenessMs = LIVENESS_MS,
): Promise<string> {
  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
  const done = new AbortController();
  const post = send(`${url}/v1/adapters/${program}`, { method: 'POST', headers, signal: done.signal }, body);
  const { response, text } = await Promise.race([post, failWhenSilent(url, livenessMs, done.signal)])
    .catch((error: Error & { code?: string }) => {
      const cause = error.message || error.code;
      throw new Error(`there is no answer from ${url} (${cause}); start Hookline, or correct HOOKLINE_URL`);
    })
    .finally(() => done.abort());
  const answer = parseObject(text);
  if (answer && response.statusCode === 200 && response.headers['hookline-adapter'] === program) return text;
  if (typeof answer?.detail === 'string') throw new Error(answer.detail);
  throw new Error(`${url} answered ${response.statusCode}, and not as Hookline does; check HOOKLINE_URL`);
}

/** An approval may take minutes. A server that has frozen looks the same, until it is asked something else. */
function failWhenSilent(url: string, livenessMs: number, done: AbortSignal): Promise<never> {
  return new Promise((_, reject) => {
    const check = (): void => void send(`${url}/healthz`, { timeout: livenessMs }).catch(reject);
    const timer = setInterval(check, livenessMs);
    done.addEventListener('abort', () => clearInterval(timer));
  });
}

/** Not `fetch`, which takes longer to load than all the rest, and gives up after five minutes. */
async function send(
  url: string,
  options: Http.RequestOptions,
  body?: string,
): Promise<{ response: Http.IncomingMessage; text: string }> {
  const http = createRequire(import.meta.url)(/^https:/i.test(url) ? 'node:https' : 'node:http') as typeof Http;
  const response = await new Promise<Http.IncomingMessage>((resolve, reject) => {
    const request = http.request(url, { ...options, agent: false }, resolve).on('error', reject);
    request.on('timeout', () => request.destroy(new Error('it has stopped answering'))).end(body);
  });
  return { response, text: await readAll(response, 'the answer') };
}

/** A byte order mark is dropped. */
export async function readAll(stream: AsyncIterable<Buffer>, name: string): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream) {
    bytes += chunk.length;
    if (bytes > MAX_BYTES) throw new Error(`${name} is larger than 32 MiB`);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

export function parseObject(text: string): Fields | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Fields) : undefined;
  } catch {
    return undefined;
  }
}
