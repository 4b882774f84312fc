// Finds out how a filter depends on a name, by evaluating only its conditions on that name against made-up events. It
// is used to warn when a rename would change what a filter matches, and to find tools that a filter misses only because
// of their server prefix.

import { type HookEvent, Json } from '#contracts';
import type { Pausable } from '../pace.js';
import { ANY_WEIGHT } from '../pattern.js';
import type { PrefixedTool } from './bindings.js';
import type { FilterBudget } from './cost-meter.js';
import { evaluateCondition } from './evaluate.js';
import { Lowering, type Term } from './lower.js';
import { type Expr, findConditionsOn, findFieldPaths, findStringLiterals, parseFilter } from './syntax.js';

/** Some fields of an event by their paths, as `{'actor.name': 'morning'}`. */
export type FieldValues = Record<string, string>;

/** The conditions of a filter that read only the given fields. */
export interface NameConditions {
  /** Their string literals. */
  texts: string[];
  /** Whether any of them gives a different result for the two. */
  differ: (before: FieldValues, after: FieldValues) => Pausable<boolean>;
}

/** `source` must be a filter that compiles. */
export function findNameConditions(source: string, paths: string[]): NameConditions {
  // Parsing is slow, and a manifest asks this of every hook for every name that it removes. An escape may hide a key.
  const mayRead = source.includes('\\') || paths.some((path) => path.split('.').every((key) => source.includes(key)));
  const tests = mayRead ? findConditionsOn(parseFilter(source), ...paths) : [];
  const texts = tests.flatMap(findStringLiterals);
  const terms = tests.map((test) => new Lowering(ANY_WEIGHT).condition(test));
  return {
    texts,
    *differ(before, after): Pausable<boolean> {
      const [first, second] = [eventWith(before), eventWith(after)];
      for (const term of terms) if ((yield* anyHolds([term], first)) !== (yield* anyHolds([term], second))) return true;
      return false;
    },
  };
}

/** A partial event: the conditions read no other field. */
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
export type PrefixCheck = (tool: PrefixedTool, budget?: FilterBudget) => Pausable<boolean>;

/** Undefined if the filter has no condition on `data.toolName`. The filter must compile. */
export function compilePrefixCheck(source: string): PrefixCheck | undefined {
  if (!source.includes('toolName')) return undefined;
  const tests = findConditionsOn(parseFilter(source), 'data.toolName', 'data.tool.name');
  const words = tests
    .filter((test) => findFieldPaths(test).some((path) => path[1] === 'toolName'))
    .flatMap(findStringLiterals)
    // Also split at regular expression escapes, such as \b.
    .flatMap((text) => text.toLowerCase().split(/\\.|[^\p{L}\p{N}]/u))
    .filter((word) => word.length > 1);
  if (words.length === 0) return undefined;
  const naming = tests.map((test) => new Lowering(ANY_WEIGHT).condition(withoutNegation(test)));
  return function* ({ toolName, name }, budget) {
    const lowerName = name.toLowerCase();
    if (!words.some((word) => lowerName.includes(word))) return false;
    if (!(yield* anyHolds(naming, toolEventWith(name, name), budget))) return false;
    return !(yield* anyHolds(naming, toolEventWith(toolName, name), budget));
  };
}

function* anyHolds(terms: Term[], event: HookEvent, budget?: FilterBudget): Pausable<boolean> {
  for (const term of terms) if ((yield* evaluateCondition(term, false, event, budget)) === true) return true;
  return false;
}

/** Turns `a != b` into `a == b`: both name the same tool. */
function withoutNegation(test: Expr): Expr {
  const kind = test.exprKind;
  if (kind.case === 'callExpr' && kind.value.function === '_!=_') kind.value.function = '_==_';
  return test;
}

/** A partial event: the conditions read no other field. */
function toolEventWith(toolName: string, name: string): HookEvent {
  return { type: 'tool.pre_execute', data: Json.of({ toolName, tool: { name } }) } as HookEvent;
}
