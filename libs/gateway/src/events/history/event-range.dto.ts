import { Identifier, Text, Time } from '#contracts';
import { EVENT_PATTERN } from '#hooks';

/** Which stored events a request works through, over as many requests as that takes. */
export class EventRangeDto {
  @Time({ description: 'Only events received at or after this time.', optional: true })
  since?: string;

  @Time({ description: 'Only events received before this time.', optional: true, default: 'now' })
  until?: string;

  @Text({
    description: 'Only this type, or a pattern such as `message.*`.',
    trim: true,
    optional: true,
    ...EVENT_PATTERN,
  })
  type?: string;

  @Identifier({ description: 'Only this session.', optional: true })
  sessionKey?: string;

  @Text({ description: 'The `nextCursor` of the request before, to go on from there.', max: 200, optional: true })
  cursor?: string;
}
