import { type Level, LEVELS } from '#chat';
import { item, List, OneOf, Text } from '#contracts';

export class BuiltInCommandDto {
  @Text({ description: 'What follows the `/`.' })
  name!: string;

  @Text({ description: 'What `/help` says of it.' })
  description!: string;

  @Text({ description: 'Its arguments.' })
  usage!: string;

  @OneOf({ description: 'The least level that may run it in a private chat.', values: LEVELS })
  level!: Level;

  @OneOf({ description: 'Likewise, in a group.', values: LEVELS })
  groupLevel!: Level;
}

export class BuiltInCommandsDto {
  @List({ description: 'In the order of `/help`.', of: item.nested(() => BuiltInCommandDto) })
  items!: BuiltInCommandDto[];
}
