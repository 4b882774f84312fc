import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { SERVER_TOOLS, type Tool } from '#agent';
import { type Connection, ownToolName } from '#contracts';
import type { PrefixedTool } from '#hooks';
import { within } from '#platform';
import { type KnownTools, ToolDirectory, type ToolSources } from '../../hooks/index.js';
import { AgentsStore } from '../agents/agents.store.js';
import { McpServersStore } from './mcp-servers.store.js';
import { ToolsStore } from './tools.store.js';

/** A server that is slower than this does not hold up the saving or listing of hooks. */
const LIST_MS = 3000;
const KEPT_MS = 30_000;

@Injectable()
export class KnownToolsStore implements ToolDirectory {
  /** A server's failure is kept too, or every look at a hook would wait for it. */
  private readonly lists = new LRUCache<string, Promise<PrefixedTool[]>>({ max: 200, ttl: KEPT_MS });

  constructor(
    private readonly agents: AgentsStore,
    private readonly tools: ToolsStore,
    private readonly servers: McpServersStore,
  ) {}

  finder(tenantId: string): () => Promise<KnownTools> {
    let finding: Promise<KnownTools> | undefined;
    return () => (finding ??= this.stored(tenantId));
  }

  async from(tenantId: string, { connections, agents, ownTools }: ToolSources): Promise<KnownTools> {
    const servers = connections.filter(({ kind }) => kind === 'mcp');
    const offered = await Promise.all(servers.map((server) => this.offeredBy(tenantId, server)));
    // An agent that lists a tool in full tells of it even while its server is away.
    const listed = agents
      .flatMap(({ tools }) => tools.filter((pattern) => pattern.includes('__') && !pattern.includes('*')))
      .map((toolName) => ({ toolName, name: ownToolName(toolName) }));
    const prefixed = new Map([...listed, ...offered.flat()].map((tool) => [tool.toolName, tool]));
    return { prefixed: [...prefixed.values()], plain: [...SERVER_TOOLS.map(({ name }) => name), ...ownTools] };
  }

  private async stored(tenantId: string): Promise<KnownTools> {
    return this.from(tenantId, {
      connections: await this.servers.involvedBy(tenantId, ['*']),
      agents: (await this.agents.all(tenantId)).map(({ spec }) => spec),
      ownTools: await this.tools.names(tenantId),
    });
  }

  private offeredBy(tenantId: string, connection: Connection): Promise<PrefixedTool[]> {
    const key = hash('sha256', JSON.stringify([tenantId, connection]));
    let list = this.lists.get(key);
    if (!list) this.lists.set(key, (list = this.ask(tenantId, connection)));
    return list;
  }

  private async ask(tenantId: string, connection: Connection): Promise<PrefixedTool[]> {
    let tools: Tool[] = [];
    const listing = this.servers.toolsOf(tenantId, connection, ['*']).then((offered) => (tools = offered));
    await within(LIST_MS, Promise.allSettled([listing]));
    return tools.map(({ name, ownName = name }) => ({ toolName: name, name: ownName }));
  }
}
