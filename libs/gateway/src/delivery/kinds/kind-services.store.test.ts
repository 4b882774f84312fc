import { expect, test } from 'vitest';
import { KindServicesStore } from './kind-services.store.js';

test("a tenant's services are made once, and serve that tenant alone", async () => {
  const runs = { hasAgent: async (tenantId: string) => tenantId === 'a' };
  const unused = {} as never;
  const store = new KindServicesStore(
    unused,
    unused,
    unused,
    unused,
    unused,
    runs as never,
    unused,
    { directoryFor() {} } as never,
    unused,
  );
  const [a, b] = [store.of('a'), store.of('b')];
  expect(store.of('a')).toBe(a);
  expect([await a.hasAgent('helper'), await b.hasAgent('helper')]).toEqual([true, false]);
});
