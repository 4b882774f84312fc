import { Injectable } from '@nestjs/common';
import { mayListMcpTools, McpServers } from '#agent';
import type { Connection } from '#contracts';
import { waitAtMost } from '#platform';
import { ConfigCacheStore, EgressStore } from '../../tenancy/index.js';

const CLOSE_MS = 1000;

/** This process's sessions with tenants' MCP servers. */
@Injectable()
export class McpServersService extends McpServers {
  constructor(
    private readonly configs: ConfigCacheStore,
    egress: EgressStore,
  ) {
    super((tenantId) => egress.of(tenantId));
  }

  /** The MCP connections whose tools could match these patterns. No server is contacted. */
  async connectionsFor(tenantId: string, patterns: readonly string[]): Promise<Connection[]> {
    if (!patterns.some((pattern) => /\*|__/.test(pattern))) return [];
    const connections = (await this.configs.current(tenantId))?.connections.values() ?? [];
    return [...connections].filter(({ kind, name }) => kind === 'mcp' && mayListMcpTools(patterns, name));
  }

  beforeApplicationShutdown(): Promise<void> {
    return waitAtMost(CLOSE_MS, this.close());
  }
}
