import { type Script, startModelStandIn } from '../../../support/model-stand-in.js';
import type { Behaviour, KindFixture } from './fixture.js';

export const promptFixture: KindFixture = {
  kind: 'prompt',
  modes: ['blocking', 'sync', 'async'],
  badConfigs: [
    [{ connection: 'nowhere' }, 'config.connection', 'POST /v1/connections'],
    [{ prompt: 'Judge {{dta.content}}' }, 'config.prompt', 'did you mean "data"'],
    [{ prompt: ' ' }, 'config.prompt', 'prompt'],
    [{ maxTokens: 0 }, 'config.maxTokens', '1'],
    [{ raise: 'hookline.fake' }, 'config.raise', 'cannot be used'],
  ],
  async setUp(tenant, { mode, example }) {
    const verdict = example ? { verdict: 'block', reason: 'It asks for a dosage.' } : { verdict: 'allow' };
    const scripts: Record<Behaviour, Script> = {
      working: { json: mode === 'blocking' ? verdict : { topic: 'billing', urgent: true } },
      failing: ({ headers }) => ({ fail: { status: 500, message: `no luck with ${headers.authorization}` } }),
      hanging: { text: 'never', cut: 'hang' },
    };
    const standIn = await startModelStandIn(scripts.working, { model: 'your-model' });
    const saved = await tenant.request(
      'POST',
      '/v1/connections',
      standIn.connection(mode === 'sync' ? 'openai' : 'anthropic'),
    );
    if (saved.status !== 201) throw new Error(saved.text);
    return {
      config: { connection: saved.body.name, model: standIn.model, prompt: 'Judge {{data.content}}.' },
      behave: (behaviour) => (standIn.script = scripts[behaviour]),
      secrets: [standIn.apiKey!],
      requestCount: () => standIn.requests.length,
    };
  },
};
