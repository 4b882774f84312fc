import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MEMORY_LIMITS, type RecalledEntry } from './entry.js';
import { toKnowledgeEntry, memoriesForPrompt } from './format.js';
import {
  quantizeVector,
  cosineSimilarity,
  fuseRankings,
  rankByMeaning,
  rankByWords,
  stem,
  tokenize,
} from './search.js';

const SEEDED = { seed: 5, numRuns: 200 };
const entry = (text: string): RecalledEntry => ({ kind: 'memory', key: null, text, createdAt: null });

describe('a search by words', () => {
  const entries = [
    'Is allergic to peanuts.',
    'Runs marathons in the spring.',
    'Prefers the Café on Hauptstraße.',
    "Ann's sister studies in Lyon.",
    '我对花生过敏',
    '我养了一只猫，叫小白',
    '下周三去上海出差，住在浦东',
    '平时用iPhone15拍照',
    'コーヒーが好きです',
    '서울에서 살고 있어요',
  ].map(entry);
  const found = async (query: string) => (await rankByWords(query, entries)).map(({ text }) => text);

  test.each([
    ['any allergies?', 'Is allergic to peanuts.'],
    ['ＰＥＡＮＵＴ', 'Is allergic to peanuts.'],
    ['pea\u00adnuts', 'Is allergic to peanuts.'],
    ['when am I running a marathon', 'Runs marathons in the spring.'],
    ['cafe', 'Prefers the Café on Hauptstraße.'],
    ['cafe\u0301', 'Prefers the Café on Hauptstraße.'],
    ['HAUPTSTRASSE', 'Prefers the Café on Hauptstraße.'],
    ['Ann’s', "Ann's sister studies in Lyon."],
    ['我对什么过敏？', '我对花生过敏'],
    ['我的猫叫什么', '我养了一只猫，叫小白'],
    ['猫', '我养了一只猫，叫小白'],
    ['什么时候去上海', '下周三去上海出差，住在浦东'],
    ['iphone15', '平时用iPhone15拍照'],
    ['ｺｰﾋｰ', 'コーヒーが好きです'],
    ['서울', '서울에서 살고 있어요'],
  ])('for %s finds %s alone', async (query, text) => expect(await found(query)).toEqual([text]));

  test.each(['what is the weather', '你是我的', '?!', ''])('for "%s" finds nothing', async (query) =>
    expect(await found(query)).toEqual([]),
  );

  test('counts a rare word for more than a common one', async () => {
    const notes = ['project meeting', 'project review', 'project plan', 'zeppelin ride'].map(entry);
    expect((await rankByWords('project zeppelin', notes))[0]).toBe(notes[3]);
  });

  test('finds any text that has a term by itself', () =>
    fc.assert(
      fc.asyncProperty(fc.string({ unit: 'binary' }), async (text) => {
        expect(await rankByWords(text, [entry(text)])).toHaveLength(Math.min(tokenize(text).length, 1));
      }),
      SEEDED,
    ));

  test.each([
    'city cities',
    'study studies studied studying',
    'class classes',
    'move moves moved moving',
    'stop stops stopped stopping',
    'deploy deploys deployed deployment',
    'status statuses',
    'meeting meetings meet',
  ])('takes these for one word: %s', (forms) => expect(new Set(forms.split(' ').map(stem)).size).toBe(1));
});

test('compacting vectors keeps the angle between them', () => {
  const vector = fc.array(fc.integer({ min: -1000, max: 1000 }), { minLength: 64, maxLength: 64 });
  const dot = (a: number[], b: number[]) => a.reduce((sum, value, index) => sum + value * b[index]!, 0);
  fc.assert(
    fc.property(vector, vector, (a, b) => {
      const exact = dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
      expect(Math.abs(cosineSimilarity(quantizeVector(a), quantizeVector(b)) - exact)).toBeLessThan(0.02);
    }),
    SEEDED,
  );
});

test('a search by meaning leaves out what is unrelated or cannot be compared', () => {
  const [near, nearer, ...rest] = [
    [1, 1],
    [9, 1],
    [0, 1],
    [0, 0],
    [1, 0, 0],
  ].map((each) => ({ vector: quantizeVector(each) }));
  expect(rankByMeaning(quantizeVector([1, 0]), [near!, nearer!, ...rest, { vector: null }])).toEqual([nearer, near]);
});

test('merged rankings hold each item once, and first what both rank well', () => {
  expect(
    fuseRankings([
      ['a', 'b'],
      ['c', 'b'],
    ]),
  ).toEqual(['b', 'a', 'c']);
});

test('the prompt gets the whole profile, and other entries only while they fit', () => {
  const profile = [{ kind: 'profile', key: 'name', text: 'Ann' } as const];
  const relevant = ['x'.repeat(2000), ...Array.from({ length: 20 }, (_, index) => `note ${index}`)].map(entry);
  const memories = memoriesForPrompt(profile, relevant, 500);
  expect(memories[0]).toContain('name: Ann');
  expect(memories.slice(1)).toEqual([0, 1, 2, 3, 4, 5, 6].map((index) => `Remembered: note ${index}`));
});

test('a finished task of any length fits an entry', () => {
  const { text } = toKnowledgeEntry('🙂'.repeat(500_000), `start ${'y'.repeat(1_000_000)} end`);
  expect(text.length).toBeLessThanOrEqual(MEMORY_LIMITS.knowledge.characters);
  expect(text).toMatch(/^🙂.*start.*end$/su);
});
