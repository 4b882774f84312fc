import { type CelInput, isCelError, plan } from '@bufbuild/cel';
import type { HookEvent } from '#contracts';
import { Bindings } from './bindings.js';
import { FilterBudget, MAX_STEPS } from './budget.js';
import { Lowering } from './lower.js';
import { MISSING, Run } from './run.js';
import { RUNTIME } from './runtime.js';
import type { Expr } from './syntax.js';

const TOO_MUCH = 'the filter needs too much work for this event; simplify it';
const TOO_MUCH_TOGETHER = 'this filter and those before it need too much work for this event; simplify the costly ones';

/** A filter could not be judged on an event. `error` holds none of the event's values. */
export class FilterFailure {
  constructor(readonly error: string) {}
}

/** Never throws. Give all the filters of one event the same budget. */
export type Filter = (event: HookEvent, budget?: FilterBudget) => boolean | FilterFailure;

/** It rewrites `expr` in place. `guards`: it is for a blocking hook, which treats missing fields its own way. */
export function evaluatorOf(expr: Expr, guards: boolean): Filter {
  const lowering = new Lowering(guards);
  const evaluate = plan(RUNTIME, lowering.condition(expr));
  return (event, budget = new FilterBudget()) => {
    const run = (Run.current = new Run(lowering.regexes, budget.allowance, guards));
    // CEL makes an Error wherever `&&` or `||` meets a missing field, and its stack would cost more than the filter.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    const result = evaluate(new Bindings(event) as unknown as Record<string, CelInput>);
    Error.stackTraceLimit = stackTraceLimit;
    budget.used += Math.min(run.steps, run.maxSteps);

    if (run.spent) return new FilterFailure(run.maxSteps < MAX_STEPS ? TOO_MUCH_TOGETHER : TOO_MUCH);
    if (typeof result === 'boolean') return result;
    if (!run.fault && isCelError(result) && result.message === MISSING.message) return false;
    return new FilterFailure(`the filter could not be judged: ${run.fault ?? 'it builds an invalid value'}`);
  };
}
