/** The opcodes of a compiled RE2 pattern. re2js does not export them; a property test checks that we agree with it. */
export const OP = { alt: 1, altMatch: 2, capture: 3, emptyWidth: 4, fail: 5, match: 6, nop: 7, rune: 8 } as const;

export interface Instruction {
  op: number;
  out: number;
  arg: number;
  /** One code point, or the first and last of each range. */
  runes: ArrayLike<number>;
  matchRune(rune: number): boolean;
}

export interface Program {
  inst: Instruction[];
  start: number;
}

const [BEGIN_LINE, END_LINE, BEGIN_TEXT, END_TEXT, BOUNDARY, NO_BOUNDARY] = [1, 2, 4, 8, 16, 32];
const [NEWLINE, SPACE, LETTER] = [0x0a, 0x20, 0x61];

/** One character for all those that `conditionsBetween` treats alike. */
export function contextOf(code: number): number {
  return code < 0 || code === NEWLINE ? code : isWord(code) ? LETTER : SPACE;
}

/** Which of `^`, `$`, `\b` and their like hold between two characters; -1 is either end of the text. */
export function conditionsBetween(before: number, after: number): number {
  return (
    (before < 0 ? BEGIN_TEXT | BEGIN_LINE : before === NEWLINE ? BEGIN_LINE : 0) |
    (after < 0 ? END_TEXT | END_LINE : after === NEWLINE ? END_LINE : 0) |
    (isWord(before) === isWord(after) ? NO_BOUNDARY : BOUNDARY)
  );
}

function isWord(code: number): boolean {
  const lower = code | 0x20;
  return (lower >= 0x61 && lower <= 0x7a) || (code >= 0x30 && code <= 0x39) || code === 0x5f;
}

/** The instructions that are live at one place in the text, best first, each with the origin of its match. */
export class Threads {
  size = 0;
  readonly pcs: Int32Array;
  readonly origins: Int32Array;
  /** How many instructions have been visited since `clear`, as a measure of work. */
  steps = 0;
  /** The round in which each instruction was last visited. A pattern's rounds over its life can exceed 32 bits. */
  readonly #seen: Float64Array;
  readonly #stack: number[] = [];
  #round = 1;

  constructor(private readonly program: Program) {
    const { length } = program.inst;
    this.pcs = new Int32Array(length);
    this.origins = new Int32Array(length);
    this.#seen = new Float64Array(length);
  }

  clear(): void {
    this.size = this.steps = 0;
    this.#round++;
  }

  /** Adds all that `from` leads to without reading a character. */
  add(from: number, origin: number, conditions: number): void {
    for (let pc: number | undefined = from; pc !== undefined; pc = this.#stack.pop()) {
      while (this.#seen[pc] !== this.#round) {
        this.#seen[pc] = this.#round;
        this.steps++;
        const { op, out, arg } = this.program.inst[pc] as Instruction;
        if (op === OP.match || op >= OP.rune) {
          this.pcs[this.size] = pc;
          this.origins[this.size++] = origin;
          break;
        }
        if (op === OP.fail || (op === OP.emptyWidth && (arg & ~conditions) !== 0)) break;
        if (op === OP.alt || op === OP.altMatch) this.#stack.push(arg);
        pc = out;
      }
    }
  }
}

/** In code points. */
export const MAX_PREFIX_LENGTH = 12;
const MAX_BRANCHES = 64;
const MAX_RANGES = 4;
const ANY_CONDITION = -1;
const FOLDS_CASE = 1;
const BEYOND_ASCII = String.raw`\x80-\u{10ffff}`;

/**
 * A native RegExp that matches wherever a match of the program could start: one character class for each of the first
 * few characters. It has no repetition or alternation, so it cannot backtrack.
 */
export function buildPrefixRegExp(program: Program): RegExp {
  const threads = new Threads(program);
  let source = '';
  let heads = [program.start];
  for (let length = 0; length < MAX_PREFIX_LENGTH; length++) {
    threads.clear();
    for (const pc of heads) threads.add(pc, 0, ANY_CONDITION);
    const live = Array.from(threads.pcs.subarray(0, threads.size), (pc) => program.inst[pc] as Instruction);
    if (live.length > MAX_BRANCHES || live.some(({ op }) => op === OP.match)) break;
    source += `[${[...new Set(live.flatMap(characterRanges))].join('')}]`;
    heads = live.map(({ out }) => out);
  }
  return new RegExp(source, 'gu');
}

/** The ranges of a character class that accepts at least what the instruction accepts. */
function characterRanges(instruction: Instruction): string[] {
  const { runes, arg } = instruction;
  const ranges: string[] = [];
  if (runes.length === 1 && (arg & FOLDS_CASE) === 0) return [range(runes[0] as number, runes[0] as number)];
  if (runes.length > 1 && runes.length <= 2 * MAX_RANGES) {
    for (let at = 0; at < runes.length; at += 2) ranges.push(range(runes[at] as number, runes[at + 1] as number));
    return ranges;
  }
  for (let code = 0; code < 0x80; code++) if (instruction.matchRune(code)) ranges.push(range(code, code));
  return [...ranges, BEYOND_ASCII];
}

function range(first: number, last: number): string {
  return `\\u{${first.toString(16)}}-\\u{${last.toString(16)}}`;
}
