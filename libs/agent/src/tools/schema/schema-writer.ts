import { asArray, isObject } from '#contracts';
import type { JsonSchema } from '#llm';
import { ABRIDGED, type ArgumentNames } from './argument-names.js';
import { inferTypes, splitConstraints } from './keywords.js';
import { entriesOf, type ResolvedSchema, type SourceSchema } from './source-schema.js';

/** How many characters of hints cost one step: when they are written out, and when they are only read. */
const [WRITTEN_PER_STEP, SEEN_PER_STEP] = [32, 256];
/** Not `{}`, which llama.cpp reads as "any object". */
const ANY_VALUE = 'Any JSON value.';

/** How much of a schema is written out. */
export interface DetailLevel {
  depth: number;
  /** Descriptions, choices and limits, beside names and types. */
  hints: boolean;
}

/** The arguments of an object, from all its alternatives. */
interface ObjectMembers {
  /** By original name: the schemas that the alternatives give it. */
  properties: Map<string, unknown[]>;
  required: string[];
  /** For each alternative, what it requires beyond that. */
  choices: string[][];
  trail: readonly unknown[];
}

/**
 * Rebuilds a schema from only the keywords that OpenAI, Anthropic and llama.cpp all accept. The result may allow more
 * than the source, since arguments are validated against the source. Throws a RangeError if it takes too many steps.
 */
export class SchemaWriter {
  constructor(
    private readonly source: SourceSchema,
    private readonly names: ArgumentNames,
    private readonly detail: DetailLevel,
    private stepsLeft: number,
  ) {}

  /** Providers take only a plain object here, so alternatives are merged into one. */
  top(): JsonSchema {
    const { root } = this.source;
    const place = this.#resolve(root, [root]);
    const notes: string[] = [];
    return this.#described({ type: 'object', ...this.#object(place, 0, notes) }, place.keywords, notes);
  }

  #value(node: unknown, trail: readonly unknown[], depth: number): JsonSchema {
    const place = this.#resolve(node, trail);
    const { keywords } = place;
    const isAbridged = place.recurs || depth >= this.detail.depth;
    const branches = branchesOf(keywords);
    if (branches.length > 0 && !keywords.properties && !isAbridged) return this.#union(place, branches, depth);

    const types = inferTypes(keywords);
    const { kept, notes } = this.detail.hints ? splitConstraints(keywords) : { kept: {}, notes: [] };
    const schema: JsonSchema = { ...(types.length > 0 && { type: types.length > 1 ? types : types[0] }), ...kept };
    if (types.includes('array'))
      schema.items = isAbridged ? { description: ANY_VALUE } : this.#items(place, depth, notes);
    if (types.includes('object')) {
      Object.assign(schema, isAbridged ? { properties: {} } : this.#object(place, depth, notes));
      // Or llama.cpp would let the model write nothing but `{}`.
      if (entriesOf(schema.properties).length === 0) schema.additionalProperties ??= true;
    }
    if (place.recurs) notes.push('It has the same form as the one that contains it.');
    const described = this.#described(schema, keywords, notes);
    if (types.length === 0) described.description ||= ANY_VALUE;
    return isAbridged ? { ...described, [ABRIDGED]: true } : described;
  }

  #union({ keywords, trail }: ResolvedSchema, branches: unknown[], depth: number): JsonSchema {
    const { anyOf: _any, oneOf: _one, description: _about, title, default: preset, ...shared } = keywords;
    const union = anyOf(
      branches.map((branch) => {
        // Nested unions count as depth, so that a recursive one terminates.
        const nests = branchesOf(this.#resolve(branch, trail).keywords).length > 0;
        return this.#value({ allOf: [branch, shared] }, trail, nests ? depth + 1 : depth);
      }),
    );
    const hints = this.detail.hints ? splitConstraints({ title, default: preset }).kept : {};
    return this.#described({ ...union, ...hints }, keywords, [(union.description as string | undefined) ?? '']);
  }

  #items({ keywords: { items, prefixItems }, trail }: ResolvedSchema, depth: number, notes: string[]): JsonSchema {
    const write = (item: unknown): JsonSchema => this.#value(item, trail, depth + 1);
    const tuple = asArray(prefixItems ?? items).map(write);
    if (tuple.length === 0) return write(Array.isArray(items) ? true : items);
    notes.push(`Its items are, in order: ${tuple.map(({ type = 'any' }) => [type].flat().join(' or ')).join(', ')}.`);
    return anyOf(isObject(items) ? [...tuple, write(items)] : tuple);
  }

  #object(place: ResolvedSchema, depth: number, notes: string[]): JsonSchema {
    const { properties, required, choices, trail } = this.#members(place, 0);
    const write = (node: unknown): JsonSchema => this.#value(node, trail, depth + 1);
    const offered = (names: string[]): string[] => names.map((name) => this.names.offered(name));
    // Gemini refuses a required name that is not among the properties.
    for (const name of [...required, ...choices.flat()]) if (!properties.has(name)) properties.set(name, [true]);
    const written = Array.from(properties, ([name, variants]) => {
      const schema = anyOf(variants.map(write));
      const alias = this.names.offered(name);
      const note = `The tool calls it ${JSON.stringify(name)}.`;
      return [alias, alias === name ? schema : this.#described(schema, schema, [note])] as const;
    });
    const sets = new Set(choices.map((names) => offered(names).join(' and ')));
    if (sets.size > 1 && !sets.has('')) notes.push(`Give one of: ${[...sets].join('; ')}.`);

    const { additionalProperties: more, patternProperties } = place.keywords;
    const others = [more, ...entriesOf(patternProperties).map(([, schema]) => schema)].filter(Boolean);
    const isOpen = others.some((other) => entriesOf(other).length === 0);
    const additionalProperties = others.length > 0 ? isOpen || anyOf(others.map(write)) : more === false ? false : null;
    return {
      properties: Object.fromEntries(written),
      ...(required.length > 0 && { required: offered(required) }),
      ...(additionalProperties !== null && { additionalProperties }),
    };
  }

  #members({ keywords, trail }: ResolvedSchema, nesting: number): ObjectMembers {
    const own = entriesOf(keywords.properties).filter(([, schema]) => !allowsNothing(schema));
    this.#spend(own.length + asArray(keywords.required).length);
    const properties = new Map(own.map(([name, schema]) => [name, [schema]]));
    const membersOf = (nodes: unknown[]): ObjectMembers[] =>
      nesting < this.detail.depth ? nodes.map((node) => this.#members(this.#resolve(node, trail), nesting + 1)) : [];
    const alternatives = membersOf(branchesOf(keywords));
    const conditional = membersOf([keywords.then, keywords.else].filter(isObject));
    const isOwn = new Set(properties.keys());
    for (const [name, variants] of [...alternatives, ...conditional].flatMap((each) => [...each.properties]))
      if (!isOwn.has(name)) properties.set(name, [...(properties.get(name) ?? []), ...variants]);

    const demands = alternatives.map((each) => new Set(each.required));
    const required = new Set([
      ...asArray(keywords.required).filter((name) => typeof name === 'string'),
      // As draft 3 has it.
      ...own.flatMap(([name, schema]) => (isObject(schema) && schema.required === true ? [name] : [])),
      ...(alternatives[0]?.required.filter((name) => demands.every((names) => names.has(name))) ?? []),
    ]);
    return {
      properties,
      required: [...required],
      choices: alternatives.map((each) => each.required.filter((name) => !required.has(name))),
      trail: [...trail, ...new Set(alternatives.flatMap((each) => each.trail.slice(trail.length)))],
    };
  }

  #described(schema: JsonSchema, { description }: JsonSchema, notes: string[]): JsonSchema {
    const text = [typeof description === 'string' && description, ...notes].filter(Boolean).join('\n');
    return text && this.detail.hints ? { ...schema, description: text.toWellFormed() } : schema;
  }

  #resolve(node: unknown, trail: readonly unknown[]): ResolvedSchema {
    return this.source.resolve(node, trail, (steps, characters = 0) =>
      this.#spend(steps + characters / (this.detail.hints ? WRITTEN_PER_STEP : SEEN_PER_STEP)),
    );
  }

  #spend(steps: number): void {
    if ((this.stepsLeft -= steps) < 0) throw new RangeError('the schema is too large to write out');
  }
}

function branchesOf(keywords: JsonSchema): unknown[] {
  return asArray(keywords.anyOf ?? keywords.oneOf).filter((branch) => !allowsNothing(branch));
}

/** Zod writes an optional value as a choice between this and the value. */
function allowsNothing(schema: unknown): boolean {
  return schema === false || (isObject(schema) && isObject(schema.not) && entriesOf(schema.not).length === 0);
}

function anyOf(schemas: JsonSchema[]): JsonSchema {
  if (schemas.length === 1) return schemas[0] as JsonSchema;
  const flat = schemas.flatMap((schema) => (schema.anyOf ? (schema.anyOf as JsonSchema[]) : [schema]));
  const distinct = [...new Map(flat.map((schema) => [JSON.stringify(schema), schema])).values()];
  return distinct.length === 1 ? (distinct[0] as JsonSchema) : { anyOf: distinct };
}
