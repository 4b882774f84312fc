import { type HookEvent, Json } from '#contracts';
import type { PrefixedTool } from './bindings.js';
import type { FilterBudget } from './budget.js';
import { evaluatorOf } from './evaluate.js';
import { pathsIn, testsOn, textsIn } from './reads.js';
import { type Expr, parseFilter } from './syntax.js';

/** Whether the filter names this tool, but misses it only because `toolName` starts with its server. */
export type PrefixCheck = (tool: PrefixedTool, budget?: FilterBudget) => boolean;

/** Undefined if the filter has no test of `data.toolName`. It must be one that compiles. */
export function prefixCheckOf(source: string): PrefixCheck | undefined {
  if (!source.includes('toolName')) return undefined;
  const tests = testsOn(parseFilter(source), 'data.toolName', 'data.tool.name');
  const words = tests
    .filter((test) => pathsIn(test).some((path) => path[1] === 'toolName'))
    .flatMap(textsIn)
    // An escape of a pattern, such as \b, is no part of a word.
    .flatMap((text) => text.toLowerCase().split(/\\.|[^\p{L}\p{N}]/u))
    .filter((word) => word.length > 1);
  if (words.length === 0) return undefined;
  const naming = tests.map((test) => evaluatorOf(affirmed(test), false));
  return ({ toolName, name }, budget) => {
    const lowerName = name.toLowerCase();
    if (!words.some((word) => lowerName.includes(word))) return false;
    const isNamed = (event: HookEvent): boolean => naming.some((test) => test(event, budget) === true);
    return isNamed(callOf(name, name)) && !isNamed(callOf(toolName, name));
  };
}

/** `a != b` names what `a == b` names. */
function affirmed(test: Expr): Expr {
  const kind = test.exprKind;
  if (kind.case === 'callExpr' && kind.value.function === '_!=_') kind.value.function = '_==_';
  return test;
}

/** The tests read nothing else of it. */
function callOf(toolName: string, name: string): HookEvent {
  return { type: 'tool.pre_execute', data: Json.of({ toolName, tool: { name } }) } as HookEvent;
}
