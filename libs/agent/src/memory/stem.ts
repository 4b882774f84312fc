import { stemmer } from 'stemmer';

const ENGLISH = /^[a-z]{3,30}$/;

/**
 * Porter's stemmer leaves some related words apart. A second pass joins `status` with `statuses` and `deploy` with
 * `deployment`, and dropping a last `i` joins `allergy` with `allergic`. Stems are never stored, so this may change.
 */
export function stem(word: string): string {
  return ENGLISH.test(word) ? stemmer(stemmer(word)).replace(/(?<=...)i$/, '') : word;
}
