import { type Meddle, Refusal, startOpenViking } from '../../../support/openviking-stand-in.js';
import type { Behaviour, KindFixture } from './fixture.js';

const TOKEN = 'token-for-the-proxy';

const MEDDLING: Record<Behaviour, Meddle> = {
  working: () => undefined,
  failing({ headers }) {
    throw new Refusal('UNAVAILABLE', JSON.stringify([headers.authorization, headers['x-token']]));
  },
  hanging: () => new Promise(() => undefined),
};

export const openVikingFixture: KindFixture = {
  kind: 'openviking',
  modes: ['blocking', 'sync', 'async'],
  badConfigs: [
    [{ connection: 'nowhere' }, 'config.connection', 'POST /v1/connections'],
    [{ commitAfterIdleMs: -1 }, 'config.commitAfterIdleMs', '0'],
  ],
  async setUp(tenant) {
    const server = await startOpenViking();
    server.api.memories.push({ peer: '42', text: 'Likes green tea.' });
    const { url: baseUrl, apiKey } = server;
    const connection = { name: 'memory', kind: 'openviking', baseUrl, apiKey, headers: { 'X-Token': TOKEN } };
    const { status, text } = await tenant.request('POST', '/v1/connections', connection);
    if (status !== 201) throw new Error(text);
    return {
      config: { connection: 'memory' },
      behave: (behaviour) => (server.meddle = MEDDLING[behaviour]),
      secrets: [apiKey, TOKEN],
      requestCount: () => server.requests.length,
      arrived: () => server.messages(),
    };
  },
};
