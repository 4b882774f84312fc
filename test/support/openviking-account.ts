// One user's side of an OpenViking server, real or not, through HTTP alone.

import { once } from 'node:events';
import { createServer, request as forward, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { toSessionId } from '../../libs/hooks/src/kinds/openviking/names.js';
import type { Gateway } from './gateway.js';
import type { Message } from './openviking-stand-in-api.js';
import type { Mishap } from './openviking-stand-in.js';
import { type EventInput, type HookInput, rawRequest } from './tenant.js';

/** The real server takes ten seconds or more to extract memories. */
export const PATIENTLY = { timeout: 240_000, interval: 50 };

export interface Account {
  url: string;
  /** The fields of a connection. */
  access: { apiKey?: string; headers?: Record<string, string> };
}

export function apiOf({ url, access: { apiKey, headers } }: Account) {
  const sent = { ...(apiKey && { authorization: `Bearer ${apiKey}` }), ...headers };
  const call = (method: string, path: string, body?: object) => rawRequest(`${url}/api/v1${path}`, method, body, sent);
  const read = (uri: string) => call('GET', `/content/read?uri=${encodeURIComponent(uri)}`);
  const home = async () => `viking://user/${(await call('GET', '/system/status')).body.result.user}`;
  const stats = async (id: string) => (await call('GET', `/sessions/${id}/context?token_budget=0`)).body.result?.stats;
  /** Each archive's messages, and last the live ones. */
  async function history(id: string): Promise<Message[][]> {
    const folder = `${await home()}/sessions/${id}`;
    const archives = Array.from({ length: (await stats(id))?.totalArchives ?? 0 }, (_, index) => index + 1);
    const folders = [
      ...archives.map((number) => `${folder}/history/archive_${String(number).padStart(3, '0')}`),
      folder,
    ];
    const files = await Promise.all(folders.map((each) => read(`${each}/messages.jsonl`)));
    return files.map(({ body }) => JSON.parse(`[${(body.result ?? '').split('\n').filter(Boolean).join()}]`));
  }
  return {
    call,
    read,
    home,
    stats,
    history,
    texts: async (id: string): Promise<string[]> => (await history(id)).flat().map(({ parts }) => parts[0].text),
    /** Waits until the memories of the session's first commit have been extracted, and the server's queues are empty. */
    extracted: async (id: string) => {
      const archived = async () => (await call('GET', `/sessions/${id}/archives/archive_001`)).status;
      await expect.poll(archived, PATIENTLY).toBe(200);
      expect((await call('POST', '/system/wait', {})).status).toBe(200);
    },
  };
}

export const said = (userId: string | undefined, content: string, sessionKey = 'chat'): EventInput => ({
  sessionKey,
  data: { role: 'user', content },
  metadata: { userId },
});

export const ended = (sessionKey = 'chat'): EventInput => ({ type: 'session.end', sessionKey });

/** A tenant that syncs `message.generate` to the account, and recalls at `message.receive`. */
export async function connect(gateway: Gateway, { url, access }: Account, sync: HookInput = {}) {
  const tenant = await gateway.addTenant();
  const connection = { name: 'memory', kind: 'openviking', baseUrl: url, ...access };
  const { id } = (await tenant.request('POST', '/v1/connections', connection)).body;
  const shared = { kind: 'openviking', config: { connection: 'memory' } };
  const retryDelaysMs = Array<number>(10).fill(0);
  const hook = await tenant.addHook({ ...shared, events: ['message.generate', 'session.end'], retryDelaysMs, ...sync });
  await tenant.addHook({ ...shared, events: ['message.receive'], mode: 'blocking', onFailure: 'block' });
  const settled = () => expect.poll(() => tenant.deliveries({ status: 'pending' }), PATIENTLY).toEqual([]);
  return {
    tenant,
    hook,
    settled,
    sessionId: (sessionKey = 'chat') => toSessionId(tenant.id, sessionKey),
    sync: async (events: EventInput[]) => {
      await tenant.sendBatch(events);
      await settled();
    },
    /** The items of the recalled list. */
    recall: async (userId: string, query: string): Promise<string[]> => {
      const answer = await tenant.send({ ...said(userId, query), type: 'message.receive' });
      expect(answer).toMatchObject({ verdict: 'allow' });
      return answer.context.flatMap((text) => text.split('\n- ').slice(1));
    },
    async test(): Promise<string> {
      const { ok, detail } = (await tenant.request('POST', `/v1/connections/${id}/test`)).body;
      return `${ok ? 'ok' : 'not ok'}: ${detail}`;
    },
  };
}

/**
 * Forwards these paths to a server. `onWrite` is asked about each batch of messages, and `afterWrite` runs once the server
 * has it.
 */
export async function startRelay(target: string, paths = /^/) {
  async function serve(request: IncomingMessage, response: ServerResponse) {
    const { url, method, headers } = request;
    if (!paths.test(url!)) return void response.writeHead(404).end();
    const body = await buffer(request).catch(() => undefined);
    const isWrite = url!.endsWith('/messages/batch');
    const mishap = body && isWrite ? relay.onWrite(JSON.parse(body.toString()).messages) : undefined;
    if (!body || mishap === 'lose-request') return void response.destroy();
    const sent = forward(`${target}${url}`, { method, headers, agent: false }).end(body);
    const [answer] = (await once(sent, 'response')) as [IncomingMessage];
    const bytes = await buffer(answer);
    if (isWrite) await relay.afterWrite();
    if (mishap) response.destroy();
    else response.writeHead(answer.statusCode!, { 'content-type': 'application/json' }).end(bytes);
  }
  const server = createServer((request, response) => void serve(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  const relay = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    onWrite: (_messages: unknown[]): Mishap => undefined,
    afterWrite: (): unknown => undefined,
  };
  return relay;
}
