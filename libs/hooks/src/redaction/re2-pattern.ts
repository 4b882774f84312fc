import { RE2JS } from 're2js';
import { type Pausable, runToCompletion } from '../pace.js';
import { checkPatternSize } from '../pattern-size.js';
import type { Finder, Label, LabelFinder } from './matcher.js';
import { buildPrefixRegExp, conditionsAt, type Instruction, OP, type Program, Threads } from './program.js';

const STEPS_BETWEEN_YIELDS = 20_000;
/** A nonsense word: a pattern that matches it is taken to match any word. */
const ANY_WORD = 'qzjxkvwq';

interface Prefilter {
  str: string;
  type: number;
  subs: Prefilter[];
}
const [EXACT, ALL_OF] = [1, 2];

/**
 * A tenant's RE2 pattern. re2js compiles it, and the search is run here, because the library's own cannot be
 * paused: on a large event it would hold up every other request.
 */
export class Re2Pattern implements Finder {
  readonly labelled?: LabelFinder;
  readonly matchesAnyWord: boolean;
  readonly #program: Program;
  readonly #prefix: RegExp;
  /** Texts that every match contains. */
  readonly #required: string[];

  /** Throws if the pattern is malformed or too large. */
  constructor(source: string) {
    const compiled = RE2JS.compile(source).re2();
    this.#program = compiled.prog as Program;
    checkPatternSize(this.#program.inst.length);
    this.#prefix = buildPrefixRegExp(this.#program);
    const prefilter = compiled.prefilter as Prefilter | null;
    const parts = prefilter?.type === ALL_OF ? prefilter.subs : [prefilter];
    this.#required = parts.flatMap((part) => (part?.type === EXACT ? [part.str] : []));
    this.labelled = createLabelFinder(this, this.#program);
    this.matchesAnyWord = this.mayMatch(ANY_WORD) && runToCompletion(this.find(ANY_WORD)).length > 0;
  }

  mayMatch(text: string): boolean {
    for (const literal of this.#required) if (!text.includes(literal)) return false;
    return this.#nextStart(text, 0) >= 0;
  }

  /** A Pike VM: all candidate matches advance together, so one search reads each character once. */
  *find(text: string): Pausable<number[]> {
    const { inst, start } = this.#program;
    const spans: number[] = [];
    let live = new Threads(this.#program);
    let next = new Threads(this.#program);
    let matchStart = -1;
    let matchEnd = -1;
    for (let at = 0; ;) {
      if (live.size === 0) {
        live.clear();
        if (matchStart >= 0) {
          if (matchEnd > matchStart) spans.push(matchStart, matchEnd);
          at = matchEnd > matchStart ? matchEnd : matchEnd + widthOf(text.codePointAt(matchEnd) ?? -1);
          matchStart = -1;
        }
        at = at < text.length ? this.#nextStart(text, at) : -1;
        if (at < 0) return spans;
      }
      if (matchStart < 0 && at < text.length) live.add(start, at, conditionsAt(text, at));
      const rune = text.codePointAt(at) ?? -1;
      const after = at + widthOf(rune);
      const conditions = conditionsAt(text, after);
      next.clear();
      for (let index = 0; index < live.size; index++) {
        const instruction = inst[live.pcs[index] as number] as Instruction;
        if (instruction.op === OP.match) {
          // Later threads have lower priority and are dropped. Earlier ones may still find a better match.
          matchStart = live.starts[index] as number;
          matchEnd = at;
          break;
        }
        if (rune >= 0 && instruction.matchRune(rune))
          next.add(instruction.out, live.starts[index] as number, conditions);
      }
      const spent = live;
      live = next;
      next = spent;
      at = after;
      if (live.steps + next.steps > STEPS_BETWEEN_YIELDS) {
        live.steps = next.steps = 0;
        yield;
      }
    }
  }

  #nextStart(text: string, from: number): number {
    this.#prefix.lastIndex = from;
    return this.#prefix.exec(text)?.index ?? -1;
  }
}

function widthOf(rune: number): number {
  return rune > 0xffff ? 2 : 1;
}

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
function createLabelFinder(finder: Finder, program: Program): LabelFinder | undefined {
  const takes = (character: string): boolean =>
    program.inst.some((each) => each.op >= OP.rune && each.matchRune(character.charCodeAt(0)));
  const words = takes('=') || takes(':') || (takes('-') && takes(' ')) ? literalWords(program) : [];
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
function literalWords({ inst }: Program): string[] {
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
