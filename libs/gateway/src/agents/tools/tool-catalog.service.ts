import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { deviceCategoryOf, SERVER_TOOLS, type Tool, ToolError, usableOffers } from '#agent';
import { bareToolName, type Connection, orTimeout } from '#contracts';
import type { PrefixedTool } from '#hooks';
import { DevicesStore } from '../../devices/index.js';
import { type KnownTools, ToolDirectory, type ToolSources } from '../../hooks/index.js';
import type { Caller } from '../../tenancy/index.js';
import { AgentsStore } from '../agents/agents.store.js';
import { McpServersService } from './mcp-servers.service.js';
import type { CatalogToolDto, ToolCatalogDto } from './tools.dto.js';
import { ToolsStore } from './tools.store.js';

const EVERYTHING = ['*'];
/** How long saving or listing hooks waits for an MCP server's list of tools. */
const MCP_WAIT_MS = 3000;
const MCP_CACHE_MS = 30_000;

/** Lists all of a tenant's tools: in full for the API's catalog, and by name for checking the filters of hooks. */
@Injectable()
export class ToolCatalogService implements ToolDirectory {
  /** A failure is cached too, as an empty list. Otherwise every read of a hook would wait for a server that is down. */
  private readonly mcpTools = new LRUCache<string, Promise<PrefixedTool[]>>({ max: 200, ttl: MCP_CACHE_MS });

  constructor(
    private readonly agents: AgentsStore,
    private readonly tools: ToolsStore,
    private readonly servers: McpServersService,
    private readonly devices: DevicesStore,
  ) {}

  async list({ tenantId }: Caller): Promise<ToolCatalogDto> {
    const own = await this.tools.all(tenantId);
    const items = [
      ...SERVER_TOOLS.map((tool) => toCatalogEntry(tool, 'server')),
      ...own.map(({ spec }) => toCatalogEntry({ ...spec, category: 'system' }, 'http')),
    ];
    for (const offer of await usableOffers(await this.devices.offers(tenantId), EVERYTHING)) {
      const isTaken = items.some(({ name }) => name === offer.name);
      if (!isTaken) items.push(toCatalogEntry({ ...offer, category: deviceCategoryOf(offer.name) }, 'device'));
    }
    const unreachable: ToolCatalogDto['unreachable'] = [];
    const connections = await this.servers.connectionsFor(tenantId, EVERYTHING);
    await Promise.all(
      connections.map(async (connection) => {
        try {
          const tools = await this.servers.loadTools(tenantId, connection, EVERYTHING, '');
          items.push(...tools.map((tool) => toCatalogEntry(tool, 'mcp', connection.name)));
        } catch (error) {
          if (!(error instanceof ToolError)) throw error;
          unreachable.push({ connection: connection.name, detail: error.message });
        }
      }),
    );
    return {
      items: items.toSorted((a, b) => (a.name < b.name ? -1 : 1)),
      unreachable: unreachable.toSorted((a, b) => (a.connection < b.connection ? -1 : 1)),
    };
  }

  finder(tenantId: string): () => Promise<KnownTools> {
    let finding: Promise<KnownTools> | undefined;
    return () => (finding ??= this.findKnownTools(tenantId));
  }

  async from(tenantId: string, { connections, agents, ownTools }: ToolSources): Promise<KnownTools> {
    const servers = connections.filter(({ kind }) => kind === 'mcp');
    const offered = await Promise.all(servers.map((server) => this.cachedMcpTools(tenantId, server)));
    // A tool that an agent lists by its full name is known even while its server is unreachable.
    const listed = agents
      .flatMap(({ tools }) => tools.filter((pattern) => pattern.includes('__') && !pattern.includes('*')))
      .map((toolName) => ({ toolName, name: bareToolName(toolName) }));
    const prefixed = new Map([...listed, ...offered.flat()].map((tool) => [tool.toolName, tool]));
    return { prefixed: [...prefixed.values()], plain: [...SERVER_TOOLS.map(({ name }) => name), ...ownTools] };
  }

  private async findKnownTools(tenantId: string): Promise<KnownTools> {
    return this.from(tenantId, {
      connections: await this.servers.connectionsFor(tenantId, EVERYTHING),
      agents: (await this.agents.all(tenantId)).map(({ spec }) => spec),
      ownTools: await this.tools.names(tenantId),
    });
  }

  private cachedMcpTools(tenantId: string, connection: Connection): Promise<PrefixedTool[]> {
    const key = hash('sha256', JSON.stringify([tenantId, connection]));
    let list = this.mcpTools.get(key);
    if (!list) this.mcpTools.set(key, (list = this.fetchMcpTools(tenantId, connection)));
    return list;
  }

  private async fetchMcpTools(tenantId: string, connection: Connection): Promise<PrefixedTool[]> {
    const listing = this.servers.loadTools(tenantId, connection, EVERYTHING, '').catch(() => []);
    const tools = (await orTimeout(listing, MCP_WAIT_MS)) ?? [];
    return tools.map(({ name, ownName = name }) => ({ toolName: name, name: ownName }));
  }
}

function toCatalogEntry(
  { name, description, category, readOnly }: Pick<Tool, 'name' | 'description' | 'category' | 'readOnly'>,
  source: CatalogToolDto['source'],
  connection: string | null = null,
): CatalogToolDto {
  return { name, description, source, connection, category, readOnly };
}
