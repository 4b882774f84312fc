import { errorMessage, closestMatch, quoteName } from '#contracts';
import { VARIABLES } from './bindings.js';
import { displayName, FUNCTIONS } from './functions.js';
import { Regex } from './regex.js';
import { type Expr, fieldPath, invalidFilter, type Node, stringLiteral, tooDeepError } from './syntax.js';

/** A rewritten expression, and its type as far as that is known without an event; otherwise `dyn`. */
interface Lowered {
  expr: Expr;
  type: string;
}
type Constant = Node<'constExpr'>['constantKind'];

const MAX_DEPTH = 100;

function node(exprKind: Expr['exprKind']): Expr {
  return { $typeName: 'cel.expr.Expr', id: 0n, exprKind };
}

function callNode(name: string, ...args: Expr[]): Expr {
  return node({ case: 'callExpr', value: { $typeName: 'cel.expr.Expr.Call', function: name, args } });
}

function constant(constantKind: Constant): Expr {
  return node({ case: 'constExpr', value: { $typeName: 'cel.expr.Constant', constantKind } });
}

function text(value: string): Expr {
  return constant({ case: 'stringValue', value });
}

function variable(name: string): Expr {
  return node({ case: 'identExpr', value: { $typeName: 'cel.expr.Expr.Ident', name } });
}

/**
 * A loop over a missing list gives false if it is a condition, and otherwise a missing value. Treating the list as
 * empty would make `all` true.
 */
function skipLoopIfAbsent(loop: Node<'comprehensionExpr'>, type: string): Expr {
  const range = variable('@list');
  const otherwise = type === 'bool' ? constant({ case: 'boolValue', value: false }) : range;
  const looping = node({ case: 'comprehensionExpr', value: { ...loop, iterRange: range } });
  // CEL has no `let`, so bind the list as the accumulator of a loop with no iterations.
  const value = {
    ...loop,
    iterRange: node({
      case: 'listExpr',
      value: { $typeName: 'cel.expr.Expr.CreateList', elements: [], optionalIndices: [] },
    }),
    accuVar: '@list',
    accuInit: loop.iterRange,
    loopCondition: range,
    loopStep: range,
    result: callNode('_?_:_', callNode('@isAbsent', range), otherwise, looping),
  };
  return node({ case: 'comprehensionExpr', value });
}

function identifierName(expr: Expr | undefined): string | undefined {
  return expr?.exprKind.case === 'identExpr' ? expr.exprKind.value.name : undefined;
}

/** Checks a parsed filter, and rewrites it to go through the functions of `RUNTIME`. */
export class Lowering {
  /** The filter's literal patterns, compiled. */
  readonly regexes = new Map<string, Regex>();
  #depth = 0;
  #nodes = 0;
  /** The variables of the loops around the node at hand. */
  readonly #loopVariables: string[] = [];

  constructor(private readonly isBlocking: boolean) {}

  condition(expr: Expr | undefined, scope: Scope = VARIABLES): Expr {
    const lowered = this.#lower(expr, scope);
    if (lowered.type === 'bool') return lowered.expr;
    if (lowered.type === 'dyn') return callNode('@bool', lowered.expr);
    throw invalidFilter(
      `needs true or false where it has a value of type ${lowered.type}; compare it, as in data.n > 0`,
    );
  }

  /** `lenient`: inside `has()`, where a path with a missing step is just absent. */
  #lower(expr: Expr | undefined, scope: Scope, lenient = false): Lowered {
    if (!expr) throw invalidFilter('is incomplete');
    if (++this.#depth > MAX_DEPTH) throw tooDeepError();
    this.#nodes++;
    const lowered = this.#lowerKind(expr, scope, lenient);
    this.#depth--;
    return lowered;
  }

  #lowerKind(expr: Expr, scope: Scope, lenient: boolean): Lowered {
    const kind = expr.exprKind;
    switch (kind.case) {
      case 'constExpr':
        return { expr, type: kind.value.constantKind.case?.replace(/(?:64)?Value$/, '') ?? 'dyn' };
      case 'identExpr':
        return { expr, type: typeOfName(kind.value.name, scope) };
      case 'selectExpr': {
        const { operand, field, testOnly } = kind.value;
        const container = this.#container(operand, field, scope, lenient || testOnly);
        if (testOnly) return { expr: callNode('@has', container, text(field)), type: 'bool' };
        return { expr: callNode(lenient ? '@fieldOrNull' : '@field', container, text(field)), type: 'dyn' };
      }
      case 'listExpr':
        kind.value.elements = kind.value.elements.map((element) => this.#lower(element, scope).expr);
        return { expr, type: 'list' };
      case 'structExpr':
        if (kind.value.messageName)
          throw invalidFilter(`cannot build a ${quoteName(kind.value.messageName)}; use a map`);
        for (const entry of kind.value.entries) {
          if (entry.keyKind.case === 'mapKey') entry.keyKind.value = this.#lower(entry.keyKind.value, scope).expr;
          entry.value = this.#lower(entry.value, scope).expr;
        }
        return { expr, type: 'map' };
      case 'comprehensionExpr': {
        const type = this.#lowerLoop(kind.value, scope);
        return { expr: this.isBlocking ? skipLoopIfAbsent(kind.value, type) : expr, type };
      }
      case 'callExpr':
        return this.#lowerOperator(kind.value, scope, lenient) ?? this.#lowerCall(kind.value, scope);
      default:
        throw invalidFilter('is incomplete');
    }
  }

  /** `data.tool.name` is read from a variable of its own, which also has it for events that only give `toolName`. */
  #container(expr: Expr | undefined, key: string | undefined, scope: Scope, lenient: boolean): Expr {
    const isToolName =
      key === 'name' && fieldPath(expr)?.join('\n') === 'data\ntool' && !this.#loopVariables.includes('data');
    return isToolName ? variable('@tool') : this.#lower(expr, scope, lenient).expr;
  }

  #lowerLoop(loop: Node<'comprehensionExpr'>, outer: Scope): string {
    loop.iterRange = callNode('@range', this.#lower(loop.iterRange, outer).expr);
    const scope = new Map(outer).set(loop.iterVar, 'dyn').set(loop.accuVar, this.#lower(loop.accuInit, outer).type);
    const before = this.#nodes;
    this.#loopVariables.push(loop.iterVar);
    loop.loopStep = this.#lower(loop.loopStep, scope).expr;
    this.#loopVariables.pop();
    // Calls charge for themselves. This charges for the rest of an iteration, so that a loop with no call is not free.
    const steps = constant({ case: 'doubleValue', value: 1 + (this.#nodes - before) / 4 });
    loop.loopCondition = callNode('@iteration', steps, this.#lower(loop.loopCondition, scope).expr);
    const result = this.#lower(loop.result, scope);
    loop.result = result.expr;
    return result.type;
  }

  /** The operators that are not functions. */
  #lowerOperator({ function: name, args }: Node<'callExpr'>, scope: Scope, lenient: boolean): Lowered | undefined {
    const [first, second, third] = args;
    if (name === '_&&_' || name === '_||_' || name === '@not_strictly_false') {
      return { expr: callNode(name, ...args.map((arg) => this.condition(arg, scope))), type: 'bool' };
    }
    if (name === '_?_:_') {
      const test = this.condition(first, scope);
      const [yes, no] = [this.#lower(second, scope), this.#lower(third, scope)];
      const mayBeBool = [yes, no].some(({ type }) => type === 'bool' || type === 'dyn');
      return {
        expr: callNode(name, test, yes.expr, no.expr),
        type: yes.type === no.type || !mayBeBool ? yes.type : 'dyn',
      };
    }
    if (name === '_[_]') {
      const operands = [this.#container(first, stringLiteral(second), scope, lenient), this.#lower(second, scope).expr];
      return { expr: callNode(lenient ? '@fieldOrNull' : '@field', ...operands), type: 'dyn' };
    }
    // Only a loop's accumulator has a name that starts with "@".
    const accumulator = identifierName(first) ?? '';
    if (first && name === '_+_' && accumulator.startsWith('@') && scope.get(accumulator) === 'list') {
      return { expr: callNode('@append', first, this.#lower(second, scope).expr), type: 'list' };
    }
    return undefined;
  }

  #lowerCall(call: Node<'callExpr'>, scope: Scope): Lowered {
    const qualified = `${identifierName(call.target)}.${call.function}`;
    const [name, target] = FUNCTIONS.find(qualified) ? [qualified, undefined] : [call.function, call.target];
    const type = typeOfCall(name, target !== undefined, call.args.length);
    const operands = (target ? [target, ...call.args] : call.args).map((operand) =>
      name === '!_' ? this.condition(operand, scope) : this.#lower(operand, scope).expr,
    );
    if (name === 'matches') this.#compileLiteral(operands[1]);
    const isMethod = constant({ case: 'boolValue', value: target !== undefined });
    return {
      expr: callNode(`@call${operands.length}`, text(name), isMethod, ...operands),
      type,
    };
  }

  #compileLiteral(pattern: Expr | undefined): void {
    const literal = stringLiteral(pattern);
    if (literal === undefined) return;
    if (literal.includes('\b')) {
      throw invalidFilter(
        'has a pattern in which \\b is a backspace; for a word boundary write it raw, as in r"\\bword\\b"',
      );
    }
    try {
      this.regexes.set(literal, new Regex(literal));
    } catch (error) {
      throw invalidFilter(`has an invalid RE2 pattern ${quoteName(literal)}: ${errorMessage(error).slice(0, 200)}`);
    }
  }
}

/** The type of each variable in scope. */
export type Scope = ReadonlyMap<string, string>;

const TYPE_NAMES = new Set(['int', 'uint', 'double', 'bool', 'string', 'bytes', 'list', 'map', 'null_type']);
const MACROS = new Map([
  ['has', 'has(data.field)'],
  ...['exists', 'exists_one', 'all', 'filter', 'map'].map((name) => [name, `list.${name}(x, x > 0)`] as const),
]);
const FUNCTION_NAMES = [...new Set(Array.from(FUNCTIONS, ({ name }) => name)), ...MACROS.keys()].filter((name) =>
  /^[a-z]/.test(name),
);
const FROM_OTHER_LANGUAGES = new Map([
  ['includes', 'contains'],
  ['toLowerCase', 'lowerAscii'],
  ['toUpperCase', 'upperAscii'],
  ['lower', 'lowerAscii'],
  ['upper', 'upperAscii'],
  ['len', 'size'],
  ['length', 'size'],
  ['some', 'exists'],
  ['every', 'all'],
]);

function typeOfName(name: string, scope: Scope): string {
  const type = scope.get(name) ?? (TYPE_NAMES.has(name) ? 'type' : undefined);
  if (type) return type;
  const near = closestMatch(name, [...scope.keys(), 'true', 'false', 'null']);
  const known = `the variables are ${[...VARIABLES.keys()].join(', ')}, and text goes in quotes`;
  throw invalidFilter(`has an unknown variable ${quoteName(name)}; ${near ? `did you mean "${near}"?` : known}`);
}

/** The return type of the call. Throws a Problem if no overload fits. */
function typeOfCall(name: string, isMethod: boolean, arity: number): string {
  const overloads = [...(FUNCTIONS.find(name) ?? [])];
  const fitting = overloads.find((form) => Boolean(form.target) === isMethod && form.arguments.length === arity);
  if (fitting) return /^_?[-+*/%]_$/.test(name) ? 'number or string' : fitting.result.name;

  const forms = overloads.map(
    (form) =>
      `${form.target ? `${form.target.name}.` : ''}${name}(${form.arguments.map((type) => type.name).join(', ')})`,
  );
  const usage = MACROS.get(name) ?? forms.join(' or ');
  if (usage) throw invalidFilter(`calls "${displayName(name)}" wrongly; write ${usage}`);
  const near = FROM_OTHER_LANGUAGES.get(name) ?? closestMatch(name, FUNCTION_NAMES);
  throw invalidFilter(`has an unknown function ${quoteName(name)}${near ? `; did you mean "${near}"?` : ''}`);
}
