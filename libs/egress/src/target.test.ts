import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startEgress } from '../test/listeners.js';
import { LOOPBACK_NETWORKS, parseNetworks } from './networks.js';
import { hideCredentials, parseTarget } from './target.js';

const basic = (text: string) => `Basic ${Buffer.from(text).toString('base64')}`;

test.each([
  ["https://a.test/x%2fy?p=a%2Fb&q='1'+%zz#top", "/x%2fy?p=a%2Fb&q='1'+%zz"],
  ['  https://a.test?q=张 三\n', '/?q=%E5%BC%A0%20%E4%B8%89'],
  ['https://a.test/#a?b', '/'],
])('%j is requested as %s', (url, path) => expect(parseTarget(url).path).toBe(path));

test.each([
  ['u:p%40ss%2F', 'u:p@ss/'],
  ['u:p@ss', 'u:p@ss'],
  ['u:100%', 'u:100%'],
  ['token', 'token:'],
  ['张:三', '张:三'],
])('the credentials %s mean %s', (written, meant) => {
  expect(parseTarget(`https://${written}@a.test/`).authorization).toBe(basic(meant));
});

test.each([
  ['https://u:p@ss@a.test/x@y?z=@', 'https://[hidden]@a.test/x@y?z=@'],
  ['https:u:p@a.test', 'https:[hidden]@a.test'],
  ['ht\ttps:\\\\u:p@a.test', 'https:\\\\[hidden]@a.test'],
  ['//u:p@a.test', '//[hidden]@a.test'],
  ['https://u:p/ss@a.test', 'https://[hidden]@a.test'],
  ['https://a.test/@me', 'https://a.test/@me'],
  ['/me@home', '/me@home'],
])('%j is shown as %s', (url, shown) => expect(hideCredentials(url)).toBe(shown));

test('any password is sent exactly and never shown', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), (password) => {
      const url = `https://u:${encodeURIComponent(password)}@a.test/x`;
      expect(parseTarget(url).authorization).toBe(basic(`u:${password}`));
      expect(hideCredentials(url)).toBe('https://[hidden]@a.test/x');
    }),
    { seed: 1 },
  );
});

test.each([
  '127.0.0.1',
  '2130706433',
  '0x7f000001',
  '0177.0.0.1',
  '127.1',
  '127.0.0.1.',
  '①②⑦.0.0.1',
  '[::1]',
  '[::ffff:127.0.0.1]',
  'LOCALHOST.',
  'app.localhost',
])('a URL to %s can be saved only where loopback is allowed', (host) => {
  const url = `http://u:hunter2@${host}/`;
  const refusal = startEgress({ allowNetworks: [] }).checkUrl(url);
  expect(refusal).toContain('HOOKLINE_ALLOW_NETWORKS');
  expect(refusal).not.toContain('hunter2');
  expect(startEgress({ allowNetworks: LOOPBACK_NETWORKS }).checkUrl(url)).toBeUndefined();
});

test('names are saved without a lookup, and localhost needs only one family', () => {
  const egress = startEgress({ allowNetworks: parseNetworks('127.0.0.0/8') });
  expect(egress.checkUrl('https://unknown.test/')).toBeUndefined();
  expect(egress.checkUrl('http://localhost:3000/')).toBeUndefined();
});

test.each([
  ['u:hunter2@a.test', 'must start with http'],
  ['ftp://u:hunter2@a.test', 'must start with http'],
  ['https://u:hunter2/@a.test', 'percent-encode'],
  ['https://u:hunter2@a.test:0', 'port'],
  [`https://u:hunter2@a.test/${'x'.repeat(4096)}`, 'longer than 4096'],
])('unusable URL %# is refused without being repeated', (url, message) => {
  const refusal = startEgress().checkUrl(url);
  expect(refusal).toContain(message);
  expect(refusal).not.toContain('hunter2');
});
