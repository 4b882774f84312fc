import { expect, onTestFinished, test } from 'vitest';
import { Egress, LOOPBACK_NETWORKS } from '#egress';
import { startSite } from '../../../../../../test/support/site.js';
import { probeConnection } from './probe-connection.js';

test.each([
  [{ error: { code: 401, message: 'No' } }, false, 'it refused the key'],
  [{ error: { code: 429, message: 'No' } }, false, 'rate limit'],
  [[{ id: 'a', object: 'model' }], true, 'lists its models'],
])('a model service that answers 200 with %j is reported for what it means', async (body, ok, words) => {
  const egress = new Egress({ allowNetworks: LOOPBACK_NETWORKS });
  onTestFinished(() => egress.close());
  const site = await startSite({ '/v1/models': (response) => void response.end(JSON.stringify(body)) });
  onTestFinished(() => site.stop());
  for (const kind of ['openai', 'anthropic'] as const) {
    const baseUrl = kind === 'openai' ? `${site.url}/v1` : site.url;
    const result = await probeConnection({ name: 'model', kind, baseUrl, apiKey: 'key', headers: {} }, egress);
    expect(result).toEqual({ ok, detail: expect.stringContaining(words) });
  }
});
