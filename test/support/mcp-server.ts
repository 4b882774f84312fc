import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import { onTestFinished } from 'vitest';

export interface ServedTool extends Partial<Omit<Tool, 'name'>> {
  run?: (
    input: any,
    signal: AbortSignal,
    sessionId: string,
  ) => string | CallToolResult | Promise<string | CallToolResult>;
}

const PAGE = 2;

/** A server made with the MCP SDK, on loopback, closed when the test ends. It lists its tools two at a time. */
export async function startMcpServer(tools: Record<string, ServedTool>, { apiKey = '', json = false } = {}) {
  const sessions = new Map<string, StreamableHTTPServerTransport>();

  async function openSession() {
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      enableJsonResponse: json,
      onsessioninitialized: (id) => void sessions.set(id, transport),
      onsessionclosed: (id) => void sessions.delete(id),
    });
    const server = new Server({ name: 'test', version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
      const from = Number(params?.cursor ?? 0);
      const all = Object.entries(tools).map(([name, tool]) => ({
        name,
        inputSchema: { type: 'object' as const },
        ...tool,
        run: undefined,
      }));
      return {
        tools: all.slice(from, from + PAGE),
        nextCursor: from + PAGE < all.length ? `${from + PAGE}` : undefined,
      };
    });
    server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sessionId = '' }) => {
      const result = (await tools[params.name]!.run?.(params.arguments, signal, sessionId)) ?? params.name;
      return typeof result === 'string' ? { content: [{ type: 'text', text: result }] } : result;
    });
    await server.connect(transport);
    return transport;
  }

  async function answer(request: IncomingMessage, response: ServerResponse) {
    const body = await text(request);
    const message = body ? JSON.parse(body) : undefined;
    mcp.requests.push({ method: message?.method ?? request.method, body });
    const id = request.headers['mcp-session-id'] as string | undefined;
    const refusal = mcp.refusals.shift();
    if (refusal) return void response.writeHead(refusal).end();
    if (apiKey && request.headers.authorization !== `Bearer ${apiKey}`)
      return void response.writeHead(401).end(`unknown key ${request.headers.authorization}`);
    const transport = id ? sessions.get(id) : await openSession();
    if (transport) await transport.handleRequest(request, response, message);
    else response.writeHead(404).end('Session not found');
  }

  const http = createServer((request, response) => void answer(request, response));
  await once(http.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    http.close();
    http.closeAllConnections();
  });
  const baseUrl = `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`;
  const mcp = {
    sessions,
    requests: [] as { method: string; body: string }[],
    /** The statuses with which the next requests are turned away. */
    refusals: [] as number[],
    count: (method: string) => mcp.requests.filter((request) => request.method === method).length,
    connection: (name: string) => ({ name, kind: 'mcp' as const, baseUrl, apiKey: apiKey || null, headers: {} }),
    breakConnections: () => http.closeAllConnections(),
  };
  return mcp;
}
