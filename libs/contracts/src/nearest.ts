import { distance } from 'fastest-levenshtein';

const MAX_LENGTH = 200;
const LONG_NAME = 8;

function normalizeName(word: string): string {
  return word.toLowerCase().replaceAll(/[_-]/g, '');
}

/** The known word that `word` is most likely a typo of, if any is close. */
export function closestMatch(word: string, known: Iterable<string>): string | undefined {
  if (word.length > MAX_LENGTH) return undefined;
  const typed = normalizeName(word);
  let best: string | undefined;
  let least = Infinity;
  for (const candidate of known) {
    const folded = normalizeName(candidate);
    const allowed = Math.min(3, Math.max(1, Math.floor(Math.max(typed.length, folded.length) / 3)));
    if (Math.abs(typed.length - folded.length) > allowed) continue;
    const edits = isTransposition(typed, folded) ? 1 : distance(typed, folded);
    if (edits <= allowed && edits < least && edits < folded.length) {
      best = candidate;
      least = edits;
    }
  }
  return best;
}

/**
 * Stricter than `closestMatch`, for places where unknown words are allowed: `context` and `roles` are not typos of
 * `content` and `role`. A wrong letter or a plural counts as a typo only in a long name.
 */
export function isMisspelling(word: string, known: string): boolean {
  if (word === known || word.length > MAX_LENGTH) return false;
  const [typed, meant] = [normalizeName(word), normalizeName(known)];
  if (typed === meant || isTransposition(typed, meant)) return true;
  if (meant.length < 4 || distance(typed, meant) > 1) return false;
  return meant.length >= LONG_NAME || (typed.length !== meant.length && typed !== `${meant}s`);
}

/** Swapping two adjacent letters is one typo, though its edit distance is two. */
function isTransposition(a: string, b: string): boolean {
  if (a.length !== b.length || a === b) return false;
  let at = 0;
  while (a[at] === b[at]) at++;
  return a[at] === b[at + 1] && a[at + 1] === b[at] && a.slice(at + 2) === b.slice(at + 2);
}
