import { validateSync } from 'class-validator';
import type { Json } from '../json/json.js';
import { cutName, pathTo, quoteName } from '../json/path.js';
import { nearest } from '../nearest.js';
import { type FieldError, invalid } from '../problem.js';
import { declareField, emptyShape, fieldNames, layoutOf } from './fields.js';
import type { Reader, Rule, Shape } from './rule.js';

const MAX_ERRORS = 20;
const ITEM = 'item';

/** class-validator checks only properties, so a list's item is checked as the one property of a class. */
const itemShapes = new WeakMap<Rule, Shape<object>>();

function itemShape(rule: Rule): Shape<object> {
  let shape = itemShapes.get(rule);
  if (!shape) {
    itemShapes.set(rule, (shape = emptyShape<object>('Item')));
    declareField(shape.prototype as object, ITEM, rule, { description: '' });
  }
  return shape;
}

/** Reads one input into instances of its shapes, and gathers what is wrong with it. */
export class ShapeReader implements Reader {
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
    const near = nearest(name, known);
    const listed = known.length > 0 ? `the known ones are ${known.join(', ')}` : 'none is expected';
    const advice = near === undefined ? listed : `did you mean "${near}"?`;
    const where = parent && ` in ${parent}`;
    this.report(pathTo(parent, cutName(name)), `unknown ${what} ${quoteName(name)}${where}; ${advice}`);
  }

  throwIfInvalid(): void {
    if (this.#errors.length > 0) throw invalid(this.#errors);
  }

  object(shape: Shape<object>, input: Json, path: string, keepNull = false): object {
    const { fields } = layoutOf(shape);
    // The constructor is not run, so the result has only the properties that were given.
    const result = Object.create(shape.prototype as object) as Record<string, unknown>;
    for (const [name, member] of input.members() ?? []) {
      if (this.full) return result;
      const field = fields.get(name);
      if (!field) this.reportUnknown('field', name, shape, path);
      else if (member.kind !== 'null' || (field.rule.readsNull && !field.options.nullable)) {
        result[name] = this.#read(field.rule, member, path ? `${path}.${name}` : name);
      } else if (field.options.nullable || !field.options.optional) result[name] = null;
      else if (keepNull) {
        const at = pathTo(path, name);
        this.report(at, `${at} cannot be null; give a value, or leave it out to keep the present one`);
      }
    }
    this.#validate(shape, result, (name) => pathTo(path, name));
    return result;
  }

  item(rule: Rule, input: Json, path: string): unknown {
    const shape = itemShape(rule);
    const holder = Object.create(shape.prototype as object) as Record<string, unknown>;
    holder[ITEM] = this.#read(rule, input, path);
    this.#validate(shape, holder, () => path);
    return holder[ITEM];
  }

  #read(rule: Rule, input: Json, path: string): unknown {
    return rule.read ? rule.read(input, path, this) : input.value;
  }

  #validate(shape: Shape<object>, object: Record<string, unknown>, pathOf: (name: string) => string): void {
    const layout = layoutOf(shape);
    if (this.full || (this.quick && layout.accepts(object))) return;
    const options = { groups: layout.groups, always: true, stopAtFirstError: true, forbidUnknownValues: false };
    for (const { property, constraints = {} } of validateSync(object, options)) {
      const path = pathOf(property);
      for (const message of Object.values(constraints)) {
        this.report(path, message.startsWith(property) ? path + message.slice(property.length) : `${path}: ${message}`);
      }
    }
  }
}
