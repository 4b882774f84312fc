// Exact JSON. An event must reach its receivers as it was sent, but JSON.parse and JSON.stringify round integers above
// 2^53, drop trailing zeros and reorder numeric keys. So a `Json` holds the source text of a value, and that text is
// what is stored and sent.
//
// Outside input is validated once, by `Json.parse`: JSON.parse checks the syntax, and one extra pass (prescan.ts)
// checks the depth and finds duplicate keys and large numbers. Everything else is lazy and cached. `members` and
// `items` slice the text (scan.ts), and `value` is the result of JSON.parse unless a large number needs a bigint
// (numbers.ts).
//
// A `Json` is immutable. An edit splices the text and returns a new one (edit.ts), so the other parts keep their bytes.
// When a hook returns a value that its own JSON library has rewritten, `keepExact` restores the original text of the
// parts that it did not change (compare.ts).

import { diffPaths, restoreFormatting } from './compare.js';
import { editMembers, minify, replaceStrings } from './edit.js';
import { parseWithBigInts } from './numbers.js';
import { duplicateKeyError, prescan, rejectDuplicateKeys } from './prescan.js';
import { eachItem, eachMember, type JsonKind, kindAt } from './scan.js';
import { decodeInput, escapeLoneSurrogates, parseNative, trimSpace } from './syntax.js';

export type { JsonKind };

export class Json {
  // Not `new Json`: tsc would compile that name to an alias that is assigned only after these lines run.
  static readonly EMPTY_OBJECT: Json = new this('{}');
  static readonly NULL: Json = new this('null');

  /** What JSON.parse made of the text. It is the value too, unless a number is large. */
  #native: unknown;
  #hasLargeNumber?: boolean;
  #value: unknown;
  #members?: Map<string, Json>;
  #items?: Json[];

  private constructor(readonly text: string) {}

  /** Reads outside input, or throws an `invalid_json` Problem. */
  static parse(input: string | Uint8Array, maxDepth: number): Json {
    const source = decodeInput(input);
    const { keys, hasLargeNumber } = prescan(source, maxDepth);
    const json = Json.#read(source, input);
    rejectDuplicateKeys(json.text, json.#native, keys);
    json.#hasLargeNumber = hasLargeNumber;
    return json;
  }

  /** Like `parse`, but gives undefined for text that it would refuse. */
  static tryParse(text: string, maxDepth: number): Json | undefined {
    try {
      return Json.parse(text, maxDepth);
    } catch {
      return undefined;
    }
  }

  /** Checks only encoding and syntax. Call `check` on each part before using it. */
  static parseSyntax(input: string | Uint8Array): Json {
    return Json.#read(decodeInput(input), input);
  }

  static #read(source: string, input: string | Uint8Array): Json {
    const native = parseNative(source);
    const json = new Json(trimSpace(typeof input === 'string' ? escapeLoneSurrogates(source) : source));
    json.#native = native;
    return json;
  }

  /** For text that is known to be valid, such as what was stored. */
  static trusted(text: string): Json {
    return new Json(trimSpace(text));
  }

  /** See `stringify` for what the value may hold. */
  static of(value: unknown): Json {
    return value instanceof Json ? value : new Json(stringify(value));
  }

  /** Throws an `invalid_json` Problem if the value nests too deeply or repeats a key. */
  check(maxDepth: number): this {
    const { keys, hasLargeNumber } = prescan(this.text, maxDepth);
    rejectDuplicateKeys(this.text, this.#parsed(), keys);
    this.#hasLargeNumber = hasLargeNumber;
    return this;
  }

  get kind(): JsonKind {
    return kindAt(this.text, 0);
  }

  /** Integers past 2^53 are bigints, and `__proto__` is a plain key. The value is shared: do not change it. */
  get value(): unknown {
    this.#hasLargeNumber ??= prescan(this.text, Infinity).hasLargeNumber;
    return this.#hasLargeNumber ? (this.#value ??= parseWithBigInts(this.text)) : this.#parsed();
  }

  /** An object's members, in the order of the text. The map is shared: do not change it. */
  members(): Map<string, Json> | undefined {
    if (this.#members || this.kind !== 'object') return this.#members;
    const members = new Map<string, Json>();
    const native = this.#native as Record<string, unknown> | undefined;
    eachMember(this.text, (key, start, end) => {
      if (members.has(key)) throw duplicateKeyError('', key);
      members.set(key, this.#child(start, end, native?.[key]));
    });
    return (this.#members = members);
  }

  items(): Json[] | undefined {
    if (this.#items || this.kind !== 'array') return this.#items;
    const items: Json[] = [];
    const native = this.#native as unknown[] | undefined;
    eachItem(this.text, (start, end) => items.push(this.#child(start, end, native?.[items.length])));
    return (this.#items = items);
  }

  get(key: string): Json | undefined {
    return this.members()?.get(key);
  }

  /** This object with one member set: in its old place, or last. */
  with(key: string, value: Json): Json {
    return this.#edit(new Map([[key, value.text]]));
  }

  without(key: string): Json {
    return this.get(key) ? this.#edit(new Map([[key, undefined]])) : this;
  }

  /** This object with the members of another set on it. */
  merge(other: Json): Json {
    const members = other.members();
    if (!members) throw new TypeError(`only an object can be merged, not a JSON ${other.kind}`);
    return this.#edit(new Map(Array.from(members, ([key, value]) => [key, value.text])));
  }

  /** Replaces every string value, at any depth. Keys stay. Returns `this` if nothing changed. */
  mapStrings(replace: (text: string) => string): Json {
    return this.#orNew(replaceStrings(this.text, replace));
  }

  minified(): string {
    return minify(this.text);
  }

  /** Same meaning, whatever the spacing, escapes and key order. Numbers are compared without rounding. */
  equals(other: Json): boolean {
    return diffPaths(this.text, other.text, '', 1).length === 0;
  }

  /**
   * Undoes what JSON.parse and JSON.stringify did to the parts of `original` that a hook left alone: rounded
   * integers, dropped zeros, moved keys. Returns `original` itself if nothing else changed.
   */
  keepExact(original: Json): Json {
    return original.#orNew(restoreFormatting(this.text, original.text));
  }

  #parsed(): unknown {
    if (this.#native === undefined) this.#native = JSON.parse(this.text);
    return this.#native;
  }

  #child(start: number, end: number, native: unknown): Json {
    const child = new Json(this.text.slice(start, end));
    child.#native = native;
    if (this.#hasLargeNumber === false) child.#hasLargeNumber = false;
    return child;
  }

  #edit(changes: ReadonlyMap<string, string | undefined>): Json {
    if (this.kind !== 'object') throw new TypeError(`only an object has members to set, not a JSON ${this.kind}`);
    return changes.size === 0 ? this : this.#orNew(editMembers(this.text, changes));
  }

  #orNew(text: string): Json {
    return text === this.text ? this : new Json(text);
  }
}

/** JSON.stringify for values that may hold Json instances and bigints, which are written exactly. */
export function stringify(value: unknown): string {
  return write(value) ?? 'null';
}

function write(value: unknown): string | undefined {
  if (typeof value === 'bigint') return value.toString();
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (value instanceof Json) return value.text;
  let text = '';
  if (Array.isArray(value)) {
    for (const item of value) text += (text && ',') + (write(item) ?? 'null');
    return `[${text}]`;
  }
  const record = value as Record<string, unknown>;
  if (typeof record.toJSON === 'function') return write(record.toJSON());
  for (const key of Object.keys(record)) {
    const member = write(record[key]);
    if (member !== undefined) text += `${text && ','}${JSON.stringify(key)}:${member}`;
  }
  return `{${text}}`;
}

/** Where two values differ in meaning, such as `data.items[2]`. Paths only, never values. */
export function changedPaths(before: Json, after: Json, root: string, max = 20): string[] {
  return diffPaths(before.text, after.text, root, max);
}
