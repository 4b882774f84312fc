import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NameScanner } from './name-scanner.js';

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
        const scanner = new NameScanner();
        for (let at = 0; at < bytes.length; at += size) scanner.read(bytes.subarray(at, at + size));
        expect(scanner.name).toBe(name ?? undefined);
      },
    ),
    { seed: 1 },
  );
});
