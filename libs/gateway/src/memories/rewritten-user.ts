import { Json, userIdOf } from '#contracts';
import type { RuleConfig } from '#hooks';
import type { TenantConfig } from '../configuration/tenant-config.js';

/** Whether the hooks on a run's input changed the `userId` that it came with. */
export function changesUser(given: Json | undefined, left: Json): boolean {
  const userId = userIdOf(given ?? Json.EMPTY_OBJECT);
  return userId !== null && userId !== userIdOf(left);
}

/** A run that a hook starts takes its `userId` from an event, where a rule may have redacted it already. */
export function holdsReplacement(metadata: Json, { hooks }: TenantConfig): boolean {
  const userId = userIdOf(metadata) ?? '';
  return [...hooks.values()]
    .flatMap(({ kind, config }) => (kind.name === 'rule' ? ((config as RuleConfig).redact ?? []) : []))
    .some(({ replacement }) => replacement && userId.includes(replacement));
}
