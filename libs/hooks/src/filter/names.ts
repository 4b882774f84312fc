import { nearest, quoteName } from '#contracts';
import { VARIABLES } from './bindings.js';
import { displayName, FUNCTIONS } from './overloads.js';
import { refuse } from './syntax.js';

/** The type of each variable in reach. */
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

export function typeOfName(name: string, scope: Scope): string {
  const type = scope.get(name) ?? (TYPE_NAMES.has(name) ? 'type' : undefined);
  if (type) return type;
  const near = nearest(name, [...scope.keys(), 'true', 'false', 'null']);
  const known = `the variables are ${[...VARIABLES.keys()].join(', ')}, and text goes in quotes`;
  throw refuse(`has an unknown variable ${quoteName(name)}; ${near ? `did you mean "${near}"?` : known}`);
}

/** What the function returns when called in this form. Throws if it cannot be called so. */
export function typeOfCall(name: string, isMethod: boolean, arity: number): string {
  const overloads = [...(FUNCTIONS.find(name) ?? [])];
  const fitting = overloads.find((form) => Boolean(form.target) === isMethod && form.arguments.length === arity);
  if (fitting) return /^_?[-+*/%]_$/.test(name) ? 'number or string' : fitting.result.name;

  const forms = overloads.map(
    (form) =>
      `${form.target ? `${form.target.name}.` : ''}${name}(${form.arguments.map((type) => type.name).join(', ')})`,
  );
  const usage = MACROS.get(name) ?? forms.join(' or ');
  if (usage) throw refuse(`calls "${displayName(name)}" wrongly; write ${usage}`);
  const near = FROM_OTHER_LANGUAGES.get(name) ?? nearest(name, FUNCTION_NAMES);
  throw refuse(`has an unknown function ${quoteName(name)}${near ? `; did you mean "${near}"?` : ''}`);
}
