import { invalidField, Json, type Limits, newId } from '#contracts';
import { isRedactingRule, Pacer, redactEvent } from '#hooks';
import type { Rows } from '#platform';
import { type ActiveHook, placeholderEvent } from '../tenancy/index.js';
import { checkCronTiming, normalizeCron } from './cron.js';
import type { CreateScheduleDto, ScheduleSpec, UpdateScheduleDto } from './schedules.dto.js';

/** Many schedules fire in the same second, and a worker holds all their events at once. */
const MAX_PAYLOAD_BYTES = 64 * 1024;

export function newSchedule(request: CreateScheduleDto): ScheduleSpec {
  const { name, cron } = request;
  const [data, metadata] = [Json.EMPTY_OBJECT, Json.EMPTY_OBJECT];
  return changedSchedule({ name, cron, timezone: 'UTC', data, metadata, sessionKey: null, enabled: true }, request);
}

export function changedSchedule(stored: ScheduleSpec, request: UpdateScheduleDto): ScheduleSpec {
  return { ...stored, ...request, cron: normalizeCron(request.cron ?? stored.cron) };
}

export function specOf({ name, cron, timezone, data, metadata, sessionKey, enabled }: Rows.Schedule): ScheduleSpec {
  return { name, cron, timezone, data: Json.trusted(data), metadata: Json.trusted(metadata), sessionKey, enabled };
}

/** Throws a Problem. What is not being changed is not checked again, so that a schedule can always be disabled. */
export function checkSchedule(spec: ScheduleSpec, limits: Limits, stored?: ScheduleSpec): void {
  const { cron, timezone, sessionKey, data, metadata } = spec;
  if (cron !== stored?.cron || timezone !== stored.timezone) checkCronTiming(spec);
  if (sessionKey !== stored?.sessionKey && Buffer.byteLength(sessionKey ?? '') > limits.sessionKeyBytes)
    throw invalidField('sessionKey', `sessionKey must be at most ${limits.sessionKeyBytes} bytes of UTF-8`);
  const maxBytes = Math.min(MAX_PAYLOAD_BYTES, limits.eventBytes);
  const isNew = data.text !== stored?.data.text || metadata.text !== stored.metadata.text;
  if (isNew && Buffer.byteLength(data.text + metadata.text) > maxBytes) {
    const path = data.text.length < metadata.text.length ? 'metadata' : 'data';
    throw invalidField(path, `data and metadata together must be at most ${maxBytes} bytes`);
  }
}

export const FIRING_TYPE = 'cron.execute';

/**
 * A schedule stores the data of its events, and readers see it. So it is kept as those events are: redacted by
 * `hooks`, which are the blocking hooks on them. `metadata.userId` stays, since it decides whose the events are.
 */
export async function redactedSchedule(
  spec: ScheduleSpec,
  id: string | undefined,
  hooks: readonly ActiveHook[],
  limits: Limits,
): Promise<ScheduleSpec> {
  const firing = placeholderEvent(FIRING_TYPE, {
    sessionKey: spec.sessionKey,
    actor: { type: 'schedule', id: id ?? newId('sch'), name: spec.name },
    metadata: spec.metadata,
    data: spec.data,
  });
  const rules: ActiveHook[] = [];
  const pacer = Pacer.forConfig(hooks[0]?.tenantId ?? '');
  for (const hook of hooks) {
    if (isRedactingRule(hook) && (await hook.filter?.(firing, undefined, pacer)) !== false) rules.push(hook);
  }
  if (rules.length === 0) return spec;
  const { data, metadata } = await redactEvent(firing, { rules, purpose: 'record', limits, pacer });
  const userId = spec.metadata.get('userId');
  return { ...spec, data, metadata: userId ? metadata.with('userId', userId) : metadata };
}
