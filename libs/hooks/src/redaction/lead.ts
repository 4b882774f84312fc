import { type Instruction, OP, type Program, Threads } from './program.js';

const MAX_LENGTH = 12;
const MAX_BRANCHES = 64;
const MAX_RANGES = 4;
const ANY_CONDITION = -1;
const FOLDS_CASE = 1;
const BEYOND_ASCII = String.raw`\x80-\u{10ffff}`;

/**
 * A native expression that holds wherever a match could start: one class for each of the first few characters.
 * With no repeat and no choice in it, it cannot backtrack.
 */
export function leadOf(program: Program): RegExp {
  const threads = new Threads(program);
  let source = '';
  let heads = [program.start];
  for (let length = 0; length < MAX_LENGTH; length++) {
    threads.clear();
    for (const pc of heads) threads.add(pc, 0, ANY_CONDITION);
    const live = Array.from(threads.pcs.subarray(0, threads.size), (pc) => program.inst[pc] as Instruction);
    if (live.length > MAX_BRANCHES || live.some(({ op }) => op === OP.match)) break;
    source += `[${[...new Set(live.flatMap(rangesOf))].join('')}]`;
    heads = live.map(({ out }) => out);
  }
  return new RegExp(source, 'gu');
}

/** The ranges of a class that takes at least what the instruction takes. */
function rangesOf(instruction: Instruction): string[] {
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
