import {
  CONNECTION_KINDS,
  type ConnectionKind,
  Flag,
  Integer,
  OneOf,
  optionalShape,
  requiredShape,
  Text,
  TextMap,
  Time,
} from '#contracts';
import { MAX_URL_LENGTH } from '#egress';
import { HIDDEN } from '#hooks';

export class CreateConnectionDto {
  @Text({
    description: 'Unique in the tenant. Hooks refer to it by this.',
    min: 1,
    max: 200,
    trim: true,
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
  })
  baseUrl?: string | null;

  @Text({
    description: `Never shown again: it reads as \`${HIDDEN}\`.`,
    max: 8192,
    trim: true,
    optional: true,
    nullable: true,
  })
  apiKey?: string | null;

  @TextMap({
    description: 'Sent with each request. Their values are never shown again.',
    maxEntries: 32,
    maxLength: 8192,
    optional: true,
  })
  headers?: Record<string, string>;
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
