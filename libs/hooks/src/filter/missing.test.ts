import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Json } from '#contracts';
import { compileFilter, FilterFailure } from '../filter.js';

function eventWith(data, type = 'order.paid') {
  const actor = { type: 'key', id: 'key_1', name: 'bot' };
  return { type, sessionKey: null, actor, metadata: Json.EMPTY_OBJECT, data: Json.of(data), reply: null };
}

const event = eventWith({ n: 2, s: 'a', none: null, parts: [{ type: 'image' }, { text: 'hi' }] });
const guard = (source, on = event) => compileFilter(source, 'blocking')(on);

const TESTS = [
  'X',
  'X == "a"',
  '"a" == X',
  'X in ["a", "b"]',
  '"a" in X',
  'X.startsWith("a")',
  'data.s.endsWith(X)',
  'X.matches("a")',
  'X.lowerAscii().trim().contains("a")',
  'X < 1',
  'X >= 1',
  '-X * 2 + data.n > 1',
  'size(X) == 0',
  'int(X) <= 1',
  'timestamp(X) < timestamp("2024-01-01T00:00:00Z")',
  'type(X) == string',
  'X.deeper[0] == 1',
  'data[X] == 1',
  'X.exists(x, true)',
  'X.exists_one(x, true)',
  'X.all(x, true)',
  'X.all(x, X.all(y, true))',
  'X.filter(x, true).size() == 0',
  'X.map(x, x) == []',
  '(data.n > 1 ? X : "a") == "a"',
  '(X > 1 ? true : false)',
];

test.each(TESTS)('for a blocking hook %s is false of a missing or null field, and its negation true', (template) => {
  for (const field of ['metadata.plan', 'data["x-y"]', 'data.s.inner', 'data.none', 'sessionKey', 'reply.text']) {
    // Text is no condition, so that is refused.
    if (template === 'X' && field === 'sessionKey') continue;
    const source = template.replaceAll('X', field);
    expect([source, guard(source), guard(`!(${source})`)]).toEqual([source, false, true]);
  }
  expect(compileFilter(`!(${template.replaceAll('X', 'metadata.plan')})`, 'sync')(event)).toBe(false);
});

test.each([
  'metadata.plan != "enterprise"',
  'data.a != data.b && !(data.a == data.b) && [data.a] != [data.b]',
  'data.n == 2 && !data.flag',
  '"a" in [data.absent, data.s]',
  '[data.absent, data.s].exists(x, x == "a")',
  'data.parts.map(part, part.text).exists(text, text == "hi")',
  'data.parts.map(part, part.text).join(" ") != "hi"',
  'data.parts.exists(part, part.text != "hi") && !data.parts.all(part, part.text == "hi")',
  'data.parts.filter(part, part.text == "hi").size() == 1',
  '!has(data.a.b) && !has(data[data.absent].b) && data.none == null',
])('a blocking hook matches: %s', (source) => {
  expect(guard(source)).toBe(true);
});

test('a missing field does not hide a failure', () => {
  expect(guard('data.absent != 1 && data.s > 1')).toBeInstanceOf(FilterFailure);
  expect(guard('!data.s.all(x, true)')).toBeInstanceOf(FilterFailure);
});

test('a blocking filter is plain logic over its tests, and agrees with other hooks where nothing is missing', () => {
  const field = fc.constantFrom('a', 'b', 'c');
  const atom = fc
    .tuple(field, fc.nat(2))
    .chain(([name, n]) =>
      fc.constantFrom(
        { source: `data.${name} == ${n}`, of: (data) => data[name] === n },
        { source: `data.${name} != ${n}`, of: (data) => data[name] !== n },
        { source: `data.${name} + 1 <= ${n}`, of: (data) => typeof data[name] === 'number' && data[name] + 1 <= n },
        { source: `data.${name} in [${n}, 2]`, of: (data) => [n, 2].includes(data[name]) },
        { source: `[0, ${n}].all(x, data.${name} >= x)`, of: (data) => (data[name] ?? -1) >= n },
      ),
    );
  const { condition } = fc.letrec((tie) => ({
    condition: fc.oneof(
      { maxDepth: 3 },
      atom,
      fc
        .tuple(tie('condition'), tie('condition'), tie('condition'))
        .chain(([a, b, c]) =>
          fc.constantFrom(
            { source: `!(${a.source})`, of: (data) => !a.of(data) },
            { source: `(${a.source}) && (${b.source})`, of: (data) => a.of(data) && b.of(data) },
            { source: `(${a.source}) || (${b.source})`, of: (data) => a.of(data) || b.of(data) },
            { source: `(${a.source}) ? (${b.source}) : (${c.source})`, of: (data) => (a.of(data) ? b : c).of(data) },
          ),
        ),
    ),
  }));
  fc.assert(
    fc.property(condition, fc.dictionary(field, fc.option(fc.nat(2))), ({ source, of }, data) => {
      expect([source, guard(source, eventWith(data))]).toEqual([source, of(data)]);
      const whole = { a: data.a ?? 0, b: data.b ?? 1, c: data.c ?? 2 };
      expect(compileFilter(source)(eventWith(whole))).toBe(of(whole));
    }),
    { seed: 14, numRuns: 200 },
  );
});

test.each([
  [{ toolName: 'refund' }, true],
  [{ toolName: 'shop__refund' }, true],
  [{ toolName: 'mcp__shop__refund', tool: { kind: 'mcp' } }, true],
  [{ toolName: 'refund', tool: { name: 'other' } }, false],
  [{ toolName: 'no_refund' }, false],
  [{}, false],
])('data.tool.name is there for a tool event that was posted as %j', (data, expected) => {
  for (const source of ['data.tool.name == "refund"', 'has(data.tool.name) && data["tool"]["name"] == "refund"']) {
    expect(compileFilter(source)(eventWith(data, 'tool.pre_execute'))).toBe(expected);
    expect(compileFilter(source)(eventWith(data))).toBe(false);
  }
});

test.each([
  ['data.toolName == "refund"', true],
  ['data.toolName.lowerAscii() in ["refund", "pay"] && data.toolInput.amount > 100', true],
  [String.raw`data.toolName.matches(r"^\brefund")`, true],
  ['!(data.toolName in ["refund"])', true],
  ['data.toolName == "refund" && data.toolInput.amount < 100', false],
  ['data.toolName == "refund" && data.toolName != "shop__refund"', false],
  ['data.toolName != "shop__refund"', false],
  ['!data.toolName.startsWith("shop__")', false],
  ['data.toolName == "crm__refund"', false],
])('a prefix takes no tool past a guard that names it: %s', (source, expected) => {
  const data = { toolName: 'shop__refund', tool: { name: 'refund' }, toolInput: { amount: 5000 } };
  expect(guard(source, eventWith(data, 'tool.pre_execute'))).toBe(expected);
});
