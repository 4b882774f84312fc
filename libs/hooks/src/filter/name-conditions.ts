import { type HookEvent, Json } from '#contracts';
import type { PrefixedTool } from './bindings.js';
import type { FilterBudget } from './cost-meter.js';
import { compileExpression } from './evaluate.js';
import { type Expr, findConditionsOn, findFieldPaths, findStringLiterals, parseFilter } from './syntax.js';

/** Some fields of an event by their paths, as `{'actor.name': 'morning'}`. */
export type FieldValues = Record<string, string>;

/** A filter's tests of some fields alone, for finding out whether it depends on a name that they hold. */
export interface NameConditions {
  /** The literal texts in them. */
  texts: string[];
  /** Whether some test tells the two apart. */
  differ: (before: FieldValues, after: FieldValues) => boolean;
}

/** `source` must be a filter that compiles. */
export function nameTestsOf(source: string, paths: string[]): NameConditions {
  const tests = findConditionsOn(parseFilter(source), ...paths);
  const texts = tests.flatMap(findStringLiterals);
  const filters = tests.map((test) => compileExpression(test, false));
  return {
    texts,
    differ(before, after): boolean {
      const [first, second] = [eventWith(before), eventWith(after)];
      return filters.some((filter) => (filter(first) === true) !== (filter(second) === true));
    },
  };
}

/** The tests read nothing else of it. */
function eventWith(values: FieldValues): HookEvent {
  const event: Record<string, object> = { data: {}, metadata: {}, actor: {} };
  for (const [path, value] of Object.entries(values)) {
    const keys = path.split('.');
    const last = keys.pop() as string;
    let parent = event;
    for (const key of keys) parent = (parent[key] ??= {}) as Record<string, object>;
    Object.assign(parent, { [last]: value });
  }
  return { data: Json.of(event.data), metadata: Json.of(event.metadata), actor: event.actor } as HookEvent;
}

/** Whether the filter names this tool, but misses it only because `toolName` starts with its server. */
export type PrefixCheck = (tool: PrefixedTool, budget?: FilterBudget) => boolean;

/** Undefined if the filter has no test of `data.toolName`. It must be one that compiles. */
export function prefixCheckOf(source: string): PrefixCheck | undefined {
  if (!source.includes('toolName')) return undefined;
  const tests = findConditionsOn(parseFilter(source), 'data.toolName', 'data.tool.name');
  const words = tests
    .filter((test) => findFieldPaths(test).some((path) => path[1] === 'toolName'))
    .flatMap(findStringLiterals)
    // An escape of a pattern, such as \b, is no part of a word.
    .flatMap((text) => text.toLowerCase().split(/\\.|[^\p{L}\p{N}]/u))
    .filter((word) => word.length > 1);
  if (words.length === 0) return undefined;
  const naming = tests.map((test) => compileExpression(withoutNegation(test), false));
  return ({ toolName, name }, budget) => {
    const lowerName = name.toLowerCase();
    if (!words.some((word) => lowerName.includes(word))) return false;
    const isNamed = (event: HookEvent): boolean => naming.some((test) => test(event, budget) === true);
    return isNamed(toolEventWith(name, name)) && !isNamed(toolEventWith(toolName, name));
  };
}

/** `a != b` names what `a == b` names. */
function withoutNegation(test: Expr): Expr {
  const kind = test.exprKind;
  if (kind.case === 'callExpr' && kind.value.function === '_!=_') kind.value.function = '_==_';
  return test;
}

/** The tests read nothing else of it. */
function toolEventWith(toolName: string, name: string): HookEvent {
  return { type: 'tool.pre_execute', data: Json.of({ toolName, tool: { name } }) } as HookEvent;
}
