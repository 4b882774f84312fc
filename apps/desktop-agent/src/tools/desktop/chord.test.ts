import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MODIFIERS, NAMED_KEYS } from '../../native/desktop.js';
import { parseChord } from './chord.js';

test.each([
  ['Ctrl+Shift+T', ['ctrl', 'shift'], 't'],
  ['cmd+space', ['meta'], 'space'],
  ['Win + D', ['meta'], 'd'],
  ['esc', [], 'escape'],
  ['⇧⌘P', ['shift', 'meta'], 'p'],
  ['Control+Page_Down', ['ctrl'], 'pagedown'],
  ['alt left arrow', ['alt'], 'left'],
  ['ctrl++', ['ctrl'], '+'],
  ['ctrl+plus', ['ctrl'], '+'],
])('%s is read', (written, modifiers, key) => {
  expect(parseChord(written)).toEqual({ modifiers, key });
});

test.each(['', 'ctrl', 'ctrl+', 'ctrl+shift', 'ctrl+a+b', 'hyper+a', 'f13', 'constructor'])(
  '"%s" is refused',
  (text) => {
    expect(() => parseChord(text)).toThrow(/is not a chord/);
  },
);

test('order, case, separators and full-width forms make no difference', () => {
  const character = fc.integer({ min: 0x21, max: 0x7e }).map((code) => String.fromCharCode(code).toLowerCase());
  const wide = (text: string) => text.replace(/[!-~]/g, (each) => String.fromCharCode(each.charCodeAt(0) + 0xfee0));
  const property = fc.property(
    fc.shuffledSubarray([...MODIFIERS]),
    fc.oneof(character, fc.constantFrom(...NAMED_KEYS)),
    fc.constantFrom('+', ' + ', '-', ' '),
    fc.constantFrom(
      wide,
      (text: string) => text.toUpperCase(),
      (text: string) => ` ${text}\n`,
    ),
    (held, key, separator, style) => {
      const modifiers = MODIFIERS.filter((modifier) => held.includes(modifier));
      expect(parseChord(style([...held, key].join(separator)))).toEqual({ modifiers, key });
    },
  );
  fc.assert(property, { seed: 7, numRuns: 2000 });
});
