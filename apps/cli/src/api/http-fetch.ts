import type { ClientRequest, IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import type { HttpResponse } from '#sdk/http';

const CONNECT_TIMEOUT_MS = 10_000;

/**
 * As much of `fetch` as the SDK's transport uses. Node's own compiles an HTTP parser from WebAssembly first, which
 * takes longer than all the rest of a short command.
 */
export async function httpFetch(url: string, { method, headers, body, signal }: RequestInit): Promise<HttpResponse> {
  const isTls = /^https:/i.test(url);
  const { request } = await (isTls ? import('node:https') : import('node:http'));
  const message = await new Promise<IncomingMessage>((resolve, reject) => {
    // Web application firewalls commonly refuse a request that has no User-Agent.
    const allHeaders = { 'user-agent': 'Hookline', ...(headers as Record<string, string>) };
    const outgoing = request(url, { method, headers: allHeaders, signal: signal ?? undefined }, resolve);
    limitConnectTime(outgoing, isTls);
    // Beside a string, Node would write the headers as UTF-8 too, and they are bytes already.
    outgoing.on('error', reject).end(body === undefined ? undefined : Buffer.from(body as string));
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

/** Without this, an address that drops packets would keep a command silent for minutes. */
function limitConnectTime(request: ClientRequest, isTls: boolean): void {
  request.once('socket', (socket) => {
    if (!socket.connecting) return;
    const timer = setTimeout(
      () => request.destroy(Object.assign(new Error('connecting took too long'), { code: 'ETIMEDOUT' })),
      CONNECT_TIMEOUT_MS,
    );
    for (const event of [isTls ? 'secureConnect' : 'connect', 'close']) socket.once(event, () => clearTimeout(timer));
  });
}
