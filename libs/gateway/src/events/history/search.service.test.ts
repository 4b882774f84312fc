import fc from 'fast-check';
import { expect, test } from 'vitest';
import { textMatcher } from './search.service.js';

const stored = (data: string) => Buffer.from(`{"id":"evt_1","type":"a.b","sessionKey":null,"data":${data}}`);
const inAscii = (json: string) =>
  json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

test('text is found however its sender escaped it', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme', minLength: 1 }), (text) => {
      const json = JSON.stringify({ content: `1 ${text} 2` });
      for (const data of [json, inAscii(json), json.replaceAll('/', '\\/')]) {
        expect(textMatcher(text)(stored(data))).toBe(true);
      }
    }),
    { seed: 8 },
  );
});

test("case does not count, digits are exact, and the envelope's own words are not searched", () => {
  const body = stored('{"city":"Z\\u00dcRICH","id":9007199254740993}');
  const found = ['zürich', '9007199254740993', '"city":"z', '9007199254740992', 'sessionKey', 'null', '%'].filter(
    (text) => textMatcher(text)(body),
  );
  expect(found).toEqual(['zürich', '9007199254740993', '"city":"z']);
});
