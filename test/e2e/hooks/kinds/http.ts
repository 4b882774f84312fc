import { type Respond, startReceiver } from '../../../support/receiver.js';
import type { Behaviour, KindFixture } from './fixture.js';

const TOKEN = 'token-for-the-receiver';
const PASSWORD = 'password-in-the-url';

const RESPONSES: Record<Behaviour, Respond> = {
  working: () => 200,
  failing: (_, { headers }) => ({ status: 500, body: { token: headers['x-token'], basic: headers.authorization } }),
  hanging: () => 'raw',
};

export const httpFixture: KindFixture = {
  kind: 'http',
  modes: ['blocking', 'sync', 'async'],
  badConfigs: [
    [{ url: 'not a url' }, 'config.url', 'URL'],
    [{ headers: { Host: 'elsewhere' } }, 'config.headers.Host', 'Host'],
    [{ secret: 'whsec_short' }, 'config.secret', 'base64'],
    [{ body: 'all' }, 'config.body', 'data'],
    [{ transform: '\nexport default (event) => {;;' }, 'config.transform', 'line 2: SyntaxError'],
    [{ transform: 'export default () => null;', body: 'data' }, 'config.body', 'transform'],
  ],
  async setUp(tenant, { example }) {
    if (example?.includes('blocked')) await tenant.addHook({ kind: 'rule', config: { verdict: 'block' } });
    const receiver = await startReceiver();
    return {
      config: { url: receiver.url.replace('//', `//user:${PASSWORD}@`), headers: { 'X-Token': TOKEN } },
      behave: (behaviour) => (receiver.respond = RESPONSES[behaviour]),
      secrets: [TOKEN, PASSWORD, Buffer.from(`user:${PASSWORD}`).toString('base64')],
      requestCount: () => receiver.requests.length,
      url: receiver.url,
      arrived: () => receiver.accepted(),
    };
  },
};
