// A hook's filter is a CEL expression. It is parsed (filter/syntax.ts), checked and turned into terms (filter/lower.ts),
// and run in slices (filter/evaluate.ts). Its operations (filter/runtime.ts) handle missing fields and charge for their
// work (filter/cost-meter.ts). One that starts with a plain comparison is often not run at all (filter/lookup.ts).

import type { HookEvent, HookMode } from '#contracts';
import { findPrefixedTool, type PrefixedTool, withBareToolName } from './filter/bindings.js';
import { FilterBudget } from './filter/cost-meter.js';
import { evaluateCondition, type FilterResult } from './filter/evaluate.js';
import { findLookup, isQuickToRead, type Lookup, rulesOut } from './filter/lookup.js';
import { Lowering } from './filter/lower.js';
import { type PrefixCheck, compilePrefixCheck } from './filter/name-conditions.js';
import { type KnownFieldTest, predictCondition } from './filter/predict.js';
import { parseFilter } from './filter/syntax.js';
import { type Pacer, type Pausable, runToCompletion } from './pace.js';

export { FilterBudget };
export type { KnownFieldTest, PrefixedTool };
export { FilterFailure, type FilterResult } from './filter/evaluate.js';
export { findFieldMistakes, type FieldMistake } from './filter/field-mistakes.js';
export { FilterIndex } from './filter/filter-index.js';
export { type FieldValues, findNameConditions } from './filter/name-conditions.js';
export { findSchemaMistakes, type TypeSchemas } from './filter/schema-mistakes.js';
export { MAX_FILTER_LENGTH } from './filter/syntax.js';
export { type PrefixCheck, compilePrefixCheck };

/** Never throws. Give all the filters of one event the same budget. */
export interface Filter {
  /** Holds the event loop until it is done. */
  (event: HookEvent, budget?: FilterBudget): FilterResult;
  /** Returns a promise only if it had to pause. */
  (event: HookEvent, budget: FilterBudget | undefined, pacer: Pacer): FilterResult | Promise<FilterResult>;
  /** The variables that it names, such as `type`, `data` and `metadata`. */
  reads: ReadonlySet<string>;
  /**
   * The result for a message that is only partly known. Undefined if it depends on the rest, or if the filter fails.
   * It does not pause, so give it a small budget.
   */
  predict(event: HookEvent, isKnown: KnownFieldTest, budget: FilterBudget): boolean | undefined;
  lookup?: Lookup;
  /** The memory that it takes, in the unit of a pattern's weight. */
  weight?: number;
}

export function constantFilter(result: FilterResult): Filter {
  return Object.assign(() => result, { reads: new Set<string>(), predict: () => unlessFailed(result) });
}

function unlessFailed(result: FilterResult): boolean | undefined {
  return typeof result === 'boolean' ? result : undefined;
}

/** Compiles a CEL condition for a hook of that mode, or throws an `invalid_request` Problem for the field `filter`. */
export function compileFilter(source: string, mode: HookMode = 'async', maxWeight?: number): Filter {
  const isBlocking = mode === 'blocking';
  const lowering = new Lowering(maxWeight);
  const term = lowering.condition(parseFilter(source));
  const lookup = findLookup(term, isBlocking);
  const misses = isBlocking ? compilePrefixCheck(source) : undefined;
  const mayMatch = (event?: HookEvent): boolean => event !== undefined && !(lookup && rulesOut(lookup, event));
  const mayMatchBare = (event: HookEvent): boolean => misses !== undefined && mayMatch(withBareToolName(event));

  function* judge(event: HookEvent, budget?: FilterBudget): Pausable<FilterResult> {
    const matched = mayMatch(event) && (yield* evaluateCondition(term, isBlocking, event, budget));
    // Also matches an MCP tool by its name without the server prefix. A server can gain a tool after a blocking hook
    // that names it was saved, and the prefix must not let that tool past the hook.
    if (matched !== false || !misses || !mayMatchBare(event)) return matched;
    if (!(yield* misses(findPrefixedTool(event) as PrefixedTool, budget))) return false;
    return yield* evaluateCondition(term, isBlocking, withBareToolName(event) as HookEvent, budget);
  }

  const filter = (event: HookEvent, budget?: FilterBudget, pacer?: Pacer): FilterResult | Promise<FilterResult> => {
    if (lookup && isQuickToRead(event) && !mayMatch(event) && !mayMatchBare(event)) return false;
    return pacer ? pacer.run(judge(event, budget)) : runToCompletion(judge(event, budget));
  };
  const predict: Filter['predict'] = (event, isKnown, budget) =>
    predictCondition(term, isKnown, (part) =>
      unlessFailed(runToCompletion(evaluateCondition(part, isBlocking, event, budget))),
    );
  // A prefix check holds a second copy of some conditions.
  return Object.assign(filter as Filter, {
    reads: lowering.variables,
    predict,
    lookup,
    weight: lowering.weight * (misses ? 2 : 1),
  });
}
