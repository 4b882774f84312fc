import { fold } from '#contracts/display';
import { stem } from './stem.js';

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
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const [run, unspaced] of fold(text).replace(CONTRACTION, '').matchAll(RUNS)) {
    if (unspaced) addBigrams(Array.from(run), terms);
    else if (!STOP_WORDS.has(run)) terms.push(stem(run));
  }
  return terms;
}

/** A lone Chinese character may be a word, but is more often a part of some other. */
export function termWeight(term: string): number {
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
