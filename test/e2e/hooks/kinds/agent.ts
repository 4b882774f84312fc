import { startModelStandIn } from '../../../support/model-stand-in.js';
import type { KindFixture } from './fixture.js';

export const agentFixture: KindFixture = {
  kind: 'agent',
  modes: ['blocking', 'sync', 'async'],
  notApplicable: {
    timeout: 'an async delivery does not wait for its run; agent-kind.test.ts has the other modes',
    retry: 'the run retries its model, and a run that has failed is not started again',
    secrets: 'it has none: the key is that of the agent',
    egress: 'it calls nothing: the run does, in an agent worker',
  },
  badConfigs: [
    [{ agent: 'nobody' }, 'config.agent', 'POST /v1/agents'],
    [{ task: 'Judge {{dta.content}}' }, 'config.task', 'did you mean "data"'],
    [{ task: ' ' }, 'config.task', 'task'],
  ],
  async setUp(tenant, { mode, example }) {
    const verdict = example ? { verdict: 'block', reason: 'It deletes the backups.' } : { verdict: 'allow' };
    const standIn = await startModelStandIn(mode === 'blocking' ? { json: verdict } : 'The disk of db-1 is full.');
    await tenant.request('POST', '/v1/connections', standIn.connection('anthropic', 'models'));
    await tenant.request('POST', '/v1/agents', { name: 'helper', connection: 'models', model: standIn.model });
    return { config: { agent: 'helper', task: 'Look at {{data.content}}.' } };
  },
};
