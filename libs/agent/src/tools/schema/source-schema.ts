import { unescape } from 'node:querystring';
import { asArray, asObject, isObject } from '#contracts';
import type { JsonSchema } from '#llm';

/** How often a definition that contains itself is written out along one path. */
const MAX_REPEATS = 2;
const MAX_HOPS = 32;
/** These hold schemas, whose work is counted as each is resolved. */
const SUBSCHEMA_KEYWORDS =
  /^(?:\$defs|definitions|(?:additionalP|patternP|p)roperties|(?:prefixI|i)tems|(?:all|any|one)Of|then|else)$/;

/** Charges work to a budget: steps, and characters of hints. Throws when the budget is used up. */
export type ChargeWork = (steps: number, characters?: number) => void;

/** One place in a schema, with its `$ref` and `allOf` merged in. Its keywords may hold anything. */
export interface ResolvedSchema {
  keywords: JsonSchema;
  /** The definitions that were entered on the way here. */
  trail: readonly unknown[];
  /** It is inside its own definition, too deep to be expanded again. */
  recurs: boolean;
}

export function entriesOf(value: unknown): [string, unknown][] {
  return Object.entries(asObject(value));
}

/** Resolves references in an untrusted schema, which may be of any draft or invalid. Nothing is fetched. */
export class SourceSchema {
  /** Of every argument, at any depth. */
  readonly names = new Set<string>();
  /** By `$id`, or by `#` and `$anchor`. */
  readonly #named = new Map<string, unknown>();
  readonly #costs = new WeakMap<object, [steps: number, characters: number]>();

  constructor(readonly root: unknown) {
    for (const unseen = [root]; unseen.length > 0;) {
      const node = unseen.pop();
      if (typeof node !== 'object' || node === null) continue;
      const { $id, $anchor, properties, required } = node as JsonSchema;
      if (typeof $id === 'string') this.#named.set($id, node);
      if (typeof $anchor === 'string') this.#named.set(`#${$anchor}`, node);
      for (const [name] of entriesOf(properties)) this.names.add(name);
      for (const name of asArray(required)) if (typeof name === 'string') this.names.add(name);
      for (const child of Object.values(node)) unseen.push(child);
    }
  }

  resolve(node: unknown, trail: readonly unknown[], spend: ChargeWork): ResolvedSchema {
    const resolved = { keywords: {}, trail: [...trail], recurs: false };
    const add = (part: unknown, hops: number): void => {
      if (isObject(part)) spend(...this.#costOf(part));
      // Some servers write a bare type where its schema belongs.
      const { $ref, allOf, ...own } = isObject(part) ? part : ({ type: part } as JsonSchema);
      resolved.keywords = mergeSchemas(resolved.keywords, own, spend);
      if (hops === MAX_HOPS) return;
      const target = typeof $ref === 'string' ? this.#find($ref) : undefined;
      if (target !== undefined) {
        resolved.recurs ||= trail.filter((entered) => entered === target).length >= MAX_REPEATS;
        const isNew = !resolved.trail.includes(target, trail.length);
        if (isNew && resolved.trail.push(target)) add(target, hops + 1);
      }
      for (const each of asArray(allOf)) add(each, hops + 1);
    };
    add(node, 0);
    return resolved;
  }

  /** A definition costs this again wherever it is used. */
  #costOf(node: JsonSchema): [steps: number, characters: number] {
    let cost = this.#costs.get(node);
    if (cost) return cost;
    this.#costs.set(node, (cost = [0, 0]));
    for (const [keyword, value] of Object.entries(node)) {
      if (SUBSCHEMA_KEYWORDS.test(keyword) && typeof value === 'object') cost[0] += Object.keys(value ?? {}).length / 8;
      else cost[1] += JSON.stringify(value)?.length ?? 0;
    }
    return cost;
  }

  #find(reference: string): unknown {
    if (this.#named.has(reference)) return this.#named.get(reference);
    const [address = '', pointer = ''] = reference.split('#');
    if (pointer && !pointer.startsWith('/')) return undefined;
    let node = address ? this.#named.get(address) : this.root;
    for (const token of pointer.split('/').slice(1)) {
      const key = unescape(token).replaceAll('~1', '/').replaceAll('~0', '~');
      node = typeof node === 'object' && node !== null ? (node as JsonSchema)[key] : undefined;
    }
    return isObject(node) ? node : undefined;
  }
}

/** Merges two schemas that both apply. Properties and `required` are combined; otherwise the first wins. */
function mergeSchemas(first: JsonSchema, second: JsonSchema, spend: ChargeWork): JsonSchema {
  const both = { ...second, ...first };
  spend(1 + Object.keys(both).length / 8);
  if (first.type === undefined) both.type = second.type;
  if (first.required && second.required) {
    both.required = [...asArray(first.required), ...asArray(second.required)];
    spend(asArray(both.required).length / 8);
  }
  if (first.properties && second.properties) {
    const properties = new Map(entriesOf(first.properties));
    for (const [name, schema] of entriesOf(second.properties))
      properties.set(name, properties.has(name) ? { allOf: [properties.get(name), schema] } : schema);
    both.properties = Object.fromEntries(properties);
    spend(properties.size / 8);
  }
  return both;
}
