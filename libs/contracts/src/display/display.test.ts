import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sessionKeyOf, sessionName, escapeInvisible, visibleName, wordsMatcher } from './index.js';

const UNSEEN = ['\u202e', '\u2066', '\u200b', '\u00ad', '\u00a0', '\u3164', '\ufe0f', '\u{e0041}', '\u0085', '\ud83d'];

test('visible JSON means the same, and has nothing left that cannot be seen', () => {
  const text = fc.string({ unit: fc.constantFrom(...UNSEEN, '\\', '"', '\n', 'u', ' ', '张') });
  fc.assert(
    fc.property(fc.dictionary(text, text), (value) => {
      const shown = escapeInvisible(JSON.stringify(value, null, '\t'));
      expect(JSON.parse(shown)).toEqual(value);
      expect(shown).toMatch(/^[\t\n -~张]*$/);
    }),
    { seed: 5 },
  );
});

test('a name that only looks like another is shown as different', () => {
  const names = ['refund', 'refund ', 'refund\n', 're\u200bfund', 're\\u200bfund'];
  expect(names.map(visibleName)).toEqual(['refund', '"refund "', '"refund\\n"', 're\\u200bfund', '"re\\\\u200bfund"']);
});

test("a session's name leads back to its key", () => {
  const channels = [{ id: 'chn_1', name: 'my shop' }];
  for (const key of ['chn_1:user:42', 'chn_1:group:-100:7', 'chn_2:user:42', 'a b'])
    expect(sessionKeyOf(sessionName(key, channels), channels)).toBe(key);
});

test('words are found in part, whatever their case, accents and spacing', () => {
  const found = ['Münch', 'MUNCH  lives', 'Mu\u0308nchen', 'in Mün…', 'Berlin'].map((typed) =>
    wordsMatcher(typed)('Lives\nin München'),
  );
  expect(found).toEqual([true, true, true, true, false]);
});
