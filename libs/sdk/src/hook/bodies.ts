import { RequestRefused } from './receive.js';
import { joined } from './signature.js';

/** What is used of Node's IncomingMessage. It is spelt out, so that the SDK needs no types of Node's. */
export interface NodeRequest {
  method?: string;
  headers: Record<string, string | string[] | undefined>;
  readableEnded: boolean;
  destroyed: boolean;
  /** From `express.raw()`. */
  body?: unknown;
  /** From Nest's `rawBody`, Firebase and others. */
  rawBody?: unknown;
  on(event: string, listener: (chunk: Uint8Array) => void): unknown;
}

const tooLarge = (maxBytes: number): Error =>
  new RequestRefused(413, `the body is over ${maxBytes} bytes; raise maxBodyBytes to take it`);
const cutShort = (): Error => new RequestRefused(400, 'the connection closed before the body ended');
const alreadyRead = (advice: string): Error =>
  new RequestRefused(500, `a body parser ran first, and the signature needs the raw bytes; ${advice}`);

export async function nodeBody(request: NodeRequest, maxBytes: number): Promise<Uint8Array> {
  if (request.readableEnded) {
    const kept = [request.rawBody, request.body].find((body) => body instanceof Uint8Array);
    if (!kept) throw alreadyRead("put the hook's route before express.json(), or give it express.raw({ type: '*/*' })");
    if (kept.length > maxBytes) throw tooLarge(maxBytes);
    return kept;
  }
  if (request.destroyed) throw cutShort();
  if (Number(request.headers['content-length']) > maxBytes) throw tooLarge(maxBytes);
  // Events, since leaving a `for await` would destroy the socket before the refusal is sent.
  return new Promise((resolve, reject) => {
    const chunks: Uint8Array[] = [];
    let size = 0;
    request.on('data', (chunk) => {
      size += chunk.length;
      if (size > maxBytes) reject(tooLarge(maxBytes));
      else chunks.push(chunk);
    });
    request.on('end', () => resolve(joined(chunks)));
    for (const end of ['error', 'close']) request.on(end, () => reject(cutShort()));
  });
}

export async function fetchBody(request: Request, maxBytes: number): Promise<Uint8Array> {
  if (request.bodyUsed) throw alreadyRead('give the handler the request unread, or a clone made before it was read');
  if (Number(request.headers.get('content-length')) > maxBytes) throw tooLarge(maxBytes);
  const reader: ReadableStreamDefaultReader<Uint8Array> | undefined = request.body?.getReader();
  const chunks: Uint8Array[] = [];
  let size = 0;
  while (reader) {
    const { done, value } = await reader.read().catch(() => Promise.reject(cutShort()));
    if (done) break;
    size += value.length;
    if (size > maxBytes) {
      reader.cancel().catch(() => {});
      throw tooLarge(maxBytes);
    }
    chunks.push(value);
  }
  return joined(chunks);
}
