import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chordEvents, type InputEvent, type Layout, packEvents, typingEvents } from './input-events.js';

const UP = 0x2;
/** Has "@" on AltGr+Q, as a German keyboard does, and nothing else. */
const layout: Layout = { keyFor: (unit) => (unit === 0x40 ? 0x651 : -1), scanCodeOf: () => 0 };
const keys = (events: InputEvent[]) => events.flatMap((event) => ('key' in event ? [event] : []));
const strokes = (events: InputEvent[]) => keys(events).map(({ key, flags }) => (flags & UP ? -key : key));

test('any text is sent whole, and never split inside a character', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), (text) => {
      const sent = typingEvents(text, layout).map((events) =>
        String.fromCharCode(...keys(events).flatMap(({ scan, flags }) => (flags & UP ? [] : [scan]))),
      );
      expect(sent).toEqual(Array.from(text));
    }),
    { seed: 7 },
  );
});

test.each(['\n', '\r\n', '\r'])('the line end %j is one Enter', (text) => {
  expect(strokes(typingEvents(text, layout).flat())).toEqual([0x0d, -0x0d]);
});

test('Ctrl+C works on a layout with no Latin letters, and keys go up in reverse', () => {
  expect(strokes(chordEvents({ modifiers: ['ctrl'], key: 'c' }, layout))).toEqual([0x11, 0x43, -0x43, -0x11]);
});

test('a character brings the modifiers that its layout needs, each once', () => {
  const pressed = strokes(chordEvents({ modifiers: ['ctrl'], key: '@' }, layout));
  expect(pressed).toEqual([0x11, 0x12, 0x51, -0x51, -0x12, -0x11]);
});

test('a chord on a character that no key makes is refused', () => {
  expect(() => chordEvents({ modifiers: ['ctrl'], key: 'é' }, layout)).toThrow('no key for "é"');
});

test.each([
  [8, 40],
  [4, 28],
])('with pointers of %i bytes an INPUT has %i', (pointerBytes, size) => {
  const packed = packEvents([{ mouse: 2 }, { key: 0x41, scan: 0x1e, flags: UP }], pointerBytes);
  expect(packed).toHaveLength(2 * size);
  expect(packed.readUInt32LE(pointerBytes + 12)).toBe(2);
  expect(packed.readUInt32LE(size)).toBe(1);
  expect(packed.toString('hex', size + pointerBytes, size + pointerBytes + 8)).toBe('41001e0002000000');
});
