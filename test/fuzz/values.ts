import { isAddressField } from './addresses.js';
import type { Dice } from './dice.js';
import { isRecord, ODD_NUMBERS, ODD_TEXTS, ODD_TIMES, oddValue, Raw } from './odd-values.js';

export type Schema = Record<string, any>;

/** Makes values from the schemas of the OpenAPI document. */
export class Values {
  constructor(
    private readonly schemas: Record<string, Schema>,
    /** Values that the server accepts, by the name of the field. */
    private readonly known: Record<string, unknown> & { url: string },
    private readonly dice: Dice,
  ) {}

  /** One that is likely to be accepted. */
  fitting(given: Schema | undefined, name = ''): unknown {
    const schema = this.resolve(given);
    const type = typeOf(schema);
    if (isAddressField(name)) return this.known.url;
    if (schema.enum) return this.dice.pick(schema.enum);
    if (type === 'array') return [this.fitting(schema.items, name.replace(/s$/, ''))];
    if (schema.properties) return this.completed(schema, {});
    if (type === 'boolean') return this.dice.oneIn(2);
    if (type === 'integer' || type === 'number') return schema.default ?? schema.minimum ?? 1;
    if (type !== 'string') return { a: 'b' };
    if (schema.format === 'date-time') return new Date().toISOString();
    if (name === 'name') return `n${this.dice.below(1e9)}`;
    return this.known[name] ?? schema.example ?? schema.examples?.[0] ?? schema.default ?? 'a';
  }

  /** Changes one place, at any depth, which may be a field that `value` leaves out. */
  spoiled(given: Schema | undefined, value: unknown, name = ''): unknown {
    const { dice } = this;
    const schema = this.resolve(given);
    if (Array.isArray(value) && !dice.oneIn(4)) {
      const first = this.spoiled(schema.items, value[0] ?? this.fitting(schema.items), name);
      return dice.oneIn(6) ? [first, first] : [first, ...value.slice(1)];
    }
    if (!isRecord(value) || dice.oneIn(12)) return this.odd(schema, value, name);
    const names = Object.keys({ ...schema.properties, ...value });
    if (names.length === 0 || dice.oneIn(12)) return { ...value, [dice.pick(ODD_TEXTS)]: dice.pick(ODD_TEXTS) };
    const key = 'config' in value && dice.oneIn(2) ? 'config' : dice.pick(names);
    const member = memberOf(schema, key, value);
    const changed = dice.oneIn(15) ? undefined : this.spoiled(member, value[key] ?? this.fitting(member, key), key);
    return { ...value, [key]: changed };
  }

  /** With every required field, and now and then an optional one. */
  completed(given: Schema, start: Record<string, unknown>): Record<string, unknown> {
    const schema = this.resolve(given);
    const value = { ...start };
    const names = Object.keys(schema.properties ?? {});
    for (const name of names) {
      const isWanted = schema.required?.includes(name) || (name === 'config' && 'kind' in value);
      if (isWanted || this.dice.oneIn(names.length + 2))
        value[name] ??= this.fitting(memberOf(schema, name, value), name);
    }
    return value;
  }

  /** Mostly of the right type, since those get furthest. */
  private odd(schema: Schema, value: unknown, name: string): unknown {
    const { dice } = this;
    const piece = dice.pick(ODD_TEXTS);
    if (isAddressField(name)) return `${this.known.url}/${piece}`;
    if (dice.oneIn(4)) return oddValue(dice);
    if (schema.format === 'date-time') return dice.pick(ODD_TIMES);
    if (typeof value === 'number') {
      const { minimum = 0, maximum = 2 ** 31 } = schema;
      return dice.oneIn(2) ? dice.pick([minimum - 1, minimum, maximum, maximum + 1]) : new Raw(dice.pick(ODD_NUMBERS));
    }
    if (typeof value === 'boolean') return dice.pick([!value, null]);
    if (typeof value !== 'string') return oddValue(dice);
    const longest = Math.min(schema.maxLength ?? 3000, 100_000);
    // Characters that do not compress, as an index entry has a limit in bytes.
    const wide = () =>
      Array.from({ length: longest }, () => String.fromCodePoint(0x2_0000 + dice.below(40_000))).join('');
    return dice.pick([
      () => piece,
      () => value + piece,
      () => value + dice.pick(['\0', '\ud83d']),
      () => value.replace(/\d+/, dice.pick(ODD_NUMBERS)),
      () => dice.pick(ODD_NUMBERS),
      () => 'a'.repeat(longest + dice.below(2)),
      wide,
    ])();
  }

  private resolve(schema: Schema = {}): Schema {
    if (schema.$ref) return this.resolve(this.schemas[schema.$ref.split('/').at(-1)]);
    const choices = (schema.anyOf ?? schema.oneOf ?? schema.allOf)?.filter(({ type }: Schema) => type !== 'null');
    return choices ? this.resolve(this.dice.pick<Schema>(choices)) : schema;
  }
}

function typeOf({ type }: Schema): string | undefined {
  return [type].flat()[0];
}

/** The document lists the schemas of a `config` in the order of the kinds. */
function memberOf({ properties = {} }: Schema, name: string, { kind }: Record<string, unknown>): Schema | undefined {
  const ofKind = name === 'config' && properties.config?.anyOf?.[properties.kind?.enum?.indexOf(kind)];
  return ofKind || (Object.hasOwn(properties, name) ? properties[name] : undefined);
}
