import { Injectable } from '@nestjs/common';
import { mayListMcpTools, McpServers, type Tool } from '#agent';
import type { Connection } from '#contracts';
import { within } from '#platform';
import { ConfigCacheStore, EgressStore } from '../../tenancy/index.js';

const CLOSE_MS = 1000;

/** This process's sessions with tenants' MCP servers. */
@Injectable()
export class McpServersStore {
  private readonly servers: McpServers;

  constructor(
    private readonly configs: ConfigCacheStore,
    private readonly egress: EgressStore,
  ) {
    this.servers = new McpServers((tenantId) => this.egress.of(tenantId));
  }

  /** The connections whose tools these patterns could list. No server is asked. */
  async involvedBy(tenantId: string, patterns: readonly string[]): Promise<Connection[]> {
    if (!patterns.some((pattern) => /\*|__/.test(pattern))) return [];
    const connections = (await this.configs.current(tenantId))?.connections.values() ?? [];
    return [...connections].filter(({ kind, name }) => kind === 'mcp' && mayListMcpTools(patterns, name));
  }

  /** Throws a ToolError if the server does not give its list. Whoever will call the tools names its conversation. */
  toolsOf(tenantId: string, connection: Connection, patterns: readonly string[], conversation = ''): Promise<Tool[]> {
    return this.servers.toolsOf(tenantId, connection, patterns, conversation);
  }

  beforeApplicationShutdown(): Promise<void> {
    return within(CLOSE_MS, this.servers.close());
  }
}
