import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Json } from '#contracts';
import { valueAt, withValueAt } from './json-path.js';
import { plainContent, restoreContent } from './parts.js';
import { keepProtocolFields } from './protocol-fields.js';

const marker = { type: 'ephemeral' };

test('setting an item keeps every other byte of the list', () => {
  const spaces = fc.constantFrom('', ' ', '\n  ');
  const item = fc.tuple(spaces, fc.constantFrom('1.10', '9007199254740993', '"a,]"', '[ 1 ]', '{"a": [ ]}'), spaces);
  const property = fc.property(fc.array(item, { minLength: 1, maxLength: 5 }), fc.nat(), (items, pick) => {
    const at = pick % items.length;
    const textOf = (list: string[][]) => `{"list": [${list.map((each) => each.join('')).join()}]}`;
    const json = Json.parse(textOf(items), 9);
    const changed = withValueAt(json, ['list', at], Json.of('new'));
    expect(changed.text).toBe(textOf(items.with(at, [items[at]![0], '"new"', items[at]![2]])));
    expect(valueAt(changed, ['list', at])?.value).toBe('new');
    expect(withValueAt(json, ['list', at], undefined).text).toBe(textOf(items.toSpliced(at, 1)));
  });
  fc.assert(property, { seed: 19, numRuns: 300 });
});

test('hooks get a lone text block as text, and a change goes back into the block', () => {
  const content = Json.of([{ type: 'text', text: 'old', cache_control: marker }]);
  expect(plainContent(content).value).toBe('old');
  expect(restoreContent(content, Json.of('new'), 'text').value).toEqual([
    { type: 'text', text: 'new', cache_control: marker },
  ]);
});

test('a block with a field that could hold text is shown whole', () => {
  for (const extra of [{ note: 'secret' }, { cache_control: { type: 'ephemeral', note: 'secret' } }]) {
    expect(plainContent(Json.of([{ type: 'text', text: 'hello', ...extra }])).text).toContain('secret');
  }
});

test('cache markers are hidden from hooks, and the last stays last', () => {
  const [a, b] = ['a', 'b'].map((text) => ({ type: 'text', text }));
  const content = Json.of([a, { ...b, cache_control: marker }]);
  expect(plainContent(content).value).toEqual([a, b]);
  expect(restoreContent(content, Json.of('all'), 'text').value).toEqual([
    { type: 'text', text: 'all', cache_control: marker },
  ]);
});

test("a tool's output that a hook made an object goes to the model as JSON text", () => {
  expect(restoreContent(Json.of('old'), Json.of({ total: 1 }), 'text').value).toBe('{"total":1}');
  expect(restoreContent(Json.of('old'), Json.of([1, 2]), 'text').value).toBe('[1,2]');
});

test("redaction leaves the protocol's ids and counts, but not an id in a tool's input", () => {
  const message = (secret: string | number) =>
    Json.of({ created: secret, note: secret, content: [{ id: `toolu_${secret}`, input: { id: secret } }] });
  expect(keepProtocolFields(message('X'), message(1234)).value).toEqual({
    created: 1234,
    note: 'X',
    content: [{ id: 'toolu_1234', input: { id: 'X' } }],
  });
});
