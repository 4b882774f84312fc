import { RE2JS } from 're2js';
import type { Pausable } from '../pace.js';
import { checkPatternSize } from '../pattern-size.js';
import type { Finder, LabelFinder } from './finder.js';
import { leadOf } from './lead.js';
import { labelFinderOf } from './pattern-labels.js';
import { conditionsAt, type Instruction, OP, type Program, Threads } from './program.js';

const STEPS_BETWEEN_YIELDS = 20_000;
/** No pattern spells this out. */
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
export class Pattern implements Finder {
  readonly labelled?: LabelFinder;
  readonly matchesAnyWord: boolean;
  readonly #program: Program;
  readonly #lead: RegExp;
  /** Texts that every match contains. */
  readonly #required: string[];

  /** Throws if the pattern is malformed or too large. */
  constructor(source: string) {
    const compiled = RE2JS.compile(source).re2();
    this.#program = compiled.prog as Program;
    checkPatternSize(this.#program.inst.length);
    this.#lead = leadOf(this.#program);
    const prefilter = compiled.prefilter as Prefilter | null;
    const parts = prefilter?.type === ALL_OF ? prefilter.subs : [prefilter];
    this.#required = parts.flatMap((part) => (part?.type === EXACT ? [part.str] : []));
    this.labelled = labelFinderOf(this, this.#program);
    this.matchesAnyWord = this.mayMatch(ANY_WORD) && finish(this.find(ANY_WORD)).length > 0;
  }

  mayMatch(text: string): boolean {
    for (const literal of this.#required) if (!text.includes(literal)) return false;
    return this.#nextStart(text, 0) >= 0;
  }

  /** Pike's method: every way to match advances together, so one search reads each character once. */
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
          // The threads after this one are worse, and those before it may still find better.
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
    this.#lead.lastIndex = from;
    return this.#lead.exec(text)?.index ?? -1;
  }
}

function finish<T>(work: Pausable<T>): T {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

function widthOf(rune: number): number {
  return rune > 0xffff ? 2 : 1;
}
