/** The operations of a compiled RE2 pattern. re2js does not export them; a property test holds the two together. */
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
const NEWLINE = 10;

/** Which of `^`, `$`, `\b` and their like hold before the character at `at`. */
export function conditionsAt(text: string, at: number): number {
  const before = at > 0 ? text.charCodeAt(at - 1) : -1;
  const after = at < text.length ? text.charCodeAt(at) : -1;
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

/** The instructions that are live at one place in the text, best first, each with where its match began. */
export class Threads {
  size = 0;
  readonly pcs: Int32Array;
  readonly starts: Int32Array;
  /** How many instructions have been visited, as a measure of work. */
  steps = 0;
  readonly #seen: Int32Array;
  readonly #stack: number[] = [];
  #round = 1;

  constructor(private readonly program: Program) {
    const { length } = program.inst;
    this.pcs = new Int32Array(length);
    this.starts = new Int32Array(length);
    this.#seen = new Int32Array(length);
  }

  clear(): void {
    this.size = 0;
    this.#round++;
  }

  /** Adds all that `from` leads to without reading a character. */
  add(from: number, start: number, conditions: number): void {
    for (let pc: number | undefined = from; pc !== undefined; pc = this.#stack.pop()) {
      while (this.#seen[pc] !== this.#round) {
        this.#seen[pc] = this.#round;
        this.steps++;
        const { op, out, arg } = this.program.inst[pc] as Instruction;
        if (op === OP.match || op >= OP.rune) {
          this.pcs[this.size] = pc;
          this.starts[this.size++] = start;
          break;
        }
        if (op === OP.fail || (op === OP.emptyWidth && (arg & ~conditions) !== 0)) break;
        if (op === OP.alt || op === OP.altMatch) this.#stack.push(arg);
        pc = out;
      }
    }
  }
}
