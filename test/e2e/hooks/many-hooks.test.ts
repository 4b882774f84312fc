import { expect, test } from 'vitest';
import { useGateway } from '../../support/gateway.js';
import { startReceiver } from '../../support/receiver.js';

const gateway = useGateway();

const rule = (name: string, config: object, more = {}) => ({ name, kind: 'rule', events: ['*'], config, ...more });
const tenOf = (make: (n: number) => object) => Array.from({ length: 10 }, (_, n) => make(n));

test('among many hooks that compare one field, each sees the event as the hooks before it left it', async () => {
  const [tenant, receiver] = [await gateway.addTenant(), await startReceiver()];
  const hooks = [
    ...tenOf((n) => rule(`rule-${n}`, { metadata: { step: n + 4 } }, { filter: `metadata.step == ${n}`, priority: n })),
    ...tenOf((n) => ({
      name: `http-${n}`,
      kind: 'http',
      events: ['*'],
      filter: `metadata.step == ${n + 10}`,
      config: { url: receiver.url },
    })),
  ];
  const { items } = (await tenant.request('POST', '/v1/manifest', { hooks })).body;
  const ran = async () => (await tenant.send({ metadata: { step: 1 } })).hooks.map(({ name }) => name);
  expect(await ran()).toEqual(['rule-1', 'rule-5', 'rule-9']);
  const delivered = async () =>
    (await tenant.request('GET', '/v1/deliveries')).body.items.map(({ hookId }: any) => hookId);
  await expect.poll(delivered).toEqual([items[13].id]);

  await tenant.changeHook(items[2].id, { filter: 'metadata.step == 5' });
  expect(await ran()).toEqual(['rule-1', 'rule-2', 'rule-6']);
});

test("a tenant's hooks may take only so much memory, and can always be made smaller", async () => {
  const tenant = await gateway.addTenant();
  const large = (name: string) => rule(name, { metadata: { text: 'a'.repeat(940_000) } });
  const apply = (hooks: object[], query = '') => tenant.request('POST', `/v1/manifest${query}`, { hooks });
  await apply([...'abcdef'].map(large));
  const refusal = { code: 'limit_reached', detail: expect.stringContaining('MB of memory') };
  expect((await apply([...'ghijkl'].map(large), '?dryRun=true')).body).toMatchObject(refusal);
  const { items } = (await apply([...'ghijk'].map(large))).body;
  // Patterns count by what they compile to.
  const patterns = rule('patterns', {
    redact: [...'xyz'].map((letter) => ({ pattern: `(?:${letter.repeat(4)}){1000}` })),
  });
  expect((await tenant.request('POST', '/v1/hooks', patterns)).body).toMatchObject(refusal);
  await tenant.changeHook(items[0].id, { config: { metadata: { text: 'short' } } });
  expect((await tenant.request('POST', '/v1/hooks', patterns)).status).toBe(201);
});
