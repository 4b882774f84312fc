import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HostList } from './host-list.js';

test.each([
  ['example.com', 'example.com', true],
  ['example.com', 'api.example.com.', true],
  ['example.com', 'notexample.com', false],
  ['.Example.COM.', 'example.com', true],
  ['*.example.com', 'a.b.example.com', true],
  ['a.test, example.com\tb.test,,', 'example.com', true],
  ['example.com:443', 'example.com', true],
  ['example.com:8443', 'example.com', false],
  ['bücher.test', 'xn--bcher-kva.test', true],
  ['*', 'example.com', true],
  ['localhost,*', '10.1.2.3', true],
  ['10.0.0.0/8', '10.1.2.3', true],
  ['10.0.0.0/8', '::ffff:a01:203', true],
  ['10.0.0.0/8', '10.example.com', false],
  ['10.1.2.3:443', '10.1.2.3', true],
  ['2.3', '10.1.2.3', false],
  ['::1', '::1', true],
  ['[0:0::1]:443', '::1', true],
  ['[::1]:80', '::1', false],
  ['fd00::/8', 'fd12::5', true],
  ['', 'example.com', false],
  ['<local>, 10.0.0.0/99, ., http://, example.com/path', 'example.com', false],
])('%j has %s on port 443: %s', (list, hostname, expected) => {
  expect(new HostList(list).has(hostname, 443)).toBe(expected);
});

test('an entry that is not understood changes nothing for the others', () => {
  const junk = fc.string({ unit: 'binary-ascii' }).filter((text) => !text.includes('*'));
  const property = fc.property(junk, (text) => {
    const list = new HostList(`${text},listed.example`);
    expect([list.has('a.listed.example', 80), list.has('unlisted.invalid', 80)]).toEqual([true, false]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
