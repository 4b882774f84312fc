import { DEFAULT_TOOL_TIMEOUT_MS, MAX_SCHEMA_BYTES, TOOL_CATEGORIES, type ToolCategory } from '#agent';
import {
  Exact,
  Flag,
  HTTP_URL,
  Integer,
  item,
  Json,
  List,
  OneOf,
  optionalShape,
  requiredShape,
  Text,
  Time,
} from '#contracts';
import { MAX_URL_LENGTH } from '#egress';
import { HeaderMap, HIDDEN, SECRET_OR_HIDDEN_PATTERN } from '#hooks';

export const TOOL_DEFAULTS = {
  inputSchema: Json.of({ type: 'object' }),
  readOnly: false,
  headers: {} as Record<string, string>,
  timeoutMs: DEFAULT_TOOL_TIMEOUT_MS,
};

export class CreateToolDto {
  @Text({
    description: 'What the model calls it: letters, digits, `_` and `-`. Unique in the tenant.',
    min: 1,
    max: 64,
    trim: true,
    example: 'find_order',
    statedPattern: /(?:_?[A-Za-z0-9-])+_?|_/,
  })
  name!: string;

  @Text({ description: 'Tells the model what it does and when to use it.', min: 1, max: 4096, trim: true })
  description!: string;

  @Exact({
    description: `The JSON Schema of its arguments, up to ${MAX_SCHEMA_BYTES} bytes. Without one, any object will do.`,
    kind: 'object',
    optional: true,
  })
  inputSchema?: Json;

  @Text({
    description: 'Where each call is posted. A user:password@ in it is sent as Basic auth.',
    max: MAX_URL_LENGTH,
    trim: true,
    statedPattern: HTTP_URL,
  })
  url!: string;

  @Flag({
    description: 'It changes nothing, so it may run in `ask` mode, beside other calls, and again after a failure.',
    default: TOOL_DEFAULTS.readOnly,
  })
  readOnly?: boolean;

  @HeaderMap('Sent with each call. Their values are never shown again.')
  headers?: Record<string, string>;

  @Integer({ description: 'For one try.', min: 1, max: 600_000, default: TOOL_DEFAULTS.timeoutMs })
  timeoutMs?: number;

  @Text({
    description: `Signs each call: whsec_ and the base64 of 24 to 64 bytes. One is made if you give none. After creation it reads as \`${HIDDEN}\`.`,
    max: 200,
    optional: true,
    statedPattern: SECRET_OR_HIDDEN_PATTERN,
  })
  secret?: string;
}

export class UpdateToolDto extends optionalShape<Omit<CreateToolDto, 'secret'>>(CreateToolDto) {
  @Text({
    description: 'Signs each call from now on. Null: a new one is made, and shown only in this answer.',
    max: 200,
    optional: true,
    nullable: true,
    statedPattern: SECRET_OR_HIDDEN_PATTERN,
  })
  secret?: string | null;
}

export class ToolDto extends requiredShape(CreateToolDto) {
  @Text({ description: 'Starts with `tool_`.' })
  id!: string;

  @Time({ description: 'When it was made.' })
  createdAt!: string;

  @Time({ description: 'When it was last changed.' })
  updatedAt!: string;
}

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
