import { type HookMode, Json } from '#contracts';
import { prefixedToolOf } from './filter/bindings.js';
import { FilterBudget } from './filter/budget.js';
import { evaluatorOf, type Filter } from './filter/evaluate.js';
import { parseFilter } from './filter/syntax.js';
import { type PrefixCheck, prefixCheckOf } from './filter/tool-prefix.js';

export { FilterBudget };
export type { PrefixedTool } from './filter/bindings.js';
export { type Filter, FilterFailure } from './filter/evaluate.js';
export { fieldSlips, type Slip } from './filter/fields.js';
export { type FieldValues, nameTestsOf } from './filter/renames.js';
export { MAX_FILTER_LENGTH } from './filter/syntax.js';
export { type PrefixCheck, prefixCheckOf };

/** Compiles a CEL condition for a hook of that mode, or throws an `invalid_request` Problem for the field `filter`. */
export function compileFilter(source: string, mode: HookMode = 'async'): Filter {
  const guards = mode === 'blocking';
  const filter = evaluatorOf(parseFilter(source), guards);
  const misses = guards ? prefixCheckOf(source) : undefined;
  return misses ? alsoByOwnName(filter, misses) : filter;
}

/** A server can gain a tool after the guard that names it was saved, and the tool must not slip past for its prefix. */
function alsoByOwnName(filter: Filter, misses: PrefixCheck): Filter {
  return (event, budget) => {
    const matched = filter(event, budget);
    const tool = matched === false ? prefixedToolOf(event) : undefined;
    if (!tool || !misses(tool, budget)) return matched;
    return filter({ ...event, data: event.data.with('toolName', Json.of(tool.name)) }, budget);
  };
}
