import { expect, onTestFinished, test } from 'vitest';
import { CONNECTION_KINDS } from '#contracts';
import { Egress } from '#egress';
import { probe } from './index.js';

test.each(CONNECTION_KINDS)('a host name that does not resolve is named (%s)', async (kind) => {
  const unknownName = Object.assign(new Error('no such name'), { code: 'ENOTFOUND' });
  const egress = new Egress({ allowNetworks: [], lookup: () => Promise.reject(unknownName) });
  onTestFinished(() => egress.close());
  const connection = { name: 'typo', kind, baseUrl: 'https://typo.invalid', apiKey: null, headers: {} };
  expect(await probe(connection, egress)).toEqual({
    ok: false,
    detail: expect.stringContaining('typo.invalid does not resolve'),
  });
});
