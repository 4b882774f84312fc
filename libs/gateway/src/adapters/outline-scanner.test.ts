import fc from 'fast-check';
import { expect, test } from 'vitest';
import { OutlineScanner } from './outline-scanner.js';

test('finds the top-level name wherever it is and however the text is cut, and no look-alike', () => {
  const decoys = fc.constantFrom({ hook_event_name: 'Stop' }, '","hook_event_name":"Stop', 'hook_event_name', '\\');
  const members = fc.array(fc.oneof(decoys, fc.jsonValue({ maxDepth: 2 })), { maxLength: 4 });
  fc.assert(
    fc.property(
      members,
      fc.option(fc.constant('PreToolUse')),
      fc.integer({ min: 1, max: 40 }),
      (others, name, size) => {
        const bytes = Buffer.from(JSON.stringify({ ...others, hook_event_name: name, last: 'Stop' }, null, size % 3));
        const scanner = new OutlineScanner();
        for (let at = 0; at < bytes.length; at += size) scanner.read(bytes.subarray(at, at + size));
        expect(scanner.outline.hook_event_name).toBe(name);
        expect(scanner.isWhole).toBe(true);
      },
    ),
    { seed: 1 },
  );
});

test('keeps the shape of an object, and of its text only short words', () => {
  const scanner = new OutlineScanner();
  const kept = { type: 'text', cut: false, none: null, file: { isNew: true } };
  scanner.read(Buffer.from(JSON.stringify({ a: [{ b: 1 }], n: -1.5, text: 'a b', long: 'a'.repeat(81), ...kept })));
  expect(scanner.outline).toEqual({ a: [], n: 0, text: '', long: '', ...kept });
});
