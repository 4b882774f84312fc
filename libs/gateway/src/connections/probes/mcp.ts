import type { Connection } from '#contracts';
import { type Egress, EgressError } from '#egress';
import { fails, type Finding, headersOf, notThatService, PROBE_TIMEOUT_MS, statusFault, works } from './probe.js';

export async function probeMcp(connection: Connection, egress: Egress): Promise<Finding> {
  // Loaded here, so that a process which never tests one does not pay for it at start.
  const [{ Client }, { StreamableHTTPClientTransport }] = await Promise.all([
    import('@modelcontextprotocol/sdk/client/index.js'),
    import('@modelcontextprotocol/sdk/client/streamableHttp.js'),
  ]);
  const url = new URL(connection.baseUrl as string);
  let status: number | undefined;
  const transport = new StreamableHTTPClientTransport(url, {
    requestInit: { headers: headersOf(connection) },
    async fetch(input, init): Promise<Response> {
      const response = await egress.fetch(input, init);
      status ??= response.status;
      return response;
    },
  });
  const client = new Client({ name: 'Hookline', version: '1' });
  let late = false;
  const timer = setTimeout(() => {
    late = true;
    void client.close();
  }, PROBE_TIMEOUT_MS);
  try {
    await client.connect(transport);
    const hasTools = client.getServerCapabilities()?.tools !== undefined;
    await transport.terminateSession().catch(() => undefined);
    return works(`the MCP server took the request, ${hasTools ? 'and offers tools' : 'but offers no tools'}`);
  } catch (error) {
    if (error instanceof EgressError && !late) throw error;
    if (late || status === undefined) return fails(`timed out after ${PROBE_TIMEOUT_MS} ms waiting for the MCP server`);
    return statusFault(status, connection) ?? notThatService(status, 'an MCP server over Streamable HTTP', fixFor(url));
  } finally {
    clearTimeout(timer);
    await client.close();
  }
}

function fixFor({ pathname }: URL): string | undefined {
  if (/\/sse\/?$/.test(pathname)) return 'the older SSE transport is not supported; try /mcp in place of /sse';
  return /\/mcp\/?$/.test(pathname) ? undefined : 'baseUrl is the endpoint itself, which usually ends in /mcp';
}
