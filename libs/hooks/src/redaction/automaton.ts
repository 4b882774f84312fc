// Remembers the steps of a Pike VM, which makes it a lazy DFA: a step that has been taken before is one look-up, however
// many alternatives the pattern has. Without it, a list of 200 words tries 200 threads at every character.
//
// A state is the list of live threads, best first. It cannot hold where each thread's match began, or no state would
// ever repeat. So threads that began at the same place share an "origin", numbered from 0; the search keeps the place of
// each origin, and a transition says which origins live on.
//
// Some patterns have a vast number of states, so all patterns share one memory budget, and start afresh when it is spent.

import {
  buildPrefixRegExp,
  conditionsBetween,
  contextOf,
  type Instruction,
  OP,
  type Program,
  Threads,
} from './program.js';

const MAX_BYTES = 16 * 1024 * 1024;
/** Rough sizes on the heap. */
const [STATE_BYTES, THREAD_BYTES, TRANSITION_BYTES, ORIGIN_BYTES] = [1300, 32, 200, 8];

export interface State {
  readonly pcs: readonly number[];
  /** Of each thread. They never fall, since a match that began earlier is better. */
  readonly origins: readonly number[];
  /** The number for a match that begins at the next character. */
  readonly nextOrigin: number;
  /** Stands for the character before. */
  readonly context: number;
  /** A match has been found, so no new one begins. */
  readonly hasMatched: boolean;
  /** Its transitions by code point, where -1 is the end of the text. A list is several times quicker than a Map. */
  ascii: (Transition | undefined)[] | undefined;
  others: Map<number, Transition> | undefined;
}

export interface Transition {
  readonly to: State;
  /** For each origin of the new state, its number in the old one. */
  readonly kept: readonly number[];
  /** The origin of the match that ends before this character, or -1. */
  readonly matched: number;
}

type States = Map<string | number, State>;

const inUse = new Set<States>();
let usedBytes = 0;

const NO_TRANSITIONS = Array.from<Transition | undefined>({ length: 0x80 });

function isAscii(rune: number): boolean {
  return rune >= 0 && rune < 0x80;
}

/** The transition, if it is remembered. */
export function knownTransition(from: State, rune: number): Transition | undefined {
  return isAscii(rune) ? from.ascii?.[rune] : from.others?.get(rune);
}

/** Skipping ahead costs as much as reading a few characters, and where anything may start a match it skips nothing. */
export const CHARACTERS_BETWEEN_SKIPS = 32;

export class Automaton {
  readonly #states: States = new Map();
  #threads?: Threads;
  #prefix?: RegExp;

  constructor(private readonly program: Program) {}

  /** How many instructions the last `advance` visited. */
  get lastSteps(): number {
    return this.#threads?.steps ?? 0;
  }

  /** Skips ahead, by a native search, to the next place where a match could start; -1 if there is none. */
  nextStart(text: string, from: number): number {
    const prefix = (this.#prefix ??= buildPrefixRegExp(this.program));
    prefix.lastIndex = from;
    return prefix.exec(text)?.index ?? -1;
  }

  /** The state with no live thread, after that UTF-16 unit; -1 is the start of the text. */
  idleAfter(code: number): State {
    const context = contextOf(code);
    return this.#states.get(context) ?? this.#remember(context, newState([], [], context, false));
  }

  /** Takes one step of the VM. */
  advance(from: State, rune: number, remembers: boolean): Transition {
    const { inst, start } = this.program;
    const threads = (this.#threads ??= new Threads(this.program));
    const conditions = conditionsBetween(from.context, rune);
    threads.clear();
    for (const [index, pc] of from.pcs.entries()) threads.add(pc, from.origins[index] as number, conditions);
    if (!from.hasMatched) threads.add(start, from.nextOrigin, conditions);

    const pcs: number[] = [];
    const origins: number[] = [];
    const kept: number[] = [];
    let matched = -1;
    // The threads after one that matches have lower priority and are dropped. Earlier ones may find a better match.
    for (let index = 0; index < threads.size && matched < 0; index++) {
      const instruction = inst[threads.pcs[index] as number] as Instruction;
      const origin = threads.origins[index] as number;
      if (instruction.op === OP.match) matched = origin;
      else if (rune >= 0 && instruction.matchRune(rune)) {
        if (kept.at(-1) !== origin) kept.push(origin);
        pcs.push(instruction.out);
        origins.push(kept.length - 1);
      }
    }

    const to = newState(pcs, origins, contextOf(rune), from.hasMatched || matched >= 0);
    if (!remembers) return { to, kept, matched };
    const key = `${to.context} ${to.hasMatched} ${pcs.join()} ${origins.join()}`;
    const known = pcs.length === 0 && !to.hasMatched ? this.idleAfter(rune) : this.#states.get(key);
    const transition = { to: known ?? this.#remember(key, to), kept, matched };
    if (isAscii(rune)) (from.ascii ??= NO_TRANSITIONS.slice())[rune] = transition;
    else (from.others ??= new Map()).set(rune, transition);
    spend(TRANSITION_BYTES + ORIGIN_BYTES * kept.length);
    return transition;
  }

  #remember(key: string | number, state: State): State {
    spend(STATE_BYTES + THREAD_BYTES * state.pcs.length);
    inUse.add(this.#states.set(key, state));
    return state;
  }
}

function newState(pcs: number[], origins: number[], context: number, hasMatched: boolean): State {
  return {
    pcs,
    origins,
    nextOrigin: (origins.at(-1) ?? -1) + 1,
    context,
    hasMatched,
    ascii: undefined,
    others: undefined,
  };
}

function spend(bytes: number): void {
  if ((usedBytes += bytes) <= MAX_BYTES) return;
  for (const states of inUse) {
    // A paused search holds one state, which would keep all the others alive.
    for (const state of states.values()) state.ascii = state.others = undefined;
    states.clear();
  }
  inUse.clear();
  usedBytes = bytes;
}
