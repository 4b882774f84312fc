import type { KindFixture } from './fixture.js';

const CONFIGS = {
  working: { redact: [{ pattern: 'b' }] },
  failing: { redact: [{ pattern: 'a', replacement: 'x'.repeat(200) }] },
  // Each match is one letter, and finding it reads to the end of the text.
  hanging: { redact: [{ pattern: 'a.*b|a' }] },
};

export const ruleFixture: KindFixture = {
  kind: 'rule',
  modes: ['blocking'],
  notApplicable: { secrets: 'its config has no credentials', egress: 'it makes no requests' },
  badConfigs: [
    [{ verdict: 'deny' }, 'config.verdict', 'block'],
    [{ redact: [{ pattern: '(' }] }, 'config.redact[0].pattern', 'RE2'],
  ],
  event: { data: { role: 'user', content: 'a'.repeat(200_000) } },
  setUp: (tenant) => ({
    config: CONFIGS.working,
    behave: (behaviour, hookId) => tenant.changeHook(hookId, { config: CONFIGS[behaviour] as never }),
  }),
};
