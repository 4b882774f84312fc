import type { Dice } from './dice.js';
import { jsonText, ODD_NUMBERS, ODD_TEXTS, withOddValue } from './odd-values.js';

const MARKS = [...Array.from(' \t\n\r!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~0aé\u0301'), '{{', '${', '\\"', ' - '];
const PIECES = [...MARKS, ...ODD_TEXTS, ...ODD_NUMBERS];

function cut(text: string, dice: Dice): [before: string, piece: string, after: string] {
  const start = dice.below(text.length + 1);
  const end = start + dice.pick([1, 1, 2, 3, 5, 8, 20]);
  return [text.slice(0, start), text.slice(start, end), text.slice(end)];
}

export function mutated(text: string, dice: Dice): string {
  const [before, piece, after] = cut(text, dice);
  return dice.pick([
    () => before,
    () => before + after,
    () => before + dice.pick(PIECES) + after,
    () => before + dice.pick(PIECES) + piece + after,
    () => before + piece + piece + after,
    () => before + cut(text, dice)[1] + after,
    () => text.replace(/\d+/g, (digits) => (dice.oneIn(3) ? dice.pick(ODD_NUMBERS) : digits)),
  ])();
}

/** Noise, or a valid text with a few faults. JSON often stays JSON, to get past the syntax. */
export function shortText(valid: readonly (string | object)[], dice: Dice): string {
  if (dice.oneIn(10)) return Array.from({ length: dice.below(20) }, () => dice.pick(PIECES)).join('');
  const sample = dice.pick(valid);
  if (typeof sample !== 'string' && !dice.oneIn(3)) return jsonText(withOddValue(sample, dice));
  let text = textOf(sample);
  for (let count = dice.pick([1, 1, 2, 4]); count > 0; count--) text = mutated(text, dice);
  return text;
}

/** One piece repeated up to `length`, which is what makes a scan that starts over take quadratic time. */
export function longText(valid: readonly (string | object)[], length: number, dice: Dice): string {
  const [before, own, after] = cut(textOf(dice.pick(valid)), dice);
  const piece = dice.pick([own, own, own, ' ', dice.pick(MARKS)]) || 'a';
  const count = Math.max(1, Math.floor((length - before.length - after.length - 1) / piece.length));
  return before + piece.repeat(count) + dice.pick([after, after, '!']);
}

export function textOf(sample: string | object): string {
  return typeof sample === 'string' ? sample : jsonText(sample);
}
