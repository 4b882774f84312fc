import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EchoMask } from './echo-mask.js';
import { hiddenPathFault, hideUrl, restoreUrl, secretsInUrl } from './url-secrets.js';

test.each([
  ['https://a.example', 'https://a.example'],
  ['https://a.example:8443/', 'https://a.example:8443/'],
  ['https://a.example/T1/B2?x=1', 'https://a.example/[hidden]'],
  ['https://a.example?key=1', 'https://a.example/[hidden]'],
  ['https://ann:p@ss@[::1]:1#key', 'https://[hidden]@[::1]:1/[hidden]'],
  [String.raw`HTTP:\\a.example\key`, String.raw`HTTP:\\a.example/[hidden]`],
  ['ht\ntps:a.example/key', 'https:a.example/[hidden]'],
])('%j is shown as %j', (url, shown) => {
  expect(hideUrl(url)).toBe(shown);
});

test('a hidden URL keeps no secret, comes back whole, and is refused for any other address', () => {
  const urls = fc.webUrl({ withQueryParameters: true, withFragments: true, authoritySettings: { withUserInfo: true } });
  fc.assert(
    fc.property(urls, fc.constantFrom('/', '?k=', '#'), (start, joint) => {
      const url = `${start}${joint}S3CRET`;
      expect(hideUrl(url)).not.toContain('S3CRET');
      expect(restoreUrl(hideUrl(url), url)).toBe(url);
      expect(hiddenPathFault(restoreUrl(hideUrl(url), 'https://other.invalid/path'))).toBeDefined();
    }),
    { seed: 1 },
  );
});

test("an echo loses the URL's tokens, and keeps its plain words", () => {
  const mask = new EchoMask(secretsInUrl('https://a.example/webhooks/Xy12ab34cd?key=k%2B9876543'));
  const masked = mask.apply(Buffer.from('no webhooks for Xy12ab34cd or k+9876543 at /webhooks/Xy12ab34cd'), false);
  expect(masked.toString()).toBe('no webhooks for [hidden] or [hidden] at [hidden]');
});
