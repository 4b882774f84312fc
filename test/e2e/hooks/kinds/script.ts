import type { Behaviour, KindFixture } from './fixture.js';

const SOURCES: Record<Behaviour, string> = {
  working: 'export default () => ({});',
  failing: 'export default () => { throw new Error("no"); };',
  hanging: 'export default () => { for (;;); };',
};

export const scriptFixture: KindFixture = {
  kind: 'script',
  modes: ['blocking', 'sync', 'async'],
  notApplicable: {
    secrets: 'its config is only its source, which is shown as written',
    egress: 'a script has no network',
  },
  badConfigs: [
    [{ source: 'export default () => {\n  let x = ;\n};' }, 'config.source', 'line 2: SyntaxError'],
    [{ source: '\n\nthrow new Error("at once");' }, 'config.source', 'line 3: Error: at once'],
    [{ source: 'export const check = () => ({});' }, 'config.source', 'default export'],
    [{ source: 'export default { verdict: "block" };' }, 'config.source', 'default export'],
    [{ source: 'import fs from "node:fs"; export default () => ({});' }, 'config.source', 'cannot import'],
    [{ source: `//${'x'.repeat(65_536)}` }, 'config.source', '536'],
  ],
  setUp: (tenant) => ({
    config: { source: SOURCES.working },
    behave: (behaviour, hookId) => tenant.changeHook(hookId, { config: { source: SOURCES[behaviour] } as never }),
  }),
};
