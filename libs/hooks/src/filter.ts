import { type HookMode, Json } from '#contracts';
import { findPrefixedTool } from './filter/bindings.js';
import { FilterBudget } from './filter/cost-meter.js';
import { compileExpression, type Filter } from './filter/evaluate.js';
import { type PrefixCheck, prefixCheckOf } from './filter/name-conditions.js';
import { parseFilter } from './filter/syntax.js';

export { FilterBudget };
export type { PrefixedTool } from './filter/bindings.js';
export { type Filter, FilterFailure } from './filter/evaluate.js';
export { fieldSlips, type Slip } from './filter/field-mistakes.js';
export { type FieldValues, nameTestsOf } from './filter/name-conditions.js';
export { MAX_FILTER_LENGTH } from './filter/syntax.js';
export { type PrefixCheck, prefixCheckOf };

/** Compiles a CEL condition for a hook of that mode, or throws an `invalid_request` Problem for the field `filter`. */
export function compileFilter(source: string, mode: HookMode = 'async'): Filter {
  const isBlocking = mode === 'blocking';
  const filter = compileExpression(parseFilter(source), isBlocking);
  const misses = isBlocking ? prefixCheckOf(source) : undefined;
  return misses ? alsoMatchBareName(filter, misses) : filter;
}

/** A server can gain a tool after the guard that names it was saved, and the tool must not slip past for its prefix. */
function alsoMatchBareName(filter: Filter, misses: PrefixCheck): Filter {
  return (event, budget) => {
    const matched = filter(event, budget);
    const tool = matched === false ? findPrefixedTool(event) : undefined;
    if (!tool || !misses(tool, budget)) return matched;
    return filter({ ...event, data: event.data.with('toolName', Json.of(tool.name)) }, budget);
  };
}
