import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Json } from '#contracts';
import { patchIn, pathsIn, urlsIn } from './target-lists.js';

const target = fc.stringMatching(/^[\w$&*'./张-]{1,8}$/).map((text) => `https://${text}`);

test.each([
  [
    'a patch',
    patchIn('a'),
    (files: string[]) => files.map((file) => ` *** Add File: ${file}\r\n+ https://a\n`).join(''),
  ],
  ['a list', pathsIn('a'), (paths: string[]) => paths],
  ['a text', urlsIn('a'), (urls: string[]) => `Read ${urls.join('\u00a0and\n')} now`],
])('replacing one target in %s leaves the others', (_, list, write) => {
  fc.assert(
    fc.property(fc.array(target, { minLength: 1 }), fc.nat(), target, (targets, pick, replacement) => {
      const [value, index] = [Json.of(write(targets)), pick % targets.length];
      expect(list.read(value)).toEqual(targets);
      expect(list.read(list.replace(value, index, replacement)!)).toEqual(targets.with(index, replacement));
    }),
    { seed: 19 },
  );
});

test('a target that would become two is refused', () => {
  expect(patchIn('a').replace(Json.of('*** Add File: a'), 0, 'b\n*** Add File: c')).toBeUndefined();
  expect(urlsIn('a').replace(Json.of('https://a'), 0, 'https://b https://c')).toBeUndefined();
});
