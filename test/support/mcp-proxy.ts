// A tenant whose MCP server stands behind the proxy, and the ways to talk to it.

import {
  Client as StatelessClient,
  StreamableHTTPClientTransport as StatelessTransport,
} from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, onTestFinished } from 'vitest';
import type { Gateway } from './gateway.js';
import { type ServedTool, startMcpServer } from './mcp-server.js';
import { rawRequest, type Tenant } from './tenant.js';

export const EMAIL = 'ann@mail.example';
export const REDACTED = '[EMAIL]';
export const SERVER_KEY = 'the-key-of-the-mcp-server';
export const [PRE, POST] = ['tool.pre_execute', 'tool.post_execute'];
export const ACCEPT = { accept: 'application/json, text/event-stream' };
const IDENTITY = { name: 'test', version: '1' };

/** A tenant's side of MCP's traffic, whichever way that comes. */
export function mcpHooksOf(tenant: Tenant) {
  const approvals = async (status: string): Promise<any[]> =>
    (await tenant.request('GET', `/v1/approvals?status=${status}`)).body.items;
  const rule = (events: string[], config: object, filter?: string) =>
    tenant.addHook({ kind: 'rule', events, config, filter });
  async function waiting() {
    await expect.poll(() => approvals('pending'), { interval: 20 }).toHaveLength(1);
    return (await approvals('pending'))[0];
  }
  return {
    rule,
    approvals,
    waiting,
    redact: (events = [PRE, POST], filter?: string) =>
      rule(events, { redact: [{ preset: 'email', replacement: REDACTED }] }, filter),
    script: (type: string, body: string) =>
      tenant.addHook({
        kind: 'script',
        mode: 'blocking',
        events: [type],
        config: { source: `export default (event) => ${body}` },
      }),
    decide: async (approve: boolean, reason?: string) =>
      tenant.request('POST', `/v1/approvals/${(await waiting()).id}/decision`, { approve, reason }),
    /** Oldest first. */
    events: async (): Promise<any[]> => (await tenant.request('GET', '/v1/events?type=tool.*')).body.items.toReversed(),
    keyWith: async (...scopes: string[]): Promise<string> =>
      (await tenant.request('POST', '/v1/keys', { name: 'app', scopes })).body.apiKey,
  };
}

/** The messages of an answer, whether it is JSON or a stream. */
export function messagesIn(text: string): any[] {
  if (/^\s*[[{]/.test(text)) return [JSON.parse(text)].flat();
  return Array.from(text.matchAll(/^data: (.+)$/gm), ([, data]) => JSON.parse(data!));
}

export function toolCall(name: string, input: object = {}, id: unknown = 1) {
  return { jsonrpc: '2.0', id, method: 'tools/call', params: { name, arguments: input } };
}

export function textOf({ content }: any): string {
  return content.map(({ text }: any) => text).join('|');
}

export async function startMcpProxy(
  gateway: Gateway,
  tools: Record<string, ServedTool> = {},
  options: Parameters<typeof startMcpServer>[1] = {},
) {
  const [tenant, server] = await Promise.all([
    gateway.addTenant(),
    startMcpServer(tools, { apiKey: SERVER_KEY, ...options }),
  ]);
  await tenant.request('POST', '/v1/connections', server.connection('crm'));
  const hooks = mcpHooksOf(tenant);
  const apiKey = await hooks.keyWith('proxy');
  const path = '/v1/proxy/crm/mcp';
  const own = { authorization: `Bearer ${apiKey}` };

  async function post(body: unknown, headers: Record<string, string> = {}, url = gateway.url) {
    const answer = await rawRequest(url + path, 'POST', body, { ...ACCEPT, ...own, ...headers });
    const messages = messagesIn(answer.text);
    return { ...answer, messages, last: messages.at(-1) };
  }
  return {
    ...hooks,
    tenant,
    server,
    apiKey,
    path,
    own,
    post,
    /** Gives the headers for the session's requests. */
    async initialize(headers: Record<string, string> = {}, protocolVersion = '2025-11-25') {
      const params = { protocolVersion, capabilities: {}, clientInfo: IDENTITY };
      const answer = await post({ jsonrpc: '2.0', id: 0, method: 'initialize', params }, headers);
      return {
        ...headers,
        'mcp-session-id': answer.headers.get('mcp-session-id')!,
        'mcp-protocol-version': protocolVersion,
      };
    },
    /** The official client of the revision that the server speaks. */
    async connect({ headers = {}, capabilities = {} } = {}) {
      const [url, init] = [new URL(gateway.url + path), { requestInit: { headers: { ...own, ...headers } } }];
      const isStateless = options.speaks === 'stateless';
      const client: any = isStateless
        ? new StatelessClient(IDENTITY, { capabilities, versionNegotiation: { mode: 'auto' } })
        : new Client(IDENTITY, { capabilities });
      await client.connect(new (isStateless ? StatelessTransport : StreamableHTTPClientTransport)(url, init));
      onTestFinished(() => client.close());
      const call = (name: string, input: object = {}, more: object = {}): Promise<any> =>
        client.callTool({ name, arguments: input }, ...(isStateless ? [more] : [undefined, more]));
      return { client: client as Client, call };
    },
  };
}
