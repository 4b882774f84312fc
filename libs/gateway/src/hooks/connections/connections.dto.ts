import { MCP_CALL_DEFAULTS } from '#agent';
import {
  CONNECTION_KINDS,
  type ConnectionKind,
  dependingOn,
  Flag,
  given,
  givenAs,
  HTTP_URL,
  Integer,
  missing,
  OneOf,
  optionalShape,
  requiredShape,
  Text,
  Time,
  when,
} from '#contracts';
import { DEFAULT_FETCH_LIMITS, MAX_URL_LENGTH } from '#egress';
import { HeaderMap, HIDDEN } from '#hooks';
import { NAME_FIELD } from '../../tenancy/index.js';

const CALL_LIMIT = { min: 1, max: DEFAULT_FETCH_LIMITS.timeoutMs, optional: true, nullable: true };

export class CreateConnectionDto {
  static readonly conditions = dependingOn(
    'kind',
    when({ not: givenAs('kind', 'anthropic', 'openai') }, given('baseUrl')),
    when({ not: givenAs('kind', 'mcp') }, missing('timeoutMs', 'idleTimeoutMs')),
  );

  @Text({
    description: 'Unique in the tenant. Hooks refer to it by this.',
    ...NAME_FIELD,
    example: 'claude',
  })
  name!: string;

  @OneOf({ description: 'What it speaks.', values: CONNECTION_KINDS })
  kind!: ConnectionKind;

  @Text({
    description: "What the service's own SDK takes. For `anthropic` and `openai`, null is the maker's own address.",
    max: MAX_URL_LENGTH,
    trim: true,
    optional: true,
    nullable: true,
    statedPattern: HTTP_URL,
  })
  baseUrl?: string | null;

  @Text({
    description: `Never shown again: it reads as \`${HIDDEN}\`.`,
    max: 8192,
    trim: true,
    optional: true,
    nullable: true,
    // It is sent as a header: no character outside Latin-1, and no line break inside it.
    schema: { not: { type: 'string', pattern: String.raw`[^\s!-~\x80-\xff]|\S\s*[^\S\t \xa0]\s*\S` } },
  })
  apiKey?: string | null;

  @HeaderMap('Sent with each request. Their values are never shown again.')
  headers?: Record<string, string>;

  @Integer({
    description: `For \`mcp\`: the longest that a call of a tool may take, however much progress it reports. Unset: ${MCP_CALL_DEFAULTS.timeoutMs / 60_000} minutes.`,
    ...CALL_LIMIT,
  })
  timeoutMs?: number | null;

  @Integer({
    description: `For \`mcp\`: the longest that a call may go with no result and no progress. Unset: ${MCP_CALL_DEFAULTS.idleTimeoutMs / 1000} seconds.`,
    ...CALL_LIMIT,
  })
  idleTimeoutMs?: number | null;
}

export class UpdateConnectionDto extends optionalShape(CreateConnectionDto) {}

export class ConnectionDto extends requiredShape(CreateConnectionDto) {
  @Text({ description: 'Starts with `con_`.' })
  id!: string;

  @Time({ description: 'When it was made.' })
  createdAt!: string;

  @Time({ description: 'When it was last changed.' })
  updatedAt!: string;
}

export class ConnectionTestDto {
  @Flag({ description: 'Whether the service answered as one of its kind does.' })
  ok!: boolean;

  @Text({ description: 'What was found, and what to do about it.' })
  detail!: string;

  @Integer({ description: 'How long the test took.' })
  durationMs!: number;
}
