import {
  eitherOf,
  Exact,
  Integer,
  item,
  type Json,
  List,
  Nested,
  OneOf,
  Text,
  type Verdict,
  VERDICTS,
} from '#contracts';
import { EventRangeDto } from '../../events/index.js';
import { VerdictCountsDto } from '../../tenancy/index.js';
import { CreateHookDto } from '../hooks.dto.js';

export const MAX_EVENTS = 50_000;
export const MAX_CALLS = 1000;

export class CreateBacktestDto extends EventRangeDto {
  static readonly conditions = eitherOf('hookId', 'hook');

  @Text({ description: 'A saved hook, whatever its state. Give this or `hook`.', max: 200, trim: true, optional: true })
  hookId?: string;

  @Nested({ description: 'A draft, which is not saved.', shape: () => CreateHookDto, optional: true })
  hook?: CreateHookDto;

  @Integer({
    description: `Stop after this many matching events. A blocking hook that calls out needs it, and allows ${MAX_CALLS}.`,
    min: 1,
    max: MAX_EVENTS,
    optional: true,
  })
  sample?: number;
}

export class BacktestExampleDto {
  @Text({ description: 'The stored event.' })
  eventId!: string;

  @Text({ description: 'Its type.' })
  type!: string;

  @OneOf({ description: 'The verdict that it has.', values: VERDICTS })
  storedVerdict!: Verdict;

  @OneOf({ description: "The hook's verdict. Null unless it is blocking.", values: VERDICTS, nullable: true })
  verdict!: Verdict | null;

  @Text({ description: "The hook's reason.", nullable: true })
  reason!: string | null;

  @Text({ description: 'Why the hook or its filter failed.', nullable: true })
  error!: string | null;

  @List({ description: 'The first 20 paths that would change.', of: item.text() })
  paths!: string[];

  @Exact({
    description: 'Its `data`, `metadata` and `reply`. A long part is a text that quotes some of it.',
    kind: 'object',
  })
  before!: Json;

  @Exact({
    description: 'The same, as it would be stored. Null if nothing would change.',
    kind: 'object',
    nullable: true,
  })
  after!: Json | null;
}

function Examples(description: string): PropertyDecorator {
  return List({ description, of: item.nested(() => BacktestExampleDto) });
}

export class BacktestExamplesDto {
  @Examples('Allowed.') allow!: BacktestExampleDto[];
  @Examples('Muted.') mute!: BacktestExampleDto[];
  @Examples('Sent for approval.') ask!: BacktestExampleDto[];
  @Examples('Blocked.') block!: BacktestExampleDto[];
  @Examples('Changed or masked.') changed!: BacktestExampleDto[];
  @Examples('The hook or its filter failed.') failed!: BacktestExampleDto[];
  @Examples('Given another verdict than the stored one.') different!: BacktestExampleDto[];
  @Examples('Delivered.') delivered!: BacktestExampleDto[];
}

export class BacktestDto {
  @Integer({ description: 'Events looked at: those in the range whose type the hook subscribes to.' })
  scanned!: number;

  @Integer({ description: 'Those that its filter matched, or could not be judged on.' })
  matched!: number;

  @Nested({
    description: 'What a blocking hook said. A failure counts as its `onFailure`.',
    shape: () => VerdictCountsDto,
  })
  verdicts!: VerdictCountsDto;

  @Integer({ description: 'Events that it would change or mask.' })
  changed!: number;

  @Integer({ description: 'Events on which it or its filter failed.' })
  failed!: number;

  @Integer({ description: 'Matched events on which its verdict differs from the stored one.' })
  different!: number;

  @Integer({ description: 'Events that an async or sync hook would be sent.' })
  delivered!: number;

  @Nested({ description: 'The newest few of each.', shape: () => BacktestExamplesDto })
  examples!: BacktestExamplesDto;

  @List({ description: 'What saving the draft would warn of.', of: item.text() })
  warnings!: string[];

  @Text({ description: 'Pass it as `cursor` to go on. Null if no older event is in the range.', nullable: true })
  nextCursor!: string | null;
}
