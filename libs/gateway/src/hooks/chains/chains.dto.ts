import { item, List, MAX_TYPE_LENGTH, Text, Time, TYPE_NAME } from '#contracts';
import { HookDto } from '../hooks.dto.js';

export class ChainQuery {
  @Text({
    description: 'One event type.',
    max: MAX_TYPE_LENGTH,
    trim: true,
    example: 'tool.pre_execute',
    statedPattern: TYPE_NAME,
  })
  type!: string;
}

export class ReorderChainDto extends ChainQuery {
  @List({
    description: 'The new order of its blocking hooks, of its sync hooks, or of both: all of them, disabled ones too.',
    of: item.text({ max: 200 }),
    min: 1,
    max: 10_000,
  })
  hookIds!: string[];
}

function Hooks(description: string): PropertyDecorator {
  return List({ description, of: item.nested(() => HookDto) });
}

export class ChainDto {
  @Hooks('They decide, in this order.') blocking!: HookDto[];
  @Hooks('They follow in this order, while the caller waits.') sync!: HookDto[];
  @Hooks('They run side by side in the workers.') async!: HookDto[];

  @Time({ description: 'When one of its blocking or sync hooks was last changed.', nullable: true })
  updatedAt!: string | null;
}
