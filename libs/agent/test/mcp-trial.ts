import { onTestFinished } from 'vitest';
import type { Connection } from '#contracts';
import { type ServedTool, startMcpServer } from '../../../test/support/mcp-server.js';
import { startEgress } from '../../egress/test/listeners.js';
import { McpServers } from '../src/tools/mcp/servers.js';
import type { SessionLimits } from '../src/tools/mcp/session-pool.js';

export function startServers(limits?: Partial<SessionLimits>) {
  const egress = startEgress();
  const servers = new McpServers(() => egress, limits);
  onTestFinished(() => servers.close());
  return servers;
}

/** A server with one tool, and that tool as a run gets it. */
export async function serveTool(
  served: ServedTool,
  options?: Parameters<typeof startMcpServer>[1],
  own?: Partial<Connection>,
) {
  const server = await startMcpServer({ tool: served }, options);
  const servers = startServers();
  const list = () => servers.loadTools('tenant', { ...server.connection('crm'), ...own }, ['*'], 'chat');
  return { server, list, tool: (await list())[0]! };
}
