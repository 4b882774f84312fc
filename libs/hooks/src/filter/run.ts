import { type CelError, celError } from '@bufbuild/cel';
import type { Regex } from './regex.js';

const FAULT_STEPS = 10;

// CEL carries errors as values, so that `a || b` can be true though `a` failed. These two are made only once.
export const MISSING = celError('a field is missing');
const FAULT = celError('the filter failed');

/** One evaluation of a filter. CEL's functions are given no context, so they find it in `Run.current`. */
export class Run {
  static current = new Run(new Map(), 0, false);

  steps = 0;
  /** The first thing that went wrong, other than a missing field. It never quotes the event. */
  fault?: string;
  metAbsent = false;

  constructor(
    readonly regexes: ReadonlyMap<string, Regex>,
    readonly maxSteps: number,
    /** The filter is a blocking hook's. */
    readonly guards: boolean,
  ) {}

  get spent(): boolean {
    return this.steps > this.maxSteps;
  }
}

/** Pays for work before it is done, or throws. */
export function spend(steps: number): void {
  Run.current.steps += steps;
  if (Run.current.spent) throw FAULT;
}

export function fault(message: string): CelError {
  // A loop goes on after a fault, and each one costs an exception or two.
  Run.current.steps += FAULT_STEPS;
  Run.current.fault ??= message;
  return FAULT;
}
