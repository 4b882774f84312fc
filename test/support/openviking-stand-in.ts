import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { type ApiRequest, type Caller, OpenVikingApi, Refusal } from './openviking-stand-in-api.js';

export { Refusal };

export const ROOT_KEY = 'openviking-root-key';

/** `lose-request` cuts the connection before the call is carried out, and `lose-response` after. */
export type Mishap = 'lose-request' | 'lose-response' | undefined | void;

/** Runs before each call, under the session's lock if the call takes that. It may wait, or throw a Refusal. */
export type Meddle = (request: ApiRequest) => Mishap | Promise<Mishap>;

export const isWrite = ({ path }: ApiRequest) => path.endsWith('/messages/batch');

/** `dev` has no keys, and `trusted` asks for the account headers. */
export type AuthMode = 'dev' | 'api_key' | 'trusted';

/** An OpenViking server on loopback with the data of one user, closed when the test ends. */
export async function startOpenViking({
  apiKey = `openviking-user-key-${randomUUID()}`,
  mode = 'api_key' as AuthMode,
  prefix = '',
} = {}) {
  const api = new OpenVikingApi();
  const requests: ApiRequest[] = [];
  const locks = new Map<string, Promise<unknown>>();

  function authenticate({ headers, path }: ApiRequest): Caller {
    const user = String(headers['x-openviking-user'] ?? 'default');
    if (mode === 'dev') return { user, root: true };
    const key = headers['x-api-key'] ?? /^Bearer (.+)/.exec(String(headers.authorization))?.[1];
    if (key === ROOT_KEY && mode === 'api_key') {
      if (path === '/system/status') return { user: 'default', root: true };
      throw new Refusal('PERMISSION_DENIED', 'a ROOT key has no data of its own');
    }
    if (key !== standIn.apiKey) throw new Refusal('UNAUTHENTICATED', `the key ${String(key)} is not valid`);
    if (mode === 'api_key') return { user: 'bot', root: false };
    const missing = ['X-OpenViking-Account', 'X-OpenViking-User'].filter((name) => !headers[name.toLowerCase()]);
    if (missing.length > 0) throw new Refusal('INVALID_ARGUMENT', `send ${missing.join(' and ')}`);
    return { user, root: false };
  }

  async function carryOut(request: ApiRequest, caller: Caller) {
    const mishap = await standIn.meddle(request);
    return { mishap, result: mishap === 'lose-request' ? undefined : api.answer(request, caller) };
  }

  /** Writes to one session take turns, and go on even if their sender has left. Reads do not wait. */
  function inTurn(request: ApiRequest, caller: Caller) {
    const session = /^\/sessions\/([^/]+)/.exec(request.path)?.[1];
    if (!session || request.method === 'GET') return carryOut(request, caller);
    const turn = Promise.allSettled([locks.get(session)]).then(() => carryOut(request, caller));
    locks.set(session, turn);
    return turn;
  }

  async function serve(incoming: IncomingMessage, response: ServerResponse) {
    const reply = (status: number, body: object) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    try {
      const { pathname, searchParams: query } = new URL(incoming.url!, standIn.url);
      if (pathname === `${prefix}/health` && standIn.version !== undefined)
        return void reply(200, { status: 'ok', healthy: true, version: standIn.version, auth_mode: mode });
      if (!pathname.startsWith(`${prefix}/api/v1/`)) throw new Refusal('NOT_FOUND', 'Not Found');
      const path = pathname.slice(`${prefix}/api/v1`.length);
      const sent = await text(incoming);
      if (sent && incoming.headers['content-type'] !== 'application/json')
        throw new Refusal('INVALID_ARGUMENT', 'the body must be JSON');
      const request = {
        method: incoming.method!,
        path,
        query,
        headers: incoming.headers,
        body: JSON.parse(sent || '{}'),
      };
      requests.push(request);
      const { mishap, result } = await inTurn(request, authenticate(request));
      if (mishap) response.destroy();
      else reply(200, { status: 'ok', result });
    } catch (error) {
      const { status, code, message } = error instanceof Refusal ? error : new Refusal('INTERNAL', String(error));
      reply(status, { status: 'error', error: { code, message } });
    }
  }

  const server = createServer((request, response) => void serve(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  const standIn = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}`,
    apiKey,
    /** What `/health` says. Unset, that route is hidden. */
    version: '0.5.2' as string | undefined,
    api,
    requests,
    /** May be replaced at any time. */
    meddle: (() => undefined) as Meddle,
    /** Every message, archived or not, session by session. */
    messages: () =>
      [...api.sessions.values()].flatMap(({ archives, live }) => [
        ...archives.flatMap((each) => each.messages),
        ...live,
      ]),
    texts: (): string[] => standIn.messages().map(({ parts }) => parts[0].text),
    /** The texts of each commit that archived something. */
    commits: (): string[][] =>
      [...api.sessions.values()].flatMap(({ archives }) =>
        archives.map(({ messages }) => messages.map(({ parts }) => parts[0].text)),
      ),
  };
  return standIn;
}

export type OpenViking = Awaited<ReturnType<typeof startOpenViking>>;
