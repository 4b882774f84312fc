import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Json, userIdOf } from '#contracts';
import { toPeerId, toSessionId, toSpeakerId } from './names.js';

const tricky = fc.constantFrom('a', 'A', ':', '/', '-', '.', '@', 'ext-', 'YQ', '__self', '\ud83d', '\ufffd', '张');
const name = fc.oneof(
  fc.string({ unit: tricky, minLength: 1, maxLength: 4 }),
  fc.string({ unit: 'binary', minLength: 1, maxLength: 300, size: 'max' }),
);
const names = fc.uniqueArray(name, { minLength: 20, maxLength: 50 });

test('sessions get ids that are safe in a path, and shared with no other session or tenant', () => {
  const property = fc.property(names, (keys) => {
    const ids = keys.flatMap((key) => [toSessionId('ten_a', key), toSessionId('ten_b', key)]);
    expect(new Set(ids).size).toBe(ids.length);
    expect(ids.filter((id) => !/^[a-z\d-]{1,90}$/i.test(id))).toEqual([]);
  });
  fc.assert(property, { seed: 1 });
});

test('users get peer ids that OpenViking takes, and shared with nobody', () => {
  const property = fc.property(names, (users) => {
    const peers = [...new Set([...users, ...users.map(toPeerId)])].map(toPeerId);
    expect(new Set(peers).size).toBe(peers.length);
    expect(peers.filter((id) => !/^[\w.@-]{1,128}$/.test(id) || /^\.\.?$|@.*@|^__self$/.test(id))).toEqual([]);
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ['42', '42'],
  ['"42"', '42'],
  ['0', '0'],
  ['9007199254740993', '9007199254740993'],
  ['"ann@example.com"', 'ann@example.com'],
  ['"qq:7"', 'ext-cXE6Nw'],
  ['"Con"', 'ext-Q29u'],
  ['"aux.1"', 'ext-YXV4LjE'],
  ['"connie"', 'connie'],
  ['"Jr."', 'ext-SnIu'],
  ['".ann"', '.ann'],
  ['".path.ovlock"', 'ext-LnBhdGgub3Zsb2Nr'],
  ['" "', undefined],
  ['null', undefined],
  ['{"id":1}', undefined],
])('the userId %s is the speaker %s', (userId, speaker) => {
  const id = userIdOf(Json.parse(`{"userId":${userId}}`, 8));
  expect(id === null ? undefined : toSpeakerId({ key: 'k', id })).toBe(speaker);
});

test('users whose ids were redacted get peer ids of their own, which no id can take', () => {
  const peers = [toSpeakerId({ key: 'a' }), toSpeakerId({ key: 'b' }), toSpeakerId({ key: 'a' }, 'shop.')];
  expect(new Set([...peers, ...peers.map(toPeerId)]).size).toBe(6);
  expect(peers.filter((id) => !/^[\w.-]{1,128}$/.test(id))).toEqual([]);
});
