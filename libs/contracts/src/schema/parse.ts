import { validateSync } from 'class-validator';
import { Json } from '../json/json.js';
import { appendPath, quoteName, truncateName } from '../json/path.js';
import { closestMatch } from '../nearest.js';
import { type FieldError, invalidFields, invalidField } from '../problem.js';
import { declareField, emptyShape, fieldNames, getShapeMetadata, registerConstraints } from './fields.js';
import type { FieldRule, NestedReader, Shape } from './rule.js';

export interface ParseOptions {
  /** Where the input sits in the request, for messages. */
  path?: string;
  /** For a PATCH, where null on one of the shape's own fields is a change and not an absence. */
  keepNull?: boolean;
  /** Skips unknown fields, at any depth: for what a newer release may have written. */
  lenient?: boolean;
}

/** Reads `input` as an instance of `shape`, or throws an `invalid_request` Problem with all that is wrong. */
export function parseShape<T>(shape: Shape<T>, input: Json, { path = '', keepNull, lenient }: ParseOptions = {}): T {
  if (input.kind !== 'object') throw invalidField(path, path ? `${path} must be an object` : 'expected a JSON object');
  const reader = new ShapeReader(true, lenient);
  const result = reader.object(shape as Shape<object>, input, path, keepNull);
  reader.throwIfInvalid();
  return result as T;
}

/** Throws as `parseShape` would, for fields that code has put together. It does not look into lists or nested shapes. */
export function checkShape<T extends object>(shape: Shape<T>, fields: T): void {
  if (!getShapeMetadata(shape).accepts(fields as Record<string, unknown>)) parseShape(shape, Json.of(fields));
}

/** `parseShape` for a query string. An empty value is absent, and a list is written with commas. */
export function parseQuery<T>(shape: Shape<T>, query: Record<string, string | string[] | undefined>): T {
  const { fields } = getShapeMetadata(shape as Shape<object>);
  const reader = new ShapeReader();
  const values: Record<string, unknown> = {};
  for (const [name, given = []] of Object.entries(query)) {
    const field = fields.get(name);
    const [text, ...others] = typeof given === 'string' ? [given] : given;
    if (!field) reader.reportUnknown('parameter', name, shape as Shape<object>, '');
    else {
      if (others.length > 0) reader.report(name, `${name} is given more than once; give it once`);
      if (text) values[name] = field.rule.fromQuery?.(text) ?? text;
    }
  }
  const result = reader.object(shape as Shape<object>, Json.of(values), '');
  reader.throwIfInvalid();
  return result as T;
}

const MAX_ERRORS = 20;
const ITEM = 'item';

/** class-validator checks only properties, so a list's item is checked as the one property of a class. */
const itemShapes = new WeakMap<FieldRule, Shape<object>>();

function itemShape(rule: FieldRule): Shape<object> {
  let shape = itemShapes.get(rule);
  if (!shape) {
    itemShapes.set(rule, (shape = emptyShape<object>('Item')));
    declareField(shape.prototype as object, ITEM, rule, { description: '' });
  }
  return shape;
}

/** Reads one input into instances of its shapes, and gathers what is wrong with it. */
export class ShapeReader implements NestedReader {
  readonly #errors: FieldError[] = [];

  /** `quick`: ask class-validator only about what the quick check does not accept. */
  constructor(
    readonly quick = true,
    readonly lenient = false,
  ) {}

  get full(): boolean {
    return this.#errors.length >= MAX_ERRORS;
  }

  report(path: string, message: string): void {
    if (!this.full) this.#errors.push({ path, message });
  }

  reportUnknown(what: 'field' | 'parameter', name: string, shape: Shape<object>, parent: string): void {
    if (this.full || this.lenient) return;
    const known = fieldNames(shape);
    const near = closestMatch(name, known);
    const listed = known.length > 0 ? `the known ones are ${known.join(', ')}` : 'none is expected';
    const advice = near === undefined ? listed : `did you mean "${near}"?`;
    const where = parent && ` in ${parent}`;
    this.report(appendPath(parent, truncateName(name)), `unknown ${what} ${quoteName(name)}${where}; ${advice}`);
  }

  throwIfInvalid(): void {
    if (this.#errors.length > 0) throw invalidFields(this.#errors);
  }

  object(shape: Shape<object>, input: Json, path: string, keepNull = false): object {
    const { fields } = getShapeMetadata(shape);
    // The constructor is not run, so the result has only the properties that were given.
    const result = Object.create(shape.prototype as object) as Record<string, unknown>;
    for (const [name, member] of input.members(this.lenient ? Infinity : fields.size + MAX_ERRORS) ?? []) {
      if (this.full) return result;
      const field = fields.get(name);
      if (!field) this.reportUnknown('field', name, shape, path);
      else if (member.kind !== 'null' || (field.rule.readsNull && !field.options.nullable)) {
        result[name] = this.#read(field.rule, member, path ? `${path}.${name}` : name);
      } else if (field.options.nullable || !field.options.optional) result[name] = null;
      else if (keepNull) {
        const at = appendPath(path, name);
        this.report(at, `${at} cannot be null; give a value, or leave it out to keep the present one`);
      }
    }
    this.#validate(shape, result, (name) => appendPath(path, name));
    return result;
  }

  item(rule: FieldRule, input: Json, path: string): unknown {
    const shape = itemShape(rule);
    const holder = Object.create(shape.prototype as object) as Record<string, unknown>;
    holder[ITEM] = this.#read(rule, input, path);
    this.#validate(shape, holder, () => path);
    return holder[ITEM];
  }

  #read(rule: FieldRule, input: Json, path: string): unknown {
    return rule.read ? rule.read(input, path, this) : input.value;
  }

  #validate(shape: Shape<object>, object: Record<string, unknown>, pathOf: (name: string) => string): void {
    const layout = getShapeMetadata(shape);
    if (this.full || (this.quick && layout.accepts(object))) return;
    registerConstraints(shape.prototype as object);
    const options = { groups: layout.groups, always: true, stopAtFirstError: true, forbidUnknownValues: false };
    for (const { property, constraints = {} } of validateSync(object, options)) {
      const path = pathOf(property);
      for (const message of Object.values(constraints)) {
        this.report(path, message.startsWith(property) ? path + message.slice(property.length) : `${path}: ${message}`);
      }
    }
  }
}
