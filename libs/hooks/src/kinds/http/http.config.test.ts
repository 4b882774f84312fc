import { DEFAULT_LIMITS, Json, parseShape } from '#contracts';
import { Egress } from '#egress';
import { expect, test } from 'vitest';
import { newSecret } from '../../signing.js';
import type { HttpConfig } from './http.config.js';
import { httpKind } from './http.kind.js';

const services = { egress: new Egress({ allowNetworks: [] }), limits: DEFAULT_LIMITS };
const url = 'https://a.test/in';
const check = async (config: Partial<HttpConfig>) =>
  httpKind.check!({ config: { url, ...config }, mode: 'async', events: ['*'], services });

test('a full config is accepted', async () => {
  const headers = { Authorization: 'Bearer x', 'Content-Type': 'text/plain', 'X-Name': 'café' };
  expect(await check({ headers, secret: newSecret(), body: 'data' })).toEqual([]);
});

test.each<[Partial<HttpConfig>, string, string]>([
  [{ url: 'a.test/hunter2' }, 'url', 'must start with http'],
  [{ url: 'http://u:hunter2@0x7f000001' }, 'url', 'HOOKLINE_ALLOW_NETWORKS'],
  [{ url: 'https://[hidden]@a.test' }, 'url', 'give them again'],
  [{ headers: { 'X Key': 'hunter2' } }, 'headers.X Key', 'not a valid header name'],
  [{ headers: { A: 'hunter2\r\nB: c' } }, 'headers.A', 'line break'],
  [{ headers: { A: 'hunter2\n' } }, 'headers.A', 'line break'],
  [{ headers: { A: 'hunter2张' } }, 'headers.A', 'Latin-1'],
  [{ headers: { A: '[hidden]' } }, 'headers.A', 'give the real value'],
  [{ headers: { a: 'hunter2', A: 'hunter2' } }, 'headers.A', 'given twice'],
  [{ headers: { Host: 'b.test' } }, 'headers.Host', 'reserved'],
  [{ headers: { 'Transfer-Encoding': 'chunked' } }, 'headers.Transfer-Encoding', 'reserved'],
  [{ headers: { 'Webhook-Id': '1' } }, 'headers.Webhook-Id', 'reserved'],
  [{ url: 'https://u:hunter2@a.test', headers: { Authorization: 'x' } }, 'headers.Authorization', 'keep one'],
  [{ secret: 'hunter2' }, 'secret', '24 to 64 bytes'],
  [{ secret: '' }, 'secret', '24 to 64 bytes'],
])('%j is refused at config.%s', async (config, field, advice) => {
  const problem = await check(config).catch((error) => error);
  expect(problem.errors).toEqual([{ path: `config.${field}`, message: expect.stringContaining(advice) }]);
  expect(problem.message).toContain(`config.${field}`);
  expect(problem.message).not.toContain('hunter2');
});

const stored: HttpConfig = { url: 'https://u:p$&@a.test/in', headers: { 'X-Key': 'k' }, body: 'data' };

test('a config is shown without its secrets, and can be sent back as shown', () => {
  const shown = httpKind.hide!(stored);
  expect(shown).toEqual({ url: 'https://[hidden]@a.test/in', headers: { 'X-Key': '[hidden]' }, body: 'data' });
  expect(httpKind.restore!(shown, stored)).toEqual(stored);
});

test('hidden values survive a change of path and of other headers', () => {
  const changed = { url: 'https://[hidden]@A.test:443/new', headers: { 'x-key': '[hidden]', constructor: '[hidden]' } };
  expect(httpKind.restore!(changed, stored)).toEqual({
    url: 'https://u:p$&@A.test:443/new',
    headers: { 'x-key': 'k', constructor: '[hidden]' },
  });
});

test.each(['https://[hidden]@b.test/in', 'http://[hidden]@a.test/in', 'https://[hidden]@a.test:8443/in'])(
  'a stored password does not follow the hook to %s',
  (moved) => expect(httpKind.restore!({ url: moved }, stored).url).toBe(moved),
);

test.each([
  ['https://a.test/in', 'https://A.test:8443/new', 'k'],
  ['http://a.test/in', 'https://a.test/in', 'k'],
  ['http://a.test/in', 'http://a.test:81/in', 'k'],
  ['https://a.test/in', 'http://a.test/in', '[hidden]'],
  ['https://a.test/in', 'https://b.test/in', '[hidden]'],
  ['https://a.test/in', 'https://sub.a.test/in', '[hidden]'],
  ['https://a.test/in', 'https://a.test@b.test/in', '[hidden]'],
  ['https://a.test/in', 'https://b.test\\@a.test/in', '[hidden]'],
  ['https://a.test/in', 'nonsense', '[hidden]'],
])('a header stored for %s, at %s, is %s', (from, to, value) => {
  const moved = { url: to, headers: { 'X-Key': '[hidden]' } };
  expect(httpKind.restore!(moved, { ...stored, url: from }).headers).toEqual({ 'X-Key': value });
});

test('a pasted URL loses its white space, and a pasted secret is not repaired', async () => {
  const input = Json.trusted(JSON.stringify({ url: ` ${url}\n`, secret: `${newSecret()} `, headers: null }));
  const config = parseShape(httpKind.config, input);
  expect(config.url).toBe(url);
  await expect(check(config)).rejects.toThrow('config.secret must be');
});
