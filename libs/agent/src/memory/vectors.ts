import { sortByScore } from './ranking.js';

/** Embedding models differ, so this only drops what is clearly unrelated. */
const MIN_SIMILARITY = 0.25;

/** One byte per dimension: a search reads all of a user's vectors, and needs only their direction. */
export function compact(vector: readonly number[]): Int8Array {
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
