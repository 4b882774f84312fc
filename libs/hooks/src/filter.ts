// A hook's filter is a CEL expression. It is parsed (filter/syntax.ts), checked and rewritten to call our own functions
// (filter/lower.ts), and run by the CEL library (filter/evaluate.ts). Those functions (filter/runtime.ts) handle
// missing fields and charge for their work (filter/cost-meter.ts).

import { type HookEvent, type HookMode, Json } from '#contracts';
import { findPrefixedTool } from './filter/bindings.js';
import { FilterBudget } from './filter/cost-meter.js';
import { compileExpression, type Filter } from './filter/evaluate.js';
import { type PrefixCheck, compilePrefixCheck } from './filter/name-conditions.js';
import { parseFilter } from './filter/syntax.js';

export { FilterBudget };
export type { PrefixedTool } from './filter/bindings.js';
export { type Filter, FilterFailure, type FilterResult } from './filter/evaluate.js';
export { findFieldMistakes, type FieldMistake } from './filter/field-mistakes.js';
export { type FieldValues, findNameConditions } from './filter/name-conditions.js';
export { MAX_FILTER_LENGTH } from './filter/syntax.js';
export { type PrefixCheck, compilePrefixCheck };

/** Compiles a CEL condition for a hook of that mode, or throws an `invalid_request` Problem for the field `filter`. */
export function compileFilter(source: string, mode: HookMode = 'async'): Filter {
  const isBlocking = mode === 'blocking';
  const filter = compileExpression(parseFilter(source), isBlocking);
  const misses = isBlocking ? compilePrefixCheck(source) : undefined;
  return misses ? alsoMatchBareName(filter, misses) : filter;
}

/**
 * Also matches an MCP tool by its name without the server prefix. A server can gain a tool after a blocking hook that
 * names it was saved, and the prefix must not let that tool past the hook.
 */
function alsoMatchBareName(filter: Filter, misses: PrefixCheck): Filter {
  return (event: HookEvent, budget?: FilterBudget) => {
    const matched = filter(event, budget);
    const tool = matched === false ? findPrefixedTool(event) : undefined;
    if (!tool || !misses(tool, budget)) return matched;
    return filter({ ...event, data: event.data.with('toolName', Json.of(tool.name)) }, budget);
  };
}
