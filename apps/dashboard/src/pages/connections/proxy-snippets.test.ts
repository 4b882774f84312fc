import fc from 'fast-check';
import { expect, test } from 'vitest';
import { proxySnippets, proxyUrl } from './proxy-snippets.js';

const ORIGIN = 'https://hookline.example';
const piece = fc.oneof(fc.constantFrom(...`'"\\\`$%/?#!()* \n.`), fc.string({ unit: 'binary', maxLength: 2 }));
const anyName = fc
  .array(piece, { minLength: 1 })
  .map((pieces) => pieces.join(''))
  .filter((name) => !/^\.{0,2}$/.test(name));

test('any name is one segment of the URL, which needs no escaping in any language', () => {
  fc.assert(
    fc.property(anyName, (name) => {
      const url = proxyUrl(ORIGIN, { name, kind: 'mcp' })!;
      expect(url).toMatch(/^[\w.~%:/-]+$/);
      expect(new URL(url).pathname.split('/').map(decodeURIComponent)).toEqual(['', 'v1', 'proxy', name, 'mcp']);
      const { mcpServers } = JSON.parse(proxySnippets(url, { name, kind: 'mcp' })['Client config']!);
      expect(Object.entries(mcpServers)).toEqual([
        [expect.stringMatching(/^[\w-]+$/), expect.objectContaining({ url })],
      ]);
    }),
    { seed: 19 },
  );
});

test.each(['.', '..'])('there is no URL for the name %s, since it would lead to another route', (name) => {
  expect(proxyUrl(ORIGIN, { name, kind: 'openai' })).toBeUndefined();
});
