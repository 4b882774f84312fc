import type { Pausable } from '../pace.js';
import type { Finder, Label, LabelFinder } from './finder.js';
import { type Instruction, OP, type Program } from './program.js';

/** The ways to write a name and its value in a string: before the name, between the two, and after the value. */
const FORMS = [
  ['', '=', ''],
  ['', ' = ', ''],
  ['', '="', '"'],
  ['', ':', ''],
  ['', ': ', ''],
  ['"', '":', ''],
  ['"', '": ', ''],
  ['"', '":"', '"'],
  ['"', '": "', '"'],
] as const;
const OPTION_FORMS = [...FORMS, ['', ' ', '']] as const;
const LETTER = /^\p{L}$/u;

/**
 * Lets a pattern such as `password=\S+` find `{"password": …}`. Only names that the pattern spells out count:
 * `\S{20,}` would otherwise take any value with a long name.
 */
export function labelFinderOf(finder: Finder, program: Program): LabelFinder | undefined {
  const takes = (character: string): boolean =>
    program.inst.some((each) => each.op >= OP.rune && each.matchRune(character.charCodeAt(0)));
  const words = takes('=') || takes(':') || (takes('-') && takes(' ')) ? wordsOf(program) : [];
  if (words.length === 0) return undefined;
  const spelled = new RegExp(words.join('|'), 'iu');
  return {
    mayMatch: (json) => spelled.test(json),
    *find({ names }: Label, value: string): Pausable<number[]> {
      let longest = 0;
      for (const name of names.filter((each) => spelled.test(each))) {
        for (const [before, between, after] of name.startsWith('-') ? OPTION_FORMS : FORMS) {
          const start = before + name + between;
          const pair = start + value + after;
          const spans = finder.mayMatch(pair) ? yield* finder.find(pair) : [];
          const reaching = spans.findIndex((at) => at > start.length);
          const startsInName = reaching % 2 === 1 && (spans[reaching - 1] as number) < before.length + name.length;
          if (startsInName) longest = Math.max(longest, (spans[reaching] as number) - start.length);
          yield;
        }
      }
      return longest > 0 && value !== '' ? [0, Math.min(longest, value.length)] : [];
    },
  };
}

/** The runs of two or more literal letters in a pattern. */
function wordsOf({ inst }: Program): string[] {
  const letterOf = (instruction: Instruction | undefined): string | undefined => {
    if (!instruction || instruction.op < OP.rune || instruction.runes.length !== 1) return undefined;
    return LETTER.exec(String.fromCodePoint(instruction.runes[0] as number))?.[0];
  };
  const letters = inst.filter((each) => letterOf(each) !== undefined);
  const following = new Set(letters.map(({ out }) => inst[out]));
  const words = new Set<string>();
  for (const first of letters.filter((each) => !following.has(each))) {
    let word = '';
    for (let at = first; letterOf(at) !== undefined; at = inst[at.out] as Instruction) word += letterOf(at);
    if (word.length > 1) words.add(word);
  }
  return [...words];
}
