import { type Pausable, runToCompletion, type WorkMeter } from '../pace.js';
import { compilePattern } from '../pattern.js';
import { type CutTest, type Finder, type Label, type LabelFinder, outsideSpans } from './matcher.js';
import { Automaton, CHARACTERS_BETWEEN_SKIPS, knownTransition, type Transition } from './automaton.js';
import { type Instruction, MAX_PREFIX_LENGTH, OP, type Program } from './program.js';

const STEPS_BETWEEN_YIELDS = 20_000;
const NEW_TRANSITION_STEPS = 30;
const FREE_TRANSITIONS = 20_000;
const CHARACTERS_PER_TRANSITION = 50;
/** A nonsense word: a pattern that matches it is taken to match any word. */
const ANY_WORD = 'qzjxkvwq';
/** The names of a message's text: in an event's data, and in its reply. */
const MESSAGE_TEXT_NAMES = ['content', 'text'];

interface Search {
  spans: number[];
  /** In a text that may go on: where the earliest match begins that more text could make, extend or undo. */
  undecidedFrom: number;
  /** The work since it last yielded. */
  steps: number;
}

/**
 * A tenant's RE2 pattern. re2js compiles it, and the search is run here, because the library's own cannot be
 * paused: on a large event it would hold up every other request.
 */
export class Re2Pattern implements Finder {
  readonly labelled?: LabelFinder;
  readonly matchesAnyWord: boolean;
  readonly labelsMessageText: boolean;
  readonly #automaton: Automaton;
  /** Texts that every match contains. */
  readonly #required: string[];

  /** Throws if the pattern is malformed or too large. */
  constructor(source: string, maxWeight?: number) {
    const { program, required } = compilePattern(source, maxWeight);
    this.#automaton = new Automaton(program);
    this.#required = required;
    this.labelled = createLabelFinder(this, program);
    this.matchesAnyWord = this.mayMatch(ANY_WORD) && runToCompletion(this.find(ANY_WORD)).length > 0;
    this.labelsMessageText = MESSAGE_TEXT_NAMES.some((name) => this.#mayLabel(name));
  }

  mayMatch(text: string): boolean {
    for (const literal of this.#required) if (!text.includes(literal)) return false;
    return this.#automaton.nextStart(text, 0) >= 0;
  }

  *find(text: string): Pausable<number[]> {
    return (yield* this.#search(text, true)).spans;
  }

  *findCuts(text: string, meter: WorkMeter): Pausable<CutTest> {
    const { spans, undecidedFrom, steps } = yield* this.#search(text, false);
    if (meter.due(steps)) yield;
    const isOutside = outsideSpans(spans);
    return (at) => at < undecidedFrom && isOutside(at) && this.#startsAlike(text, at);
  }

  skipsWords(text: string): boolean {
    const { spans, undecidedFrom } = runToCompletion(this.#search(text, false));
    return spans.length === 0 && undecidedFrom === text.length;
  }

  /** Whether the same matches may begin at this character if the text starts there. `^` and `\b` can tell. */
  #startsAlike(text: string, at: number): boolean {
    const rune = text.charCodeAt(at);
    const stepAfter = (code: number): Transition => {
      const idle = this.#automaton.idleAfter(code);
      return knownTransition(idle, rune) ?? this.#automaton.advance(idle, rune, true);
    };
    return stepAfter(-1).to === stepAfter(at > 0 ? text.charCodeAt(at - 1) : -1).to;
  }

  /** Whether a match may begin in this name and run on into its value. */
  #mayLabel(name: string): boolean {
    if (!this.labelled?.mayMatch(name)) return false;
    return FORMS.some(([before, between]) => {
      const { undecidedFrom } = runToCompletion(this.#search(before + name + between, false));
      return undecidedFrom < before.length + name.length;
    });
  }

  /** All candidate matches advance together, so one search reads each character once. */
  *#search(text: string, isWhole: boolean): Pausable<Search> {
    const spans: number[] = [];
    /** Where the matches of each origin began. */
    const starts: number[] = [];
    let steps = 0;
    let remembered = 0;
    for (let at = 0; at < text.length;) {
      const from = at;
      at = isWhole ? this.#automaton.nextStart(text, at) : this.#nextPartialStart(text, at);
      if (at < 0) break;
      steps += (at - from) >> 2;
      let state = this.#automaton.idleAfter(at > 0 ? text.charCodeAt(at - 1) : -1);
      let matchStart = -1;
      let matchEnd = -1;
      const readAtLeastTo = Math.min(at + CHARACTERS_BETWEEN_SKIPS, text.length);
      do {
        if (!isWhole && at === text.length) return { spans, undecidedFrom: starts[0] as number, steps };
        const rune = at < text.length ? (text.codePointAt(at) as number) : -1;
        let transition = knownTransition(state, rune);
        if (!transition) {
          // Remembering costs more than the step, so it stops where the states keep being new.
          const remembers = remembered < FREE_TRANSITIONS + at / CHARACTERS_PER_TRANSITION;
          if (remembers) remembered++;
          transition = this.#automaton.advance(state, rune, remembers);
          steps += NEW_TRANSITION_STEPS + this.#automaton.lastSteps;
        }
        const { kept, matched } = transition;
        starts[state.nextOrigin] = at;
        if (matched >= 0) {
          matchStart = starts[matched] as number;
          matchEnd = at;
        }
        for (let origin = 0; origin < kept.length; origin++) starts[origin] = starts[kept[origin] as number] as number;
        state = transition.to;
        at += widthOf(rune);
        if ((steps += 1 + kept.length) > STEPS_BETWEEN_YIELDS) {
          steps = 0;
          yield;
        }
      } while (state.pcs.length > 0 || (matchStart < 0 && at < readAtLeastTo));
      if (matchStart < 0) continue;
      if (matchEnd > matchStart) spans.push(matchStart, matchEnd);
      at = matchEnd > matchStart ? matchEnd : matchEnd + widthOf(text.codePointAt(matchEnd) ?? -1);
    }
    return { spans, undecidedFrom: text.length, steps };
  }

  /** Skipping ahead would miss a match whose first few characters have not all come. */
  #nextPartialStart(text: string, from: number): number {
    let tail = text.length - 2 * MAX_PREFIX_LENGTH;
    if (tail <= from) return from;
    tail -= widthOf(text.codePointAt(tail - 1) as number) - 1;
    const start = this.#automaton.nextStart(text, from);
    return start < 0 ? tail : Math.min(start, tail);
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
