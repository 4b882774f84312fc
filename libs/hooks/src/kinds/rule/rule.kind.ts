import { Json } from '#contracts';
import { defineKind } from '../../kind.js';
import { EventTexts } from '../../redaction/texts.js';
import { checkConfig } from './check-config.js';
import { RuleConfig } from './rule.config.js';
import { Rule } from './rule.js';

export { RuleConfig };

export const ruleKind = defineKind<RuleConfig>({
  name: 'rule',
  description: 'Gives a fixed answer where its filter matches, and redacts text by pattern.',
  config: RuleConfig,
  modes: ['blocking'],
  defaultMode: 'blocking',
  local: true,
  check: checkConfig,
  policy: (config) => new Rule(config),
  // The chain uses the policy. This is the same judgement written as an answer, which a test of the hook shows.
  async decide({ config, envelope: { event: before }, timeoutMs, services }) {
    const { event } = await new Rule(config).judge(before, new EventTexts(), timeoutMs, services.limits);
    let answer = Json.of(config).without('redact');
    for (const field of ['data', 'metadata', 'reply'] as const) {
      if (event[field] !== before[field]) answer = answer.with(field, event[field] ?? Json.NULL);
    }
    return { answer };
  },
});
