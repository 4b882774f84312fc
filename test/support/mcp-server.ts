import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { InMemoryEventStore } from '@modelcontextprotocol/sdk/examples/shared/inMemoryEventStore.js';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import { createMcpHandler, Server as StatelessServer } from '@modelcontextprotocol/server';
import { onTestFinished } from 'vitest';

/** What a tool can do during a call. */
export interface Call {
  /** Does nothing unless the client asked for progress. `apart` sends it outside the call's own stream. */
  progress(options?: { apart?: boolean }): Promise<void>;
  /** Sends the client a request. Not in revision 2026-07-28. */
  ask?: (request: any, schema: any) => Promise<unknown>;
  /** Ends the call's stream, so that the client must resume it. Only on a server that is `resumable`. */
  cutStream?: () => void;
}

export interface ServedTool extends Partial<Omit<Tool, 'name'>> {
  run?: (
    input: any,
    signal: AbortSignal,
    sessionId: string,
    call: Call,
  ) => string | CallToolResult | Promise<string | CallToolResult>;
}

/** `stateless` is revision 2026-07-28 alone, `sessions` the revisions of 2025, and `sse` the transport of 2024. */
export type McpDialect = 'stateless' | 'sessions' | 'sse';

const PAGE = 2;

/** A server made with the MCP SDK, on loopback, closed when the test ends. It lists its tools two at a time. */
export async function startMcpServer(
  tools: Record<string, ServedTool>,
  { apiKey = '', json = false, speaks = 'sessions' as McpDialect, listChanged = false, resumable = false } = {},
) {
  const sessions = new Map<string, StreamableHTTPServerTransport | SSEServerTransport>();
  const servers: Server[] = [];
  const identity = [{ name: 'test', version: '1' }, { capabilities: { tools: { listChanged } } }] as const;

  function list({ params }: any): any {
    const from = Number(params?.cursor ?? 0);
    const all = Object.entries(tools).map(([name, tool]) => ({
      name,
      inputSchema: { type: 'object' },
      ...tool,
      run: undefined,
    }));
    return { tools: all.slice(from, from + PAGE), nextCursor: from + PAGE < all.length ? `${from + PAGE}` : undefined };
  }

  async function call(
    { params }: any,
    { signal, sessionId = '', notify, notifyApart, ask, closeSSEStream }: any,
  ): Promise<any> {
    const progressToken = params._meta?.progressToken;
    let steps = 0;
    const progress = async ({ apart = false } = {}) => {
      const notification = { method: 'notifications/progress', params: { progressToken, progress: ++steps } };
      if (progressToken !== undefined) await (apart ? notifyApart : notify)(notification);
    };
    const result = await tools[params.name]!.run?.(params.arguments, signal, sessionId, {
      progress,
      ask,
      cutStream: closeSSEStream,
    });
    return typeof result === 'object' ? result : { content: [{ type: 'text', text: result ?? params.name }] };
  }

  async function serve<Transport extends StreamableHTTPServerTransport | SSEServerTransport>(transport: Transport) {
    const server = new Server(...identity);
    server.setRequestHandler(ListToolsRequestSchema, list);
    server.setRequestHandler(CallToolRequestSchema, (request, extra) =>
      call(request, {
        ...extra,
        notify: extra.sendNotification,
        notifyApart: server.notification.bind(server),
        ask: extra.sendRequest,
      }),
    );
    await server.connect(transport);
    servers.push(server);
    return transport;
  }

  const stateless = createMcpHandler(
    () => {
      const server = new StatelessServer(...identity);
      server.setRequestHandler('tools/list', list);
      server.setRequestHandler('tools/call', (request, { mcpReq }) => call(request, mcpReq));
      return server;
    },
    { legacy: 'reject' },
  );

  const dialects: Record<McpDialect, (request: IncomingMessage, response: ServerResponse, body: string) => unknown> = {
    async stateless({ method, headers }, response, body) {
      const gone = new AbortController();
      response.once('close', () => gone.abort());
      const init = { method, headers: headers as Record<string, string>, body: body || null, signal: gone.signal };
      const answer = await stateless.fetch(new Request(baseUrl, init));
      response.writeHead(answer.status, Object.fromEntries(answer.headers));
      await pipeline(answer.body ?? [], response).catch(() => undefined);
    },
    async sessions(request, response, body) {
      const id = request.headers['mcp-session-id'] as string | undefined;
      const transport = id ? sessions.get(id) : await serve(sessionTransport());
      if (transport instanceof StreamableHTTPServerTransport)
        await transport.handleRequest(request, response, body ? JSON.parse(body) : undefined);
      else response.writeHead(404).end('Session not found');
    },
    async sse(request, response, body) {
      const id = new URL(request.url!, baseUrl).searchParams.get('sessionId');
      if (request.method === 'GET') {
        const transport = new SSEServerTransport('/messages', response);
        sessions.set(transport.sessionId, transport);
        response.once('close', () => sessions.delete(transport.sessionId));
        return void (await serve(transport));
      }
      const transport = id && sessions.get(id);
      if (transport instanceof SSEServerTransport)
        await transport.handlePostMessage(request, response, JSON.parse(body));
      else response.writeHead(id ? 404 : 405).end();
    },
  };

  function sessionTransport() {
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      enableJsonResponse: json,
      ...(resumable && { eventStore: new InMemoryEventStore(), retryInterval: 10 }),
      onsessioninitialized: (id) => void sessions.set(id, transport),
      onsessionclosed: (id) => void sessions.delete(id),
    });
    return transport;
  }

  async function answer(request: IncomingMessage, response: ServerResponse) {
    const body = await text(request);
    const message = body ? JSON.parse(body) : undefined;
    const method: string = message?.method ?? request.method;
    mcp.requests.push({ method, body });
    mcp.headers.push(request.headers);
    const refusal = mcp.refusals.shift();
    if (refusal) return void response.writeHead(refusal).end();
    if (apiKey && request.headers.authorization !== `Bearer ${apiKey}`)
      return void response.writeHead(401).end(`unknown key ${request.headers.authorization}`);
    const override = mcp.overrides[method];
    if (!override) return void (await dialects[mcp.speaks](request, response, body));
    const result = override(response, message, request);
    if (typeof result !== 'string') return;
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(`{"jsonrpc":"2.0","id":${JSON.stringify(message.id)},"result":${result}}`);
  }

  const http = createServer((request, response) => void answer(request, response));
  await once(http.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    http.close();
    http.closeAllConnections();
  });
  const baseUrl = `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`;
  const mcp = {
    speaks,
    sessions,
    requests: [] as { method: string; body: string }[],
    /** Of each of those requests. */
    headers: [] as IncomingMessage['headers'][],
    /** The statuses with which the next requests are turned away. */
    refusals: [] as number[],
    /** By method, for what the SDK would not send: each gives the JSON text of a result, or answers by itself. */
    overrides: {} as Record<string, (response: ServerResponse, message: any, request: IncomingMessage) => unknown>,
    count: (method: string) => mcp.requests.filter((request) => request.method === method).length,
    connection: (name: string) => ({ name, kind: 'mcp' as const, baseUrl, apiKey: apiKey || null, headers: {} }),
    announceChange: () => Promise.allSettled(servers.map((server) => server.sendToolListChanged())),
    breakConnections: () => http.closeAllConnections(),
  };
  return mcp;
}
