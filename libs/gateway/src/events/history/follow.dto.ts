import { Flag, Identifier, Integer, item, List, OneOf, Text, type Verdict, VERDICTS } from '#contracts';
import { EVENT_PATTERN } from '#hooks';
import { DEFAULT_PAGE, WaitSeconds } from '../../infra/index.js';
import { EventDto, TYPE_PREFIX, TYPE_START } from './events.dto.js';

const ONE = `(?:${EVENT_PATTERN.statedPattern.source})`;
const PATTERN_LIST = new RegExp(`${ONE}(?:\\s*,\\s*${ONE})*`);

export class FollowQuery {
  @Text({
    description: 'The `nextCursor` of the answer before. Without one, following starts now.',
    max: 200,
    optional: true,
  })
  cursor?: string;

  @Text({
    description: 'Types or patterns, with commas between them. Notices come only when it names them.',
    max: 2000,
    optional: true,
    default: '*',
    example: 'message.*,tool.pre_execute',
    trim: true,
    statedPattern: PATTERN_LIST,
  })
  type?: string;

  @Text({ description: TYPE_PREFIX, max: 200, optional: true, statedPattern: TYPE_START })
  typePrefix?: string;

  @Identifier({ description: 'Only this session.', optional: true })
  sessionKey?: string;

  @OneOf({ description: 'Only this verdict.', values: VERDICTS, optional: true })
  verdict?: Verdict;

  @Integer({ description: 'How many to return at most.', min: 1, max: 1000, optional: true, default: DEFAULT_PAGE })
  limit?: number;

  @WaitSeconds('Answer once there is an event, or after this many seconds.')
  wait?: number;
}

export class FollowedEventsDto {
  @List({ description: 'In the order in which they were accepted.', of: item.nested(() => EventDto) })
  items!: EventDto[];

  @Text({ description: 'Pass it as `cursor` to go on. It does not expire.' })
  nextCursor!: string;

  @Flag({ description: 'False when more events were already waiting to be read.' })
  caughtUp!: boolean;
}
