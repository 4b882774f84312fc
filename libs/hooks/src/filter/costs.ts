import { type CelValue, isCelList, isCelMap } from '@bufbuild/cel';
import { spend } from './run.js';

/** Characters a step, for what the engine does natively and for what is done one character at a time. */
const SCANNED = 256;
export const COPIED = 16;
/** The engine searches in linear time for a needle up to this long. */
const LINEAR_NEEDLE = 250;

const COMPARISONS = new Set(['_==_', '_!=_', '_<_', '_<=_', '_>_', '_>=_', 'startsWith', 'endsWith']);

function lengthOf(value: CelValue | undefined): number {
  return typeof value === 'string' || value instanceof Uint8Array ? value.length : 0;
}

function sizeOf(value: CelValue | undefined): number {
  return isCelList(value) || isCelMap(value) ? value.size : 0;
}

/** Pays as it walks, since lists that share their items can be far larger than what was paid to build them. */
function spendOnAll(value: CelValue, charactersPerStep: number): void {
  spend(1 + lengthOf(value) / charactersPerStep);
  if (isCelList(value)) for (const item of value) spendOnAll(item, charactersPerStep);
  else if (isCelMap(value)) {
    for (const entry of value) for (const part of entry) spendOnAll(part, charactersPerStep);
  }
}

/** Pays for a call by the size of its operands. A method's target is the first. */
export function spendOnCall(name: string, operands: CelValue[]): void {
  const [first = null, second = null] = operands;
  if (COMPARISONS.has(name)) {
    spend(1 + Math.min(lengthOf(first), lengthOf(second)) / SCANNED);
    if (sizeOf(first) > 0 && sizeOf(first) === sizeOf(second)) spendOnAll(first, SCANNED);
  } else if (name === '@in') {
    if (isCelList(second) && sizeOf(first) > 0) spendOnAll(second, SCANNED);
    else if (isCelMap(second) && typeof first === 'string') spend(1 + first.length / SCANNED);
    else spend(1 + sizeOf(second) * (1 / 4 + lengthOf(first) / SCANNED));
  } else if (name === 'contains' || name === 'indexOf') spendOnSearch(first, second, LINEAR_NEEDLE);
  else if (name === 'lastIndexOf') spendOnSearch(first, second, 0);
  else if (name === 'join' || name === 'format') {
    for (const operand of operands) spendOnAll(operand, COPIED);
    // Each number that is formatted makes an Intl.NumberFormat.
    spend(name === 'join' ? (sizeOf(first) * lengthOf(second)) / COPIED : sizeOf(second) * 100);
  } else if (name === 'matches') spend(1);
  else {
    if (name === 'split' || name === 'replace') spendOnSearch(first, second, LINEAR_NEEDLE);
    // A time zone, the only argument of `getHours` and its like, makes an Intl.DateTimeFormat.
    if (name.startsWith('get') && second !== null) spend(300);
    spend(operands.reduce((steps: number, operand) => steps + lengthOf(operand) / COPIED, 1));
  }
}

function spendOnSearch(text: CelValue, needle: CelValue, linearUpTo: number): void {
  const places = Math.max(0, lengthOf(text) - lengthOf(needle) + 1);
  spend(1 + (lengthOf(needle) + places * Math.max(1, lengthOf(needle) - linearUpTo)) / SCANNED);
}
