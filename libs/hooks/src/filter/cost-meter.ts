// Limits the work that tenants' filters can do. CEL has no limit of its own.
//
// Work is counted in steps, not in time, so that a filter gives the same result on a busy machine. Every field access,
// call and loop iteration calls `charge` before it does its work. A call's price depends on the size of its operands
// (`chargeForCall`). Once the evaluation is over its allowance, `charge` throws and the filter fails. A search for a
// pattern is charged as it goes, since its worst case is far above its usual cost. It is the one price that varies:
// what the automaton remembers from earlier searches is cheaper.
//
// There are two limits. One filter may use MAX_STEPS, and all the filters of one event share SHARED_STEPS through a
// `FilterBudget`. When that is used up, each remaining filter still gets RESERVED_STEPS.

import { type CelError, celError, type CelValue, isCelList, isCelMap } from '@bufbuild/cel';

/** For one filter. */
export const MAX_STEPS = 250_000;
/** For all the filters of one event. */
const SHARED_STEPS = 2 * MAX_STEPS;
/** Every filter gets at least this much, so that an expensive filter cannot make the simple ones after it fail. */
export const RESERVED_STEPS = 250;

/** About a tenth of a millisecond. */
export const STEPS_BETWEEN_YIELDS = 250;

/** The work that the filters of one event share. */
export class FilterBudget {
  constructor(public used = 0) {}

  /** For filters that run with no pause: about a millisecond, and then each one's reserve. */
  static withoutPauses(): FilterBudget {
    return new FilterBudget(SHARED_STEPS - 10 * STEPS_BETWEEN_YIELDS);
  }

  /** What the next filter may use. */
  get allowance(): number {
    return Math.min(MAX_STEPS, Math.max(SHARED_STEPS - this.used, RESERVED_STEPS));
  }
}

const ERROR_STEPS = 10;

// CEL carries errors as values, so that `a || b` can be true though `a` failed. These two are made only once.
export const MISSING = celError('a field is missing');
export const FAILED = celError('the filter failed');

/** The state of one evaluation. CEL passes no context to functions, so they read it from `Evaluation.current`. */
export class Evaluation {
  static current = new Evaluation(0, false);

  steps = 0;
  /** The first thing that went wrong, other than a missing field. It never quotes the event. */
  error?: string;
  sawAbsent = false;

  constructor(
    readonly maxSteps: number,
    /** The filter is a blocking hook's. */
    readonly isBlocking: boolean,
  ) {}

  get isOverBudget(): boolean {
    return this.steps > this.maxSteps;
  }
}

/** Call it before doing the work. Throws if that exceeds the allowance. */
export function charge(steps: number): void {
  Evaluation.current.steps += steps;
  if (Evaluation.current.isOverBudget) throw FAILED;
}

export function evaluationError(message: string): CelError {
  // A loop continues after an error, and each error costs an exception or two.
  Evaluation.current.steps += ERROR_STEPS;
  Evaluation.current.error ??= message;
  return FAILED;
}

/** Characters per step: for native scans, and for work that is done one character at a time. */
export const SCANNED_PER_STEP = 256;
export const COPIED_PER_STEP = 16;
/** The engine searches in linear time for a needle up to this long. */
const LINEAR_NEEDLE = 250;

const COMPARISONS = new Set(['_==_', '_!=_', '_<_', '_<=_', '_>_', '_>=_', 'startsWith', 'endsWith']);

function lengthOf(value: CelValue | undefined): number {
  return typeof value === 'string' || value instanceof Uint8Array ? value.length : 0;
}

function sizeOf(value: CelValue | undefined): number {
  return isCelList(value) || isCelMap(value) ? value.size : 0;
}

/** Charges while it walks the value: nested lists that share items can be far larger than they cost to build. */
function chargeDeep(value: CelValue, charactersPerStep: number): void {
  charge(1 + lengthOf(value) / charactersPerStep);
  if (isCelList(value)) for (const item of value) chargeDeep(item, charactersPerStep);
  else if (isCelMap(value)) {
    for (const entry of value) for (const part of entry) chargeDeep(part, charactersPerStep);
  }
}

/** Charges for a call by the size of its operands. For a method, the first operand is the target. */
export function chargeForCall(name: string, operands: CelValue[]): void {
  const [first = null, second = null] = operands;
  if (COMPARISONS.has(name)) {
    charge(1 + Math.min(lengthOf(first), lengthOf(second)) / SCANNED_PER_STEP);
    if (sizeOf(first) > 0 && sizeOf(first) === sizeOf(second)) chargeDeep(first, SCANNED_PER_STEP);
  } else if (name === '@in') {
    if (isCelList(second) && sizeOf(first) > 0) chargeDeep(second, SCANNED_PER_STEP);
    else if (isCelMap(second) && typeof first === 'string') charge(1 + first.length / SCANNED_PER_STEP);
    else charge(1 + sizeOf(second) * (1 / 4 + lengthOf(first) / SCANNED_PER_STEP));
  } else if (name === 'contains' || name === 'indexOf') chargeForSearch(first, second, LINEAR_NEEDLE);
  else if (name === 'lastIndexOf') chargeForSearch(first, second, 0);
  else if (name === 'join' || name === 'format') {
    for (const operand of operands) chargeDeep(operand, COPIED_PER_STEP);
    // Each number that is formatted makes an Intl.NumberFormat.
    charge(name === 'join' ? (sizeOf(first) * lengthOf(second)) / COPIED_PER_STEP : sizeOf(second) * 100);
  } else if (name === 'matches') charge(1);
  else {
    if (name === 'split' || name === 'replace') chargeForSearch(first, second, LINEAR_NEEDLE);
    // A time zone, the only argument of `getHours` and its like, makes an Intl.DateTimeFormat.
    if (name.startsWith('get') && second !== null) charge(300);
    charge(operands.reduce((steps: number, operand) => steps + lengthOf(operand) / COPIED_PER_STEP, 1));
  }
}

function chargeForSearch(text: CelValue, needle: CelValue, linearUpTo: number): void {
  const places = Math.max(0, lengthOf(text) - lengthOf(needle) + 1);
  charge(1 + (lengthOf(needle) + places * Math.max(1, lengthOf(needle) - linearUpTo)) / SCANNED_PER_STEP);
}
