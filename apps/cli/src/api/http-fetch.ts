import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import type { HttpResponse } from '#sdk/http';

/**
 * As much of `fetch` as the SDK's transport uses. Node's own compiles an HTTP parser from WebAssembly first, which
 * takes longer than all the rest of a short command.
 */
export async function httpFetch(url: string, { method, headers, body, signal }: RequestInit): Promise<HttpResponse> {
  const { request } = await (/^https:/i.test(url) ? import('node:https') : import('node:http'));
  const message = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, { method, headers: headers as Record<string, string>, signal: signal ?? undefined }, resolve)
      .on('error', reject)
      // Beside a string, Node would write the headers as UTF-8 too, and they are bytes already.
      .end(body === undefined ? undefined : Buffer.from(body as string));
  });
  const status = message.statusCode ?? 0;
  let stream: HttpResponse['body'];
  return {
    status,
    ok: status >= 200 && status < 300,
    headers: { get: (name): string | null => message.headers[name]?.toString() ?? null },
    text: async () => new TextDecoder().decode(Buffer.concat(await message.toArray())),
    get body(): HttpResponse['body'] {
      return (stream ??= Readable.toWeb(message) as HttpResponse['body']);
    },
  };
}
