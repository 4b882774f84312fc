import { expect, test } from 'vitest';
import { exactText, prettyPrint, parseExact, rawJson, stringifyExact } from './exact.js';

test.each(['{"2":1.10,"1":9007199254740993}', '{"__proto__":{"a":1e2}}', '{"a":1,"a":2}', '"\\u00e9"'])(
  '%s is shown and sent as it was written',
  (data) => {
    const { items } = parseExact<{ items: object[] }>(`{"items":[{"data":${data}}]}`);
    expect(exactText(items[0]!, 'data')).toBe(data);
    expect(prettyPrint(data).replace(/\s/g, '')).toBe(data);
    expect(stringifyExact({ unset: undefined, list: [rawJson(data), undefined] })).toBe(`{"list":[${data},null]}`);
  },
);
