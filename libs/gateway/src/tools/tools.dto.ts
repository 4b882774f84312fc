import { DEFAULT_TOOL_TIMEOUT_MS, MAX_SCHEMA_BYTES } from '#agent';
import { Exact, Flag, Integer, Json, optionalShape, requiredShape, Text, TextMap, Time } from '#contracts';
import { MAX_URL_LENGTH } from '#egress';
import { HIDDEN } from '#hooks';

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
  })
  url!: string;

  @Flag({
    description: 'It changes nothing, so it may run in `ask` mode, beside other calls, and again after a failure.',
    optional: true,
    default: TOOL_DEFAULTS.readOnly,
  })
  readOnly?: boolean;

  @TextMap({
    description: 'Sent with each call. Their values are never shown again.',
    maxEntries: 32,
    maxLength: 8192,
    optional: true,
  })
  headers?: Record<string, string>;

  @Integer({ description: 'For one try.', min: 1, max: 600_000, optional: true, default: TOOL_DEFAULTS.timeoutMs })
  timeoutMs?: number;

  @Text({
    description: `Signs each call: whsec_ and the base64 of 24 to 64 bytes. One is made if you give none. After creation it reads as \`${HIDDEN}\`.`,
    max: 200,
    optional: true,
  })
  secret?: string;
}

export class UpdateToolDto extends optionalShape<Omit<CreateToolDto, 'secret'>>(CreateToolDto) {
  @Text({
    description: 'Signs each call from now on. Null: a new one is made, and shown only in this answer.',
    max: 200,
    optional: true,
    nullable: true,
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
