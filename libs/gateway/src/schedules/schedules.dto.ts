import { Exact, Flag, Identifier, type Json, optionalShape, requiredShape, Text, Time } from '#contracts';
import { NAME_FIELD } from '../tenancy/index.js';

export class CreateScheduleDto {
  @Text({ description: 'Unique in the tenant. Its events have it as `actor.name`.', ...NAME_FIELD, example: 'morning' })
  name!: string;

  @Text({
    description: 'Five fields, six with seconds first, or a name such as `@daily`.',
    min: 1,
    max: 500,
    trim: true,
    example: '30 9 * * MON-FRI',
  })
  cron!: string;

  @Text({
    description: 'An IANA time zone, such as `Europe/Berlin`.',
    min: 1,
    max: 100,
    trim: true,
    default: 'UTC',
  })
  timezone?: string;

  @Exact({ description: 'The data of its events.', default: {} })
  data?: Json;

  @Exact({ description: 'The metadata of its events.', kind: 'object', default: {} })
  metadata?: Json;

  @Identifier({ description: 'The session of its events.', optional: true, nullable: true })
  sessionKey?: string | null;

  @Flag({ description: 'A disabled one does not fire, and makes up for nothing.', default: true })
  enabled?: boolean;
}

export type ScheduleSpec = Required<CreateScheduleDto>;

export class UpdateScheduleDto extends optionalShape(CreateScheduleDto) {}

export class ScheduleDto extends requiredShape(CreateScheduleDto) {
  @Text({ description: 'Starts with `sch_`.' })
  id!: string;

  @Time({ description: 'When it is next due. Null while it is disabled.', nullable: true })
  nextRunAt!: string | null;

  @Time({ description: 'When it last fired.', nullable: true })
  lastRunAt!: string | null;

  @Text({ description: 'Why its last firing raised no event.', nullable: true })
  lastError!: string | null;

  @Time({ description: 'When it was made.' })
  createdAt!: string;

  @Time({ description: 'When it was last changed.' })
  updatedAt!: string;
}
