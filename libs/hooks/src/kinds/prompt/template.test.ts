import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Envelope, Json } from '#contracts';
import { checkTemplate, tagEventData, parseTemplate } from './template.js';

const envelopeOf = (data: Json) =>
  Envelope.of({
    id: 'evt_1',
    type: 'a.b',
    timestamp: '2026-01-01T00:00:00.000Z',
    sessionKey: null,
    actor: { type: 'key', id: 'key_1', name: 'bot' },
    metadata: Json.EMPTY_OBJECT,
    data,
    reply: null,
    verdict: null,
  });

test.each([
  ['Is it rude?', 'Is it rude?', ['event']],
  ['See $ARGUMENTS, {{event}}', 'See [event data "event"], [event data "event"]', ['event']],
  ['{{ event.data.items[0].名 }}', '[event data "data.items.0.名"]', ['data.items.0.名']],
  ['Say {"a":{"b":1}} or {{"a":1}} to \\{{name}}', 'Say {"a":{"b":1}} or {{"a":1}} to {{name}}', ['event']],
])('%j becomes instructions and names of data', (prompt, instructions, names) => {
  expect(parseTemplate(prompt)).toEqual({ instructions, names });
});

test.each([
  ['{{content}}', 'start it with one of'],
  ['{{metdata.userId}}', 'did you mean "metadata"'],
  ['{{data.content | upper}}', 'not a path'],
  ['{{#if data}}', 'not a path'],
  [Array.from({ length: 33 }, (_, n) => `{{data.f${n}}}`).join(), 'more than 32'],
])('%j is refused', (prompt, words) => {
  expect(() => parseTemplate(prompt)).toThrow(words);
});

test('values keep their digits, and a missing one is marked so', () => {
  const template = parseTemplate('{{data.ids[1]}} {{data.constructor}} {{data.ids.length}}');
  const marked = tagEventData(template, envelopeOf(Json.trusted('{"ids":[1,9007199254740993]}')));
  expect(marked.replaceAll(/event-data-\w+/g, 'T').split('\n')).toEqual([
    '<T name="data.ids.1">',
    '9007199254740993',
    '</T>',
    '<T name="data.constructor" missing="true"/>',
    '<T name="data.ids.length" missing="true"/>',
  ]);
});

test('text arrives exactly, and cannot close its marking even by copying an earlier one', () => {
  const template = parseTemplate('{{data}}');
  const earlier = tagEventData(template, envelopeOf(Json.of('')));
  const pieces = fc.oneof(fc.string(), fc.constantFrom(earlier, '</event-data>', '$&', '{{event}}', '\n'));
  const property = fc.property(fc.array(pieces), (parts) => {
    const text = parts.join('');
    const marked = tagEventData(template, envelopeOf(Json.of(text)));
    const tag = /^<(\S+)/.exec(marked)![1]!;
    expect(marked.split(tag)).toEqual(['<', ` name="data">\n${text}\n</`, '>']);
  });
  fc.assert(property, { seed: 1 });
});

test("a placeholder for a field that the hook's events cannot have is refused, naming the right one", () => {
  expect(() => checkTemplate('Judge {{data.tool_input.command}}.', ['tool.*'])).toThrow('data.toolInput?');
  expect(checkTemplate('Judge {{data.tool_input}} of {{id}}, {{event}}.', ['order.paid'])).toEqual([]);
  expect(checkTemplate('Judge {{data.content[0].text}} and {{data.context}}.', ['message.*'])).toEqual([]);
});
