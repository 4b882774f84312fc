import { concatBytes } from './signature.js';

/** The parts of Node's IncomingMessage that are used. They are declared here so that the SDK needs no @types/node. */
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

/** An error whose message is safe to send in the response, where it shows in Hookline's log of attempts. */
export class HttpError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

const tooLarge = (maxBytes: number): Error =>
  new HttpError(413, `the body is over ${maxBytes} bytes; raise maxBodyBytes to take it`);
const cutShort = (): Error => new HttpError(400, 'the connection closed before the body ended');
const alreadyRead = (advice: string): Error =>
  new HttpError(500, `a body parser ran first, and the signature needs the raw bytes; ${advice}`);

export async function readNodeBody(request: NodeRequest, maxBytes: number): Promise<Uint8Array> {
  if (request.readableEnded) {
    const kept = [request.rawBody, request.body].find((body) => body instanceof Uint8Array);
    if (!kept) throw alreadyRead("put the hook's route before express.json(), or give it express.raw({ type: '*/*' })");
    if (kept.length > maxBytes) throw tooLarge(maxBytes);
    return kept;
  }
  if (request.destroyed) throw cutShort();
  if (Number(request.headers['content-length']) > maxBytes) throw tooLarge(maxBytes);
  // Not `for await`: leaving that loop would destroy the socket before the error response is sent.
  return new Promise((resolve, reject) => {
    const chunks: Uint8Array[] = [];
    let size = 0;
    request.on('data', (chunk) => {
      size += chunk.length;
      if (size > maxBytes) reject(tooLarge(maxBytes));
      else chunks.push(chunk);
    });
    request.on('end', () => resolve(concatBytes(chunks)));
    for (const end of ['error', 'close']) request.on(end, () => reject(cutShort()));
  });
}

export async function readFetchBody(request: Request, maxBytes: number): Promise<Uint8Array> {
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
  return concatBytes(chunks);
}
