import { TOOL_CATEGORIES, type ToolCategory } from '#agent';
import { Flag, item, List, OneOf, Text } from '#contracts';

const SOURCES = ['server', 'http', 'mcp', 'device'] as const;

export class CatalogToolDto {
  @Text({ description: "What an agent's `tools` lists, and hooks see as `toolName`." })
  name!: string;

  @Text({ description: 'What the model is told of it.' })
  description!: string;

  @OneOf({
    description: "Hookline's own, the tenant's own, an MCP server's, or that of one or more devices.",
    values: SOURCES,
  })
  source!: (typeof SOURCES)[number];

  @Text({ description: 'The MCP connection that offers it.', nullable: true })
  connection!: string | null;

  @OneOf({ description: 'What sort of tool it is.', values: TOOL_CATEGORIES })
  category!: ToolCategory;

  @Flag({ description: 'It may run in `ask` mode.' })
  readOnly!: boolean;
}

export class UnreachableServerDto {
  @Text({ description: 'The name of the connection.' })
  connection!: string;

  @Text({ description: 'What went wrong.' })
  detail!: string;
}

export class ToolCatalogDto {
  @List({ description: 'By name.', of: item.nested(() => CatalogToolDto) })
  items!: CatalogToolDto[];

  @List({ description: 'The MCP servers whose tools are missing here.', of: item.nested(() => UnreachableServerDto) })
  unreachable!: UnreachableServerDto[];
}
