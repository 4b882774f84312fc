import { Injectable } from '@nestjs/common';
import { deviceCategoryOf, SERVER_TOOLS, type Tool, ToolError, usableOffers } from '#agent';
import { DevicesStore } from '../../devices/index.js';
import type { Caller } from '../../tenancy/index.js';
import type { CatalogToolDto, ToolCatalogDto } from './catalog.dto.js';
import { McpServersStore } from './mcp-servers.store.js';
import { ToolsStore } from './tools.store.js';

const EVERYTHING = ['*'];

@Injectable()
export class ToolCatalogService {
  constructor(
    private readonly tools: ToolsStore,
    private readonly servers: McpServersStore,
    private readonly devices: DevicesStore,
  ) {}

  async of({ tenantId }: Caller): Promise<ToolCatalogDto> {
    const own = await this.tools.all(tenantId);
    const items = [
      ...SERVER_TOOLS.map((tool) => entry(tool, 'server')),
      ...own.map(({ spec }) => entry({ ...spec, category: 'system' }, 'http')),
    ];
    for (const offer of await usableOffers(await this.devices.offers(tenantId), EVERYTHING)) {
      const isTaken = items.some(({ name }) => name === offer.name);
      if (!isTaken) items.push(entry({ ...offer, category: deviceCategoryOf(offer.name) }, 'device'));
    }
    const unreachable: ToolCatalogDto['unreachable'] = [];
    const connections = await this.servers.involvedBy(tenantId, EVERYTHING);
    await Promise.all(
      connections.map(async (connection) => {
        try {
          const tools = await this.servers.toolsOf(tenantId, connection, EVERYTHING);
          items.push(...tools.map((tool) => entry(tool, 'mcp', connection.name)));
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
}

function entry(
  { name, description, category, readOnly }: Pick<Tool, 'name' | 'description' | 'category' | 'readOnly'>,
  source: CatalogToolDto['source'],
  connection: string | null = null,
): CatalogToolDto {
  return { name, description, source, connection, category, readOnly };
}
