import type { Pausable } from '../pace.js';
import { compilePattern } from '../pattern.js';
import { Automaton, CHARACTERS_BETWEEN_SKIPS, knownTransition, type State } from '../redaction/automaton.js';
import { charge, SCANNED_PER_STEP, STEPS_BETWEEN_YIELDS } from './cost-meter.js';

const CHARACTERS_PER_STEP = 64;
/** For a transition that the automaton has not taken before, and for the instructions that it visits and keeps. */
const TRANSITION_STEPS = 2;
const [VISITED_PER_STEP, KEPT_PER_STEP] = [64, 16];
/** A long text is first searched for the pattern's literals. The engine does that fast if the needle is short. */
const LONG_TEXT = 1024;
const NEEDLE_LENGTH = 32;
const MAX_NEEDLES = 2;
/** In a shorter one, skipping ahead would not repay the native pattern that it needs. */
const SHORT_TEXT = 128;

interface Search {
  at: number;
  state: State;
}

/** A filter's RE2 pattern. The library's own search cannot be paused, and is slow for one with `\b`, `^` or `$`. */
export class Regex {
  readonly #automaton: Automaton;
  readonly #required: string[];
  readonly #isAnchored: boolean;

  /** Throws if the pattern is malformed or too large. */
  constructor(source: string, maxWeight?: number) {
    const { program, required, isAnchored } = compilePattern(source, maxWeight);
    this.#automaton = new Automaton(program);
    this.#required = isAnchored ? [] : required.slice(0, MAX_NEEDLES).map((literal) => literal.slice(0, NEEDLE_LENGTH));
    this.#isAnchored = isAnchored;
  }

  /** Charges the current evaluation for its work. */
  *test(text: string): Pausable<boolean> {
    for (const literal of this.#required) {
      if (text.length < LONG_TEXT) break;
      charge(text.length / SCANNED_PER_STEP);
      if (!text.includes(literal)) return false;
      yield;
    }
    const search = { at: 0, state: this.#automaton.idleAfter(-1) };
    for (;;) {
      const found = this.#readOn(text, search);
      if (found !== undefined) return found;
      yield;
    }
  }

  /** Undefined if a pause is due. */
  #readOn(text: string, search: Search): boolean | undefined {
    let { at, state } = search;
    let steps = 0;
    let found: boolean | undefined;
    let skipAt = this.#isAnchored || text.length < SHORT_TEXT ? text.length : at;
    while (found === undefined && steps < STEPS_BETWEEN_YIELDS) {
      if (at >= skipAt && at < text.length && state.pcs.length === 0) {
        const start = this.#automaton.nextStart(text, at);
        const to = start < 0 ? text.length : start;
        steps += (to - at) / CHARACTERS_PER_STEP;
        if (to > at) state = this.#automaton.idleAfter(text.charCodeAt(to - 1));
        at = to;
        skipAt = to + CHARACTERS_BETWEEN_SKIPS;
      }
      const rune = at < text.length ? (text.codePointAt(at) as number) : -1;
      let transition = knownTransition(state, rune);
      if (!transition) {
        transition = this.#automaton.advance(state, rune, true);
        steps += TRANSITION_STEPS + this.#automaton.lastSteps / VISITED_PER_STEP + state.pcs.length / KEPT_PER_STEP;
      }
      state = transition.to;
      at += rune > 0xffff ? 2 : 1;
      steps += 1 / CHARACTERS_PER_STEP;
      if (transition.matched >= 0) found = true;
      else if (rune < 0 || (this.#isAnchored && state.pcs.length === 0)) found = false;
    }
    search.at = at;
    search.state = state;
    charge(steps);
    return found;
  }
}
