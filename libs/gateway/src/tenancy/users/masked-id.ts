import type { RuleConfig } from '#hooks';
import type { TenantConfig } from '../configuration/tenant-config.js';

/** What Hookline, its templates and most other software write in place of a value. */
const USUAL_MASKS = /\[(?:redacted|withheld|email|card|phone)\]|\*{3}/i;
/** A replacement such as `x` or `~` is a part of many real ids, so it counts only as the whole id. */
const DISTINCTIVE = /^(?=.{3}).*[^\p{L}\p{N}\s._@:/+-]/su;

const replacementsByConfig = new WeakMap<TenantConfig, string[]>();

/** Whether an id was redacted before it came in. Such an id stands for many people, and so names nobody. */
export function isMaskedId(userId: string, config: TenantConfig | undefined): boolean {
  if (USUAL_MASKS.test(userId)) return true;
  return (config ? replacementsOf(config) : []).some(
    (replacement) => userId === replacement || (userId.includes(replacement) && DISTINCTIVE.test(replacement)),
  );
}

function replacementsOf(config: TenantConfig): string[] {
  let replacements = replacementsByConfig.get(config);
  if (!replacements) {
    const patterns = [...config.hooks.values()].flatMap((hook) =>
      hook.kind.name === 'rule' ? ((hook.config as RuleConfig).redact ?? []) : [],
    );
    replacements = [...new Set(patterns.flatMap(({ replacement }) => replacement || []))];
    replacementsByConfig.set(config, replacements);
  }
  return replacements;
}
