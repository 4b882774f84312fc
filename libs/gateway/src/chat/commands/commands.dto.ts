import { type PermissionLevel, PERMISSION_LEVELS, MAX_COMMAND_NAME_LENGTH } from '#chat';
import {
  dependingOn,
  Exact,
  Flag,
  item,
  type Json,
  List,
  OneOf,
  optionalShape,
  requiredShape,
  Text,
  Time,
} from '#contracts';
import { configChoices, oneOfKinds } from '../../infra/index.js';
import { COMMAND_KINDS } from './kinds/registry.js';

export const COMMAND_DEFAULTS = {
  aliases: [] as string[],
  description: '',
  usage: '',
  level: 'user' as PermissionLevel,
  enabled: true,
};

const NAME = { min: 1, max: MAX_COMMAND_NAME_LENGTH, trim: true };

export class CreateCommandDto {
  static readonly conditions = dependingOn('kind', oneOfKinds(COMMAND_KINDS));

  @Text({
    description: 'What follows the `/`: letters of any script, digits, `_` and `-`. Case and width do not count.',
    ...NAME,
    example: 'weather',
  })
  name!: string;

  @List({ description: 'Other names for it.', of: item.text(NAME), max: 20, optional: true })
  aliases?: string[];

  @Text({ description: 'What `/help` says of it.', max: 500, trim: true, optional: true })
  description?: string;

  @Text({ description: 'Its arguments, for `/help`.', max: 200, trim: true, optional: true, example: '<city>' })
  usage?: string;

  @OneOf({
    description: 'The least level that may run it.',
    values: PERMISSION_LEVELS,
    default: COMMAND_DEFAULTS.level,
  })
  level?: PermissionLevel;

  @Flag({ description: 'False: it counts as unknown.', default: COMMAND_DEFAULTS.enabled })
  enabled?: boolean;

  @OneOf({ description: 'What it does.', values: COMMAND_KINDS.map(({ name }) => name) })
  kind!: string;

  @Exact({
    description: 'As its kind defines it.',
    kind: 'object',
    schema: configChoices(COMMAND_KINDS),
  })
  config!: Json;
}

export class UpdateCommandDto extends optionalShape(CreateCommandDto) {
  @Exact({
    description: 'Merged into the stored config; null removes a field. A removed `secret` is replaced by a new one.',
    kind: 'object',
    optional: true,
  })
  override config?: Json;
}

export class CommandDto extends requiredShape(CreateCommandDto) {
  @Text({ description: 'Starts with `cmd_`.' })
  id!: string;

  @Text({ description: 'What signs the calls of an `http` command. Shown only when it is made.', optional: true })
  secret?: string;

  @Time({ description: 'When it was made.' })
  createdAt!: string;

  @Time({ description: 'When it was last changed.' })
  updatedAt!: string;
}

export class BuiltInCommandDto {
  @Text({ description: 'What follows the `/`.' })
  name!: string;

  @Text({ description: 'What `/help` says of it.' })
  description!: string;

  @Text({ description: 'Its arguments.' })
  usage!: string;

  @OneOf({ description: 'The least level that may run it in a private chat.', values: PERMISSION_LEVELS })
  level!: PermissionLevel;

  @OneOf({ description: 'Likewise, in a group.', values: PERMISSION_LEVELS })
  groupLevel!: PermissionLevel;
}

export class BuiltInCommandsDto {
  @List({ description: 'In the order of `/help`.', of: item.nested(() => BuiltInCommandDto) })
  items!: BuiltInCommandDto[];
}
