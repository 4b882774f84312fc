// Runs a lowered filter. The CEL library provides the values and the functions, but its own evaluator cannot be paused,
// and a filter may loop over a megabyte of JSON. As in CEL, an error is a value, so that `a || b` can be true though
// `a` failed. Only running out of steps is thrown, since that ends the whole filter.

import { celEnv, type CelList, type CelValue, isCelError, isCelMap, parse, plan } from '@bufbuild/cel';
import type { HookEvent } from '#contracts';
import type { Pausable } from '../pace.js';
import { Bindings } from './bindings.js';
import { charge, Evaluation, FAILED, FilterBudget, MAX_STEPS, MISSING, STEPS_BETWEEN_YIELDS } from './cost-meter.js';
import { matches } from './functions.js';
import { isRead, type Loop, type Read, type Term } from './lower.js';
import { ABSENT, call, field, type Result } from './runtime.js';

const OVER_BUDGET = 'the filter needs too much work for this event; simplify it';
const OVER_SHARED_BUDGET =
  'this filter and those before it need too much work for this event; simplify the costly ones';

/** A filter could not be evaluated. `error` quotes nothing from the event. */
export class FilterFailure {
  constructor(readonly error: string) {}
}

export type FilterResult = boolean | FilterFailure;

/** Never throws. A blocking hook's filter treats missing fields differently: see runtime.ts. */
export function* evaluateCondition(
  term: Term,
  isBlocking: boolean,
  event: HookEvent,
  budget = new FilterBudget(),
): Pausable<FilterResult> {
  const run = new Run(term, new Bindings(event), budget.allowance, isBlocking);
  while (run.resume()) yield;
  budget.used += Math.min(run.steps, run.maxSteps);
  const { result, error } = run;
  if (run.isOverBudget) return new FilterFailure(run.maxSteps < MAX_STEPS ? OVER_SHARED_BUDGET : OVER_BUDGET);
  if (typeof result === 'boolean') return result;
  if (!error && result === MISSING) return false;
  return new FilterFailure(`the filter could not be judged: ${error ?? 'it builds an invalid value'}`);
}

/**
 * The library's functions for times and durations need a context that only its own evaluator sets. So each slice runs
 * inside that evaluator, as the getter of a variable: `Run.isPaused`.
 */
const readInsideLibrary = plan(celEnv(), parse('isPaused'));

class Run extends Evaluation {
  result: Result = FAILED;
  readonly #work: Pausable<Result>;
  readonly #locals: Result[] = [];
  #yieldAt = STEPS_BETWEEN_YIELDS;

  constructor(
    term: Term,
    private readonly bindings: Bindings,
    maxSteps: number,
    isBlocking: boolean,
  ) {
    super(maxSteps, isBlocking);
    this.#work = this.#evaluate(term);
  }

  /** False once it has ended. The library catches whatever is thrown, which leaves `result` as FAILED. */
  resume(): boolean {
    const { current } = Evaluation;
    Evaluation.current = this;
    // The library makes an Error for each invalid operand, and its stack would cost more than the filter.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    const isPaused = readInsideLibrary(this as unknown as Record<string, boolean>) === true;
    Error.stackTraceLimit = stackTraceLimit;
    Evaluation.current = current;
    return isPaused;
  }

  get isPaused(): boolean {
    this.#yieldAt = this.steps + STEPS_BETWEEN_YIELDS;
    const { done, value } = this.#work.next();
    if (done) this.result = value;
    return !done;
  }

  #read(term: Read): Result {
    if (term.kind === 'constant') return term.value;
    if (term.kind === 'variable') return this.bindings[term.name];
    if (term.kind === 'local') return this.#locals[term.slot] as Result;
    const container = this.#read(term.of);
    return isCelError(container) ? container : field([container, term.key]);
  }

  *#evaluate(term: Term): Pausable<Result> {
    if (isRead(term)) return this.#read(term);
    switch (term.kind) {
      case 'notFalse':
        return (yield* this.#evaluate(term.operand)) !== false;
      case 'choice': {
        const test = yield* this.#evaluate(term.test);
        return typeof test === 'boolean' ? yield* this.#evaluate(test ? term.yes : term.no) : test;
      }
      case 'logic': {
        let error: Result | undefined;
        for (const operand of term.operands) {
          const value = yield* this.#evaluate(operand);
          if (value === term.decisive) return value;
          if (typeof value !== 'boolean') error ??= value;
        }
        return error ?? !term.decisive;
      }
      case 'loop':
        return yield* this.#loop(term);
      default: {
        const operands: CelValue[] = [];
        for (const operand of term.operands) {
          const value = isRead(operand) ? this.#read(operand) : yield* this.#evaluate(operand);
          if (isCelError(value)) return value;
          operands.push(value);
        }
        if (this.steps > this.#yieldAt) yield;
        if (term.kind === 'operation') return term.apply(operands);
        const [text, pattern] = operands;
        return term.name === 'matches' && typeof text === 'string' && typeof pattern === 'string'
          ? yield* matches(text, pattern, term.regex)
          : call(term.name, term.isMethod, operands);
      }
    }
  }

  *#loop(loop: Loop): Pausable<Result> {
    const range = yield* this.#evaluate(loop.range);
    if (isCelError(range)) return range;
    // Treating a missing list as empty would make `all` true.
    if (range === ABSENT) return loop.isCondition ? false : ABSENT;
    this.#locals[loop.slot] = yield* this.#evaluate(loop.initial);
    for (const item of isCelMap(range) ? range.keys() : (range as CelList)) {
      if (this.steps > this.#yieldAt) yield;
      this.#locals[loop.slot + 1] = item;
      const goesOn = yield* this.#evaluate(loop.condition);
      charge(loop.iterationSteps);
      if (goesOn !== true) break;
      this.#locals[loop.slot] = yield* this.#evaluate(loop.step);
    }
    return yield* this.#evaluate(loop.result);
  }
}
