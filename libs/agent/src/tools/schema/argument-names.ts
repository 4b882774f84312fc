import { asArray, isObject, Json } from '#contracts';
import type { JsonSchema } from '#llm';
import { parseJsonOrText } from '../json-or-text.js';

/** Anthropic rejects the whole request if any argument's name does not match this. */
const ACCEPTED_NAME = /^[\w.-]{1,64}$/;
const MAX_STEM_LENGTH = 56;
/** So that `StartTime<` and `StartTime>` stay apart. */
const SYMBOL_WORDS: Record<string, string> = { '<': ' lt ', '>': ' gt ', '=': ' eq ', '!': ' not ' };

/** Marks a part of an offered schema whose nested detail was left out. */
export const ABRIDGED = Symbol('abridged');

/** Gives aliases to the argument names of one tool that providers would reject, and maps them back. */
export class ArgumentNames {
  readonly #aliases = new Map<string, string>();
  readonly #own = new Map<string, string>();
  readonly #counts = new Map<string, number>();

  /** An alias never equals one of the tool's original names, so the model may use either. */
  constructor(private readonly taken: ReadonlySet<string>) {}

  /** The original names that have an alias. */
  get renamed(): string[] {
    return [...this.#aliases.keys()];
  }

  offered(name: string): string {
    if (ACCEPTED_NAME.test(name)) return name;
    let alias = this.#aliases.get(name);
    if (alias !== undefined) return alias;
    const spelt = name.replace(/[<>=!]/g, (sign) => SYMBOL_WORDS[sign] as string).normalize('NFKD');
    const words = spelt.replace(/\p{M}/gu, '').match(/[a-z\d]+/gi) ?? [];
    const stem = words
      .join('_')
      .replace(/^(?=\d)|^$/, 'arg')
      .slice(0, MAX_STEM_LENGTH);
    let count = this.#counts.get(stem) ?? 1;
    for (alias = stem; this.taken.has(alias) || this.#own.has(alias);) alias = `${stem}_${++count}`;
    this.#counts.set(stem, count);
    this.#aliases.set(name, alias);
    this.#own.set(alias, name);
    return alias;
  }

  /**
   * Restores the original names in a model's arguments, keeping values exact and unknown keys as they are. An object
   * given as JSON text is parsed, since providers that reject open objects are asked for text.
   */
  restore(value: Json, offered: readonly unknown[]): Json {
    const schemas = offered.flatMap((each) => (isObject(each) ? [each, ...(asArray(each.anyOf) as JsonSchema[])] : []));
    if (value.kind === 'string') return this.#fromText(value, schemas);
    const abridged = schemas.filter((schema) => ABRIDGED in schema);
    const inside = (pick: (schema: JsonSchema) => unknown): unknown[] => [
      ...schemas.map(pick),
      ...(abridged.length > 0 ? [{ [ABRIDGED]: true }] : []),
    ];
    const items = value.items();
    if (items) {
      const ofItems = inside((schema) => schema.items);
      const restored = items.map((item) => this.restore(item, ofItems));
      return restored.every((item, index) => item === items[index]) ? value : Json.of(restored);
    }
    const members = value.members();
    if (!members) return value;
    let isChanged = false;
    const restored = Array.from(members, ([key, member]) => {
      const isListed = abridged.length > 0 || schemas.some((schema) => propertyOf(schema, key));
      const own = isListed ? this.#own.get(key) : undefined;
      const name = own === undefined || members.has(own) ? key : own;
      const inner = this.restore(
        member,
        inside((schema) => propertyOf(schema, key) ?? schema.additionalProperties),
      );
      isChanged ||= name !== key || inner !== member;
      return `${JSON.stringify(name)}:${inner.text}`;
    });
    return isChanged ? Json.trusted(`{${restored.join(',')}}`) : value;
  }

  #fromText(value: Json, schemas: readonly JsonSchema[]): Json {
    const types = schemas.flatMap(({ type, anyOf }) => (anyOf ? [] : (type ?? 'string')));
    if (!types.includes('object') || types.includes('string')) return value;
    const read = parseJsonOrText(value.value as string);
    return read instanceof Json && read.kind === 'object' ? this.restore(read, schemas) : value;
  }
}

function propertyOf({ properties }: JsonSchema, name: string): unknown {
  return isObject(properties) && Object.hasOwn(properties, name) ? properties[name] : undefined;
}
