import { type Limits, newId } from '#contracts';
import { redactEvent, redacts } from '#hooks';
import { type ActiveHook, eventAbout } from '../tenancy/index.js';
import type { ScheduleSpec } from './schedules.dto.js';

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
  const firing = eventAbout(FIRING_TYPE, {
    sessionKey: spec.sessionKey,
    actor: { type: 'schedule', id: id ?? newId('sch'), name: spec.name },
    metadata: spec.metadata,
    data: spec.data,
  });
  const rules = hooks.filter((hook) => redacts(hook) && hook.filter?.(firing) !== false);
  if (rules.length === 0) return spec;
  const { data, metadata } = await redactEvent(firing, { rules, purpose: 'record', limits });
  const userId = spec.metadata.get('userId');
  return { ...spec, data, metadata: userId ? metadata.with('userId', userId) : metadata };
}
