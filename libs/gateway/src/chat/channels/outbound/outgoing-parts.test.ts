import { expect, test } from 'vitest';
import { isId, Json, newId } from '#contracts';
import { partId, splitReply } from './outgoing-parts.js';

const shapeOf = (text: string, metadata: object) =>
  splitReply({ text, source: 'ai', metadata: Json.of(metadata) }, 100).map((part) => [
    part.outgoing.type,
    part.fallbacks,
  ]);

test('the text stands behind a card or a voice, and a picture that is not marked as a card is left out', () => {
  const text = ['text', undefined];
  expect(shapeOf('x'.repeat(150), { cardImage: 'AA', isCardImage: true })).toEqual([['image', 2], text, text]);
  expect(shapeOf('hi', { audio: 'AA' })).toEqual([['voice', 1], text]);
  expect(shapeOf(' ', { audio: 'AA' })).toEqual([['voice', 0]]);
  expect(shapeOf('hi', { cardImage: 'AA', isCardImage: false })).toEqual([text]);
});

test('a reply that would flood the chat is cut, and says so', () => {
  const parts = splitReply({ text: 'x'.repeat(6000), source: 'ai' }, 100);
  expect(parts).toHaveLength(50);
  expect(parts.at(-1)?.outgoing).toMatchObject({ text: '[11 more messages were left out]' });
});

test("parts' ids are valid, distinct, repeatable and in order after their cause", () => {
  const cause = newId('evt');
  const idsFor = (purpose: string) => Array.from({ length: 52 }, (_, index) => partId('evt', cause, purpose, index));
  const ids = idsFor('reply');
  expect(ids.filter((id) => !isId('evt', id))).toEqual([]);
  expect([...ids, cause].toSorted()).toEqual([cause, ...idsFor('reply')]);
  expect(new Set([...ids, ...idsFor('reaction')]).size).toBe(104);
});
