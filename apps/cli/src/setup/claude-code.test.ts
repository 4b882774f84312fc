import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { claudeCodeSettings } from './claude-code.js';

const merge = (text?: string) => claudeCodeSettings.merge(text, 'http://127.0.0.1:4665');
const OURS = JSON.parse(merge().text).hooks;
const THEIRS = { matcher: 'Bash', hooks: [{ type: 'command', command: './check' }] };

function onlyAdds(before: string, after: string) {
  let at = 0;
  return before.split('').every((character) => (at = after.indexOf(character, at) + 1) > 0);
}

test('settings come out as if they had been saved with our hooks in them', () => {
  const hooks = fc.dictionary(fc.constantFrom('PreToolUse', 'Stop', 'Other'), fc.constantFrom([], [THEIRS]));
  const layout = fc.tuple(fc.constantFrom('', '\uFEFF'), fc.constantFrom(0, 2, 4, '\t'), fc.constantFrom('\n', '\r\n'));
  fc.assert(
    fc.property(hooks, fc.jsonValue({ maxDepth: 2 }), layout, (theirs, other, [bom, indent, lineEnd]) => {
      const save = (value: object) =>
        bom + `${JSON.stringify({ z: other, hooks: value, a: 1 }, null, indent)}\n`.replaceAll('\n', lineEnd);
      const expected: Record<string, unknown[]> = { ...theirs };
      for (const event of Object.keys(OURS)) expected[event] = [...(expected[event] ?? []), ...OURS[event]];
      const { text, warnings } = merge(save(theirs));
      expect([text, warnings]).toEqual([save(expected), []]);
      expect(merge(text).text).toBe(text);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test.each([
  '{\n  "allow": ["a",  "b"], "n": 1.10 // kept, too\n}\n',
  '// top\n{\n  "hooks": {\n    "Stop": [ /* none, yet */ ],\n  },\n}',
  '{ // nothing\n}',
  '{"hooks": {"Stop": []}, "hooks": {}}',
  ' \n',
])('%j is only added to', (before) => {
  const { text } = merge(before);
  const errors: [] = [];
  expect(parse(text, errors, { allowTrailingComma: true }).hooks).toEqual(OURS);
  expect(errors).toEqual([]);
  expect(onlyAdds(before.trim(), text)).toBe(true);
  expect(merge(text).text).toBe(text);
});

test('what the user changed in our hook stays', () => {
  const edited = merge().text.replace('"timeout": 600', '"timeout": 900, "statusMessage": "Checking"');
  expect(merge(edited).text).toBe(edited);
});

test('settings under which no hook would run get a warning', () => {
  expect(merge('{"disableAllHooks": true /* for now */}').warnings).toHaveLength(2);
});
