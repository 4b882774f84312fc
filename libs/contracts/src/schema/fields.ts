import { getMetadataStorage, ValidateIf } from 'class-validator';
import { type FieldCheck, customCheck, type FieldRule, type Shape } from './rule.js';

export interface FieldOptions {
  description: string;
  optional?: boolean;
  nullable?: boolean;
  /** Makes the field optional, and is shown in its description. An absent field stays absent. */
  default?: unknown;
  example?: unknown;
  /** Merged over the generated JSON Schema. */
  schema?: object;
}

export interface Field {
  name: string;
  rule: FieldRule;
  options: FieldOptions;
  /** The class-validator group of this declaration, so that one which a subclass replaced can be left out. */
  group: string;
  accepts(value: unknown): boolean;
}

/** A shape's own and inherited fields. */
export interface ShapeMetadata {
  fields: Map<string, Field>;
  groups: string[];
  /** The fast check: true only for an object that class-validator would accept. */
  accepts(object: Record<string, unknown>): boolean;
}

const declared = new WeakMap<object, Field[]>();
const metadataByShape = new WeakMap<object, ShapeMetadata>();
const registered = new WeakSet<object>();
let declarations = 0;

const PRESENCE: FieldCheck[] = [
  customCheck('isDefined', 'is required', (value) => value !== undefined),
  customCheck('notNull', 'cannot be null', (value) => value !== null),
];

export function declareField(prototype: object, name: string, rule: FieldRule, given: FieldOptions): void {
  const options = { ...given, optional: given.optional ?? 'default' in given };
  const checks = [...PRESENCE, ...rule.checks];
  const accepts = (value: unknown): boolean =>
    isExempt(value, options) || checks.every((check) => check.accepts(value as never));
  const field = { name, rule, options, group: `field-${++declarations}`, accepts };
  declared.set(prototype, [...(declared.get(prototype) ?? []), field]);
}

function isExempt(value: unknown, { optional, nullable }: FieldOptions): boolean {
  return (value === undefined && optional === true) || (value === null && nullable === true);
}

/**
 * Tells class-validator the fields of a class and its parents. It is asked only about input that the fast check does
 * not accept, so most classes never need this, and their constraints would take megabytes.
 */
export function registerConstraints(prototype: object | null): void {
  if (!prototype || registered.has(prototype)) return;
  registered.add(prototype);
  registerConstraints(Object.getPrototypeOf(prototype) as object | null);
  for (const { name, rule, options, group } of declared.get(prototype) ?? []) {
    const groups = [group];
    ValidateIf((_, value) => !isExempt(value, options), { groups })(prototype, name);
    for (const check of [...PRESENCE, ...rule.checks]) {
      const describe = (value: unknown): string =>
        `${name} ${typeof check.message === 'string' ? check.message : check.message(value)}`;
      check.constraint({ groups, message: ({ value }) => describe(value) })(prototype, name);
    }
  }
}

export function getShapeMetadata(shape: Shape<object>): ShapeMetadata {
  let layout = metadataByShape.get(shape);
  if (!layout) metadataByShape.set(shape, (layout = compile(shape)));
  return layout;
}

function compile(shape: Shape<object>): ShapeMetadata {
  const fields = new Map(inheritedFields(shape.prototype as object).map((field) => [field.name, field]));
  const all = [...fields.values()];
  const groups = all.map(({ group }) => group);
  // The fast check does not know plain class-validator decorators, so a class that has one always takes the slow path.
  const hasOtherConstraints = getMetadataStorage()
    .getTargetValidationMetadatas(shape, '', true, false, groups)
    .some((constraint) => !constraint.groups?.length);
  return {
    fields,
    groups,
    accepts: (object) => !hasOtherConstraints && all.every((field) => field.accepts(object[field.name])),
  };
}

function inheritedFields(prototype: object | null): Field[] {
  if (!prototype) return [];
  return [...inheritedFields(Object.getPrototypeOf(prototype) as object | null), ...(declared.get(prototype) ?? [])];
}

export function fieldNames(shape: Shape<object>): string[] {
  return [...getShapeMetadata(shape).fields.keys()];
}

/** A class with every field of `base`, each optional: `class UpdateHook extends optionalShape(CreateHook)`. */
export function optionalShape<T extends object>(base: Shape<T>): Shape<Partial<T>> {
  return copyShape(base, true);
}

/** A class with every field of `base`, each required: how a thing reads once its defaults are filled in. */
export function requiredShape<T extends object>(base: Shape<T>): Shape<Required<T>> {
  return copyShape(base, false);
}

function copyShape<T>(base: Shape<object>, optional: boolean): Shape<T> {
  const shape = emptyShape<T>(`${optional ? 'Optional' : 'Required'}${base.name}`);
  for (const { name, rule, options } of getShapeMetadata(base).fields.values()) {
    // The default describes a missing field on creation, which applies to neither copy.
    declareField(shape.prototype as object, name, rule, { ...options, optional, default: undefined });
  }
  return shape;
}

export function emptyShape<T>(name: string): Shape<T> {
  // oxlint-disable-next-line typescript/no-extraneous-class -- its fields are declared at run time
  return Object.defineProperty(class {}, 'name', { value: name }) as Shape<T>;
}
