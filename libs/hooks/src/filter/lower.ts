import { celEnv, celList, type CelValue, plan } from '@bufbuild/cel';
import { errorMessage, closestMatch, quoteName } from '#contracts';
import { MAX_PATTERN_WEIGHT, weighPattern } from '../pattern.js';
import { type Bindings, VARIABLES } from './bindings.js';
import { displayName, FUNCTIONS } from './functions.js';
import { Regex } from './regex.js';
import { append, asCondition, asKey, asRange, buildMap, field, fieldOrNull, has, type Operation } from './runtime.js';
import { type Expr, fieldPath, invalidFilter, type Node, stringLiteral, tooDeepError } from './syntax.js';

/** An expression in the form that evaluate.ts runs. */
export type Term =
  | Read
  | { kind: 'operation'; apply: Operation; operands: Term[] }
  | { kind: 'call'; name: string; isMethod: boolean; operands: Term[]; regex?: Regex }
  /** `decisive` is the value of an operand that settles it: true for `||`, false for `&&`. */
  | { kind: 'logic'; decisive: boolean; operands: Term[] }
  | { kind: 'choice'; test: Term; yes: Term; no: Term }
  | { kind: 'notFalse'; operand: Term }
  | Loop;

/** A term that takes so little work that it never needs a pause. */
export type Read =
  | { kind: 'constant'; value: CelValue }
  | { kind: 'variable'; name: keyof Bindings }
  | { kind: 'local'; slot: number }
  | { kind: 'member'; of: Read; key: string };

export function isRead(term: Term): term is Read {
  return term.kind === 'constant' || term.kind === 'member' || term.kind === 'variable' || term.kind === 'local';
}

/** Its accumulator is the local in `slot`, and its item the next. */
export interface Loop {
  kind: 'loop';
  slot: number;
  range: Term;
  initial: Term;
  condition: Term;
  step: Term;
  result: Term;
  isCondition: boolean;
  /** Calls charge for themselves. This is for the rest of an iteration, so that a loop with no call is not free. */
  iterationSteps: number;
}

/** A term, and its type as far as that is known without an event; otherwise `dyn`. */
interface Lowered {
  term: Term;
  type: string;
}

const MAX_DEPTH = 100;
const STANDARD = celEnv();

function operation(apply: Operation, ...operands: Term[]): Term {
  return { kind: 'operation', apply, operands };
}

function access(apply: Operation, container: Term, key: Term): Term {
  return apply === field && isRead(container) && key.kind === 'constant' && typeof key.value === 'string'
    ? { kind: 'member', of: container, key: key.value }
    : operation(apply, container, key);
}

/** For a literal, or the name of a type. */
function constantOf(expr: Expr): Term {
  const literal = stringLiteral(expr);
  // The parser joins a string a character at a time, and until it is copied each of them takes 32 bytes.
  return { kind: 'constant', value: literal ? structuredClone(literal) : (plan(STANDARD, expr)() as CelValue) };
}

function identifierName(expr: Expr | undefined): string | undefined {
  return expr?.exprKind.case === 'identExpr' ? expr.exprKind.value.name : undefined;
}

/** Checks a parsed filter, and turns it into terms. */
export class Lowering {
  /** The event's variables that the filter names. */
  readonly variables = new Set<string>();
  readonly #regexes = new Map<string, Regex>();
  #patternWeight = 0;
  #depth = 0;
  #nodes = 0;
  /** The variables of the loops around the node at hand, by slot. */
  readonly #locals: string[] = [];

  /** `maxWeight` is for all of the filter's patterns together. */
  constructor(private readonly maxWeight = MAX_PATTERN_WEIGHT) {}

  /** A node takes about as much memory as two of a pattern's instructions. */
  get weight(): number {
    return 2 * this.#nodes + this.#patternWeight;
  }

  condition(expr: Expr | undefined, scope: Scope = VARIABLES): Term {
    const lowered = this.#lower(expr, scope);
    if (lowered.type === 'bool') return lowered.term;
    if (lowered.type === 'dyn') return operation(asCondition, lowered.term);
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
        return { term: constantOf(expr), type: kind.value.constantKind.case?.replace(/(?:64)?Value$/, '') ?? 'dyn' };
      case 'identExpr': {
        const { name } = kind.value;
        const [type, slot] = [typeOfName(name, scope), this.#locals.lastIndexOf(name)];
        if (slot >= 0) return { term: { kind: 'local', slot }, type };
        return { term: scope.has(name) ? this.#variable(name as keyof Bindings) : constantOf(expr), type };
      }
      case 'selectExpr': {
        const { operand, field: key, testOnly } = kind.value;
        const container = this.#container(operand, key, scope, lenient || testOnly);
        const apply = testOnly ? has : lenient ? fieldOrNull : field;
        return { term: access(apply, container, { kind: 'constant', value: key }), type: testOnly ? 'bool' : 'dyn' };
      }
      case 'listExpr': {
        const items = kind.value.elements.map((element) => this.#lower(element, scope).term);
        if (!items.every((item) => item.kind === 'constant'))
          return { term: operation(celList, ...items), type: 'list' };
        return { term: { kind: 'constant', value: celList(items.map(({ value }) => value)) }, type: 'list' };
      }
      case 'structExpr': {
        if (kind.value.messageName)
          throw invalidFilter(`cannot build a ${quoteName(kind.value.messageName)}; use a map`);
        const parts = kind.value.entries.flatMap(({ keyKind, value }) => [
          operation(asKey, this.#lower(keyKind.value as Expr, scope).term),
          this.#lower(value, scope).term,
        ]);
        return { term: operation(buildMap, ...parts), type: 'map' };
      }
      case 'comprehensionExpr':
        return this.#lowerLoop(kind.value, scope);
      case 'callExpr':
        return this.#lowerOperator(kind.value, scope, lenient) ?? this.#lowerCall(kind.value, scope);
      default:
        throw invalidFilter('is incomplete');
    }
  }

  /** `data.tool.name` is read from a variable of its own, which also has it for events that only give `toolName`. */
  #container(expr: Expr | undefined, key: string | undefined, scope: Scope, lenient: boolean): Term {
    const isToolName = key === 'name' && fieldPath(expr)?.join('\n') === 'data\ntool' && !this.#locals.includes('data');
    return isToolName ? this.#variable('@tool') : this.#lower(expr, scope, lenient).term;
  }

  #variable(name: keyof Bindings): Term {
    for (const each of name === '@tool' ? ['type', 'data'] : [name]) this.variables.add(each);
    return { kind: 'variable', name };
  }

  #lowerLoop(loop: Node<'comprehensionExpr'>, outer: Scope): Lowered {
    const range = operation(asRange, this.#lower(loop.iterRange, outer).term);
    const initial = this.#lower(loop.accuInit, outer);
    const scope = new Map(outer).set(loop.iterVar, 'dyn').set(loop.accuVar, initial.type);
    const [slot, before] = [this.#locals.length, this.#nodes];
    this.#locals.push(loop.accuVar, loop.iterVar);
    const step = this.#lower(loop.loopStep, scope).term;
    const iterationSteps = 1 + (this.#nodes - before) / 4;
    const condition = this.#lower(loop.loopCondition, scope).term;
    const { term: result, type } = this.#lower(loop.result, scope);
    this.#locals.length = slot;
    const parts = { range, initial: initial.term, condition, step, result };
    return { term: { kind: 'loop', slot, ...parts, isCondition: type === 'bool', iterationSteps }, type };
  }

  /** The operators that are not functions. */
  #lowerOperator({ function: name, args }: Node<'callExpr'>, scope: Scope, lenient: boolean): Lowered | undefined {
    const [first, second, third] = args;
    if (name === '_&&_' || name === '_||_') {
      const operands = args.map((arg) => this.condition(arg, scope));
      return { term: { kind: 'logic', decisive: name === '_||_', operands }, type: 'bool' };
    }
    if (name === '@not_strictly_false')
      return { term: { kind: 'notFalse', operand: this.condition(first, scope) }, type: 'bool' };
    if (name === '_?_:_') {
      const test = this.condition(first, scope);
      const [yes, no] = [this.#lower(second, scope), this.#lower(third, scope)];
      const mayBeBool = [yes, no].some(({ type }) => type === 'bool' || type === 'dyn');
      return {
        term: { kind: 'choice', test, yes: yes.term, no: no.term },
        type: yes.type === no.type || !mayBeBool ? yes.type : 'dyn',
      };
    }
    if (name === '_[_]') {
      const container = this.#container(first, stringLiteral(second), scope, lenient);
      return { term: access(lenient ? fieldOrNull : field, container, this.#lower(second, scope).term), type: 'dyn' };
    }
    // Only a loop's accumulator has a name that starts with "@".
    const accumulator = identifierName(first) ?? '';
    if (name === '_+_' && accumulator.startsWith('@') && scope.get(accumulator) === 'list') {
      const list: Term = { kind: 'local', slot: this.#locals.lastIndexOf(accumulator) };
      return { term: operation(append, list, this.#lower(second, scope).term), type: 'list' };
    }
    return undefined;
  }

  #lowerCall(call: Node<'callExpr'>, scope: Scope): Lowered {
    const qualified = `${identifierName(call.target)}.${call.function}`;
    const [name, target] = FUNCTIONS.find(qualified) ? [qualified, undefined] : [call.function, call.target];
    const isMethod = target !== undefined;
    const type = typeOfCall(name, isMethod, call.args.length);
    const given = target ? [target, ...call.args] : call.args;
    const operands = given.map((operand) =>
      name === '!_' ? this.condition(operand, scope) : this.#lower(operand, scope).term,
    );
    const pattern = name === 'matches' ? stringLiteral(given[1]) : undefined;
    const regex = pattern === undefined ? undefined : (this.#regexes.get(pattern) ?? this.#compileLiteral(pattern));
    return { term: { kind: 'call', name, isMethod, operands, regex }, type };
  }

  #compileLiteral(pattern: string): Regex {
    if (pattern.includes('\b')) {
      throw invalidFilter(
        'has a pattern in which \\b is a backspace; for a word boundary write it raw, as in r"\\bword\\b"',
      );
    }
    this.#patternWeight += weighPattern(pattern);
    if (this.#regexes.size > 0 && this.#patternWeight > this.maxWeight)
      throw invalidFilter('has patterns that are too large together; use fewer or smaller repeats and Unicode classes');
    try {
      const regex = new Regex(pattern, this.maxWeight);
      this.#regexes.set(pattern, regex);
      return regex;
    } catch (error) {
      throw invalidFilter(`has an invalid RE2 pattern ${quoteName(pattern)}: ${errorMessage(error).slice(0, 200)}`);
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
