import { Decimal, Integer, item, List, Nested, OneOf, Text, Time } from '#contracts';
import type { Rows } from '#platform';
import { isDown } from '../configuration/active-hook.js';
import {
  BIN_BOUNDS_MS,
  type Bucket,
  COUNT_INDEX,
  emptyBucket,
  mergeBucket,
  percentile,
  type Range,
  RANGES,
} from './buckets.js';

export const MAX_BACKLOG = 100_000;
export const MAX_FAILING = 20;

export class StatsQuery {
  @OneOf({
    description: 'How far back. A month is 30 days.',
    values: Object.keys(RANGES),
    default: 'day',
  })
  range?: Range;
}

export class VerdictCountsDto {
  @Integer({ description: 'Allowed.' }) allow!: number;
  @Integer({ description: 'Muted.' }) mute!: number;
  @Integer({ description: 'Sent for approval, whatever is then decided.' }) ask!: number;
  @Integer({ description: 'Blocked.' }) block!: number;
}

export class LatencyDto {
  @Decimal({ description: 'The median, in milliseconds. Null when nothing was timed.', nullable: true })
  p50!: number | null;

  @Decimal({ description: 'The 95th percentile.', nullable: true }) p95!: number | null;
  @Decimal({ description: 'The 99th percentile.', nullable: true }) p99!: number | null;
}

export class PeriodDto {
  @Time({ description: 'When it starts.' }) startsAt!: string;
  @Integer({ description: 'Events accepted, without notices.' }) events!: number;
  @Nested({ description: 'Those, by verdict.', shape: () => VerdictCountsDto }) verdicts!: VerdictCountsDto;
  @Integer({ description: 'Deliveries that arrived.' }) delivered!: number;
  @Integer({ description: 'Attempts that failed.' }) failedAttempts!: number;
  @Integer({ description: 'Of those, the ones after which the delivery was given up.' }) givenUp!: number;

  @Nested({ description: "The time that an event's blocking hooks took together.", shape: () => LatencyDto })
  blockingMs!: LatencyDto;

  @Nested({ description: 'The time that an attempt took.', shape: () => LatencyDto }) attemptMs!: LatencyDto;
  @Integer({ description: 'The most pending deliveries that a sample found.' }) peakBacklog!: number;
  @Integer({ description: 'Tokens sent to models.' }) inputTokens!: number;
  @Integer({ description: 'Tokens that models wrote.' }) outputTokens!: number;
}

export class FailingHookDto {
  @Text({ description: 'Starts with `hk_`.' }) id!: string;
  @Text({ description: 'Its name.' }) name!: string;

  @OneOf({
    description: 'As in its health, or `disabled` if Hookline switched it off.',
    values: ['failing', 'down', 'disabled'],
  })
  status!: 'failing' | 'down' | 'disabled';

  @Text({ description: 'Its last error, or why it was disabled.', nullable: true }) error!: string | null;
  @Time({ description: 'Since when every call has failed.', nullable: true }) failingSince!: string | null;
}

export class StatsDto {
  @Integer({ description: 'The length of each period.' }) periodSeconds!: number;
  @Nested({ description: 'The whole range.', shape: () => PeriodDto }) total!: PeriodDto;

  @List({ description: 'Oldest first, with no gaps. The last is still running.', of: item.nested(() => PeriodDto) })
  periods!: PeriodDto[];

  @Integer({ description: `Deliveries pending now, counted up to ${MAX_BACKLOG}.` }) backlog!: number;

  @List({ description: `Up to ${MAX_FAILING} hooks that are failing now.`, of: item.nested(() => FailingHookDto) })
  failingHooks!: FailingHookDto[];
}

function periodDto({ counts, backlog }: Bucket, starts: number): PeriodDto {
  const count = (name: keyof typeof COUNT_INDEX): number => counts[COUNT_INDEX[name]] ?? 0;
  const latency = (at: number): LatencyDto => {
    const bins = counts.slice(at, at + BIN_BOUNDS_MS.length);
    return { p50: percentile(bins, 50), p95: percentile(bins, 95), p99: percentile(bins, 99) };
  };
  const verdicts = { allow: count('allow'), mute: count('mute'), ask: count('ask'), block: count('block') };
  return {
    startsAt: new Date(starts * 1000).toISOString(),
    events: verdicts.allow + verdicts.mute + verdicts.ask + verdicts.block,
    verdicts,
    delivered: count('delivered'),
    failedAttempts: count('failedAttempts'),
    givenUp: count('givenUp'),
    blockingMs: latency(COUNT_INDEX.blockingBins),
    attemptMs: latency(COUNT_INDEX.attemptBins),
    peakBacklog: backlog,
    inputTokens: count('inputTokens'),
    outputTokens: count('outputTokens'),
  };
}

export function periodsDto(buckets: Bucket[], from: number, seconds: number): Pick<StatsDto, 'total' | 'periods'> {
  const total = emptyBucket();
  for (const bucket of buckets) mergeBucket(total, bucket);
  return {
    total: periodDto(total, from),
    periods: buckets.map((bucket, at) => periodDto(bucket, from + at * seconds)),
  };
}

type FailingRow = Pick<Rows.Hook, 'id' | 'name' | 'enabled' | 'disabledReason'> & { state: Rows.HookState | null };

export function failingHookDto({ id, name, enabled, disabledReason, state }: FailingRow): FailingHookDto {
  const failingSince = state?.failingSince?.toISOString() ?? null;
  if (!enabled) return { id, name, status: 'disabled', error: disabledReason, failingSince };
  return {
    id,
    name,
    status: state && isDown(state) ? 'down' : 'failing',
    error: state?.lastError ?? null,
    failingSince,
  };
}
