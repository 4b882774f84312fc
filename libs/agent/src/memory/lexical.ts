import { setImmediate as pause } from 'node:timers/promises';
import { type MemoryEntry, wordingOf } from './entry.js';
import { sortByScore } from './ranking.js';
import { termsOf, termWeight } from './terms.js';

// BM25's usual constants.
const BM25_K1 = 1.2;
const BM25_B = 0.75;
/** An entry that scores less than this share of the best is a chance match. */
const MIN_SHARE = 0.2;
const ENTRIES_BETWEEN_PAUSES = 25;

/** The entries that share words with the query, the best first by BM25. */
export async function rankByWords<Entry extends MemoryEntry>(query: string, entries: Entry[]): Promise<Entry[]> {
  const wanted = new Set(termsOf(query));
  if (wanted.size === 0) return [];
  const documentCounts = new Map<string, number>();
  const counted: { counts: Map<string, number>; length: number }[] = [];
  for (const entry of entries) {
    const terms = termsOf(wordingOf(entry));
    const counts = new Map<string, number>();
    for (const term of terms) if (wanted.has(term)) counts.set(term, (counts.get(term) ?? 0) + 1);
    for (const term of counts.keys()) documentCounts.set(term, (documentCounts.get(term) ?? 0) + 1);
    if (counted.push({ counts, length: terms.length }) % ENTRIES_BETWEEN_PAUSES === 0) await pause();
  }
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
