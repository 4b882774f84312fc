import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Json } from '#contracts';
import { planRewrite } from './request-rewrite.js';

const plan = (texts: string[], originals: object[], judged: object[]) =>
  planRewrite(texts, Json.of(originals).items()!, Json.of(judged).items()!);
const said = (role: string, content: unknown) => ({ role, content });

test('each text gets the change of its own message, also among equal ones', () => {
  const word = fc.constantFrom('', 'a', 'b');
  const message = fc.record({
    isList: fc.boolean(),
    pairs: fc.array(fc.tuple(word, word), { minLength: 1, maxLength: 3 }),
  });
  const property = fc.property(fc.array(message), (given) => {
    const messages = given.map(({ isList, pairs }) => ({ isList, pairs: isList ? pairs : pairs.slice(0, 1) }));
    const texts = (side: 0 | 1) => messages.flatMap(({ pairs }) => pairs.map((pair) => pair[side]));
    const rows = (side: 0 | 1) =>
      messages.map(({ isList, pairs }) =>
        said('user', isList ? pairs.map((pair) => ({ type: 'text', text: pair[side] })) : pairs[0]![side]),
      );
    expect(plan(texts(0), rows(0), rows(1))).toMatchObject({ texts: texts(1), strays: [], messages: undefined });
  });
  fc.assert(property, { seed: 1 });
});

test('messages are needed for a changed text that LiteLLM did not list, even if it listed an equal one', () => {
  const originals = [said('tool', 'x'), said('user', 'x')];
  expect(plan(['x'], originals, [said('tool', 'withheld'), said('user', 'x')]).messages).toHaveLength(2);
  expect(plan(['x'], originals, originals).messages).toBeUndefined();
});

test('thinking that was changed is left out, and the rest keeps its signature', () => {
  const turn = (...texts: string[]) => ({
    ...said('assistant', 'Hi'),
    thinking_blocks: texts.map((thinking) => ({ type: 'thinking', thinking, signature: 's' })),
  });
  const { messages } = plan(['Hi'], [turn('secret', 'plain')], [turn('[redacted]', 'plain')]);
  expect(messages?.map(({ value }) => value)).toEqual([turn('plain')]);
});
