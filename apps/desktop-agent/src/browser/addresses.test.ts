import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseTypedUrl, sanitizeUrl, whyUrlIsRefused } from './addresses.js';

const DEVTOOLS = 'http://127.0.0.1:9222';
const refusal = (typed: string) => whyUrlIsRefused(parseTypedUrl(typed)!.href, DEVTOOLS);

test.each([
  'file:///notes.txt',
  ' FILE:///notes.txt',
  'C:\\notes.txt',
  'chrome://settings',
  'javascript:alert(1)',
  'view-source:https://example.com',
  'data:text/html,hi',
  'about:version',
  'http://127.0.0.1:9222/json',
  'localhost:9222',
  'http://a.localhost.:9222',
  'http://[::1]:9222',
  'http://0x7f.1:9222',
])('%s is refused', (typed) => expect(refusal(typed)).toBeDefined());

test.each([
  ['about:blank', 'about:blank'],
  [' example.com/a ', 'https://example.com/a'],
  ['example.com:9222', 'https://example.com:9222/'],
  ['localhost:3000', 'http://localhost:3000/'],
])('%s opens %s', (typed, url) => {
  expect(parseTypedUrl(typed)?.href).toBe(url);
  expect(refusal(typed)).toBeUndefined();
});

test('a shown address keeps all but its credentials', () => {
  const secrets = fc.string({ minLength: 1, unit: 'grapheme' }).map(encodeURIComponent);
  fc.assert(
    fc.property(secrets, (secret) => {
      expect(sanitizeUrl(`https://me:${secret}@a.example/@x?q=1&api_key=${secret}#access_token=${secret}`)).toBe(
        'https://a.example/@x?q=1&api_key=hidden#access_token=hidden',
      );
    }),
    { seed: 7 },
  );
});
