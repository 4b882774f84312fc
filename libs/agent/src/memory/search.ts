import { stemmer } from 'stemmer';
import { foldText } from '#contracts/display';
import { Pacer } from '#hooks';
import { type MemoryEntry, memoryText } from './entry.js';

/** Scripts that put no spaces between words, or attach particles to them. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const RUNS = new RegExp(String.raw`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`, 'gu');
const HAN = /^\p{sc=Han}$/u;
const CONTRACTION = /(?<=[a-z])['’](?:s|t|d|m|re|ve|ll)\b/g;

const STOP_WORDS = new Set(
  `a about am an and any are as at be been but by can could did do does for from had has have he her his how i if in is
  it its me my of on or our please she should so than that the their them then there these they this to us was we were
  what when where which who why will with would you your`.split(/\s+/),
);
const STOP_CHARACTERS = new Set('的了是我你您他她它们們在和与與吗嗎呢吧啊什么麼这這那哪有个個一不也都就很请請');

/** Word stems. Scripts without spaces give character bigrams, and Chinese also single characters. */
export function tokenize(text: string): string[] {
  const terms: string[] = [];
  for (const [run, unspaced] of foldText(text).replace(CONTRACTION, '').matchAll(RUNS)) {
    if (unspaced) addBigrams(Array.from(run), terms);
    else if (!STOP_WORDS.has(run)) terms.push(stem(run));
  }
  return terms;
}

/** A lone Chinese character may be a word, but is more often a part of some other. */
function termWeight(term: string): number {
  return HAN.test(term) ? 0.3 : 1;
}

function addBigrams(characters: string[], terms: string[]): void {
  for (const [index, character] of characters.entries()) {
    const next = characters[index + 1];
    const isStop = STOP_CHARACTERS.has(character);
    if (!isStop && (characters.length === 1 || HAN.test(character))) terms.push(character);
    if (next && !(isStop && STOP_CHARACTERS.has(next))) terms.push(character + next);
  }
}

const ENGLISH = /^[a-z]{3,30}$/;

/**
 * Porter's stemmer leaves some related words apart. A second pass joins `status` with `statuses` and `deploy` with
 * `deployment`, and dropping a last `i` joins `allergy` with `allergic`. Stems are never stored, so this may change.
 */
export function stem(word: string): string {
  return ENGLISH.test(word) ? stemmer(stemmer(word)).replace(/(?<=...)i$/, '') : word;
}

// BM25's usual constants.
const BM25_K1 = 1.2;
const BM25_B = 0.75;
/** An entry that scores less than this share of the best is a chance match. */
const MIN_SHARE = 0.2;

/** The entries that share words with the query, the best first by BM25. */
export async function rankByWords<Entry extends MemoryEntry>(
  query: string,
  entries: Entry[],
  pacer = new Pacer(),
): Promise<Entry[]> {
  const wanted = new Set(tokenize(query));
  if (wanted.size === 0) return [];
  const documentCounts = new Map<string, number>();
  const counted = await pacer.map(entries, (entry) => {
    const terms = tokenize(memoryText(entry));
    const counts = new Map<string, number>();
    for (const term of terms) if (wanted.has(term)) counts.set(term, (counts.get(term) ?? 0) + 1);
    for (const term of counts.keys()) documentCounts.set(term, (documentCounts.get(term) ?? 0) + 1);
    return { counts, length: terms.length };
  });
  const meanLength = counted.reduce((sum, { length }) => sum + length, 0) / counted.length;
  const scores = counted.map(({ counts, length }) => {
    const damping = BM25_K1 * (1 - BM25_B + (BM25_B * length) / meanLength);
    let score = 0;
    for (const [term, count] of counts) {
      const idf = Math.log((entries.length + 1) / ((documentCounts.get(term) as number) + 0.5));
      score += (termWeight(term) * idf * count) / (count + damping);
    }
    return score;
  });
  return sortByScore(entries, scores, MIN_SHARE * Math.max(0, ...scores));
}

/** Embedding models differ, so this only drops what is clearly unrelated. */
const MIN_SIMILARITY = 0.25;

/** One byte per dimension: a search reads all of a user's vectors, and needs only their direction. */
export function quantizeVector(vector: readonly number[]): Int8Array {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  return Int8Array.from(vector, (value) => Math.round((value / largest) * 127));
}

export function cosineSimilarity(a: Int8Array, b: Int8Array): number {
  let [product, squaresA, squaresB] = [0, 0, 0];
  for (let index = 0; index < a.length; index++) {
    const x = a[index] as number;
    const y = b[index] as number;
    product += x * y;
    squaresA += x * x;
    squaresB += y * y;
  }
  return product && product / Math.sqrt(squaresA * squaresB);
}

/** The entries near the query, the nearest first. One with no vector of the query's size is left out. */
export function rankByMeaning<Entry extends { vector: Int8Array | null }>(query: Int8Array, entries: Entry[]): Entry[] {
  const scores = entries.map(({ vector }) => (vector?.length === query.length ? cosineSimilarity(query, vector) : 0));
  return sortByScore(entries, scores, MIN_SIMILARITY);
}

/** Kept low, so that the top of one ranking beats an item that is far down in two. */
const RANK_OFFSET = 2;

/** The items that score above the floor. Ties keep their order. */
function sortByScore<Item>(items: Item[], scores: number[], floor: number): Item[] {
  return items
    .map((item, index) => ({ item, score: scores[index] as number }))
    .filter(({ score }) => score > floor)
    .toSorted((a, b) => b.score - a.score)
    .map(({ item }) => item);
}

/** Merges rankings whose scores cannot be compared, by reciprocal rank. The earlier ranking wins a tie. */
export function fuseRankings<Item>(rankings: Item[][]): Item[] {
  const scores = new Map<Item, number>();
  for (const ranking of rankings)
    for (const [rank, item] of ranking.entries()) scores.set(item, (scores.get(item) ?? 0) + 1 / (rank + RANK_OFFSET));
  return sortByScore([...scores.keys()], [...scores.values()], 0);
}
