import { type CelInput, isCelError, plan } from '@bufbuild/cel';
import type { HookEvent } from '#contracts';
import type { Pacer } from '../pace.js';
import { Bindings } from './bindings.js';
import { Evaluation, FilterBudget, MAX_STEPS, MISSING } from './cost-meter.js';
import { Lowering } from './lower.js';
import { RUNTIME } from './runtime.js';
import type { Expr } from './syntax.js';

const OVER_BUDGET = 'the filter needs too much work for this event; simplify it';
const OVER_SHARED_BUDGET =
  'this filter and those before it need too much work for this event; simplify the costly ones';

/** A filter could not be evaluated. `error` quotes nothing from the event. */
export class FilterFailure {
  constructor(readonly error: string) {}
}

export type FilterResult = boolean | FilterFailure;

/** Never throws. Give all the filters of one event the same budget. */
export interface Filter {
  /** Runs to the end at once, so it is only for an event that is known to be small. */
  (event: HookEvent, budget?: FilterBudget): FilterResult;
  /** Returns a promise only if it had to pause. */
  (event: HookEvent, budget: FilterBudget | undefined, pacer: Pacer): FilterResult | Promise<FilterResult>;
}

/** Rewrites `expr` in place. A blocking hook's filter treats missing fields differently: see runtime.ts. */
export function compileExpression(expr: Expr, isBlocking: boolean): Filter {
  const lowering = new Lowering(isBlocking);
  const evaluate = plan(RUNTIME, lowering.condition(expr));
  return (event: HookEvent, budget: FilterBudget = new FilterBudget()) => {
    const evaluation = (Evaluation.current = new Evaluation(lowering.regexes, budget.allowance, isBlocking));
    // CEL makes an Error wherever `&&` or `||` meets a missing field, and its stack would cost more than the filter.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    const result = evaluate(new Bindings(event) as unknown as Record<string, CelInput>);
    Error.stackTraceLimit = stackTraceLimit;
    budget.used += Math.min(evaluation.steps, evaluation.maxSteps);

    if (evaluation.isOverBudget)
      return new FilterFailure(evaluation.maxSteps < MAX_STEPS ? OVER_SHARED_BUDGET : OVER_BUDGET);
    if (typeof result === 'boolean') return result;
    if (!evaluation.error && isCelError(result) && result.message === MISSING.message) return false;
    return new FilterFailure(`the filter could not be judged: ${evaluation.error ?? 'it builds an invalid value'}`);
  };
}
