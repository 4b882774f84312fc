// Exact JSON. An event must reach its receivers as it was sent, but JSON.parse and JSON.stringify round integers above
// 2^53, drop trailing zeros and reorder numeric keys. So a `Json` holds the source text of a value, and that text is
// what is stored and sent.
//
// Outside input is validated once, by `Json.parse`, in a pass that builds no values (validator.ts). Everything else is
// lazy and cached. `members` and `items` slice the text (scan.ts), and `value` is the result of JSON.parse unless a
// large number needs a bigint (numbers.ts).
//
// A `Json` is immutable. An edit splices the text and returns a new one (edit.ts), so the other parts keep their bytes.
// When a hook returns a value that its own JSON library has rewritten, `keepExact` restores the original text of the
// parts that it did not change (compare.ts).

import { DEFAULT_LIMITS } from '../limits.js';
import { diffPaths, restoreFormatting } from './compare.js';
import { duplicateKeyError } from './duplicate-keys.js';
import { editItems, editMembers, minify, replaceStrings } from './edit.js';
import { decodeInput, escapeLoneSurrogates, trimSpace } from './encoding.js';
import { hasLargeNumber, parseWithBigInts } from './numbers.js';
import { eachItem, eachMember, type JsonKind, kindAt } from './scan.js';
import { JsonValidator, type MemberSpan } from './validator.js';

export type { JsonKind };

export class Json {
  // Not `new Json`: tsc would compile that name to an alias that is assigned only after these lines run.
  static readonly EMPTY_OBJECT: Json = new this('{}');
  static readonly NULL: Json = new this('null');

  #value: unknown;
  #members?: Map<string, Json>;
  #items?: Json[];
  /** What validation has found out, which spares scanning the text again. */
  #spans?: MemberSpan[];
  #isMinified = false;
  #valueCount?: number;

  private constructor(readonly text: string) {}

  /** Reads outside input, or throws a Problem: `too_large` past `maxValues`, else `invalid_json`. */
  static parse(input: string | Uint8Array, maxDepth: number, maxValues = DEFAULT_LIMITS.jsonValues): Json {
    return Json.#read(input, maxDepth, maxValues, true);
  }

  /** Like `parse`, but gives undefined for text that it would refuse. */
  static tryParse(text: string, maxDepth: number, maxValues?: number): Json | undefined {
    try {
      return Json.parse(text, maxDepth, maxValues);
    } catch {
      return undefined;
    }
  }

  /** Checks only the encoding, the syntax and the number of values. Call `check` on each part before using it. */
  static parseSyntax(input: string | Uint8Array, maxValues = DEFAULT_LIMITS.jsonValues): Json {
    return Json.#read(input, Infinity, maxValues, false);
  }

  static #read(input: string | Uint8Array, maxDepth: number, maxValues: number, checksKeys: boolean): Json {
    const source = typeof input === 'string' ? escapeLoneSurrogates(decodeInput(input)) : decodeInput(input);
    const validator = new JsonValidator(source, maxDepth, maxValues, checksKeys).validate();
    return new Json(trimSpace(source)).#remember(validator);
  }

  /** For text that is known to be valid, such as what was stored. */
  static trusted(text: string): Json {
    return new Json(trimSpace(text));
  }

  /** See `stringify` for what the value may hold. */
  static of(value: unknown): Json {
    return value instanceof Json ? value : new Json(stringify(value));
  }

  /** Throws a Problem if the value nests too deeply, holds too many values or repeats a key. */
  check(maxDepth: number, maxValues = DEFAULT_LIMITS.jsonValues): this {
    return this.#remember(new JsonValidator(this.text, maxDepth, maxValues, true).validate());
  }

  get kind(): JsonKind {
    return kindAt(this.text, 0);
  }

  /** How many values it holds at any depth, itself included. */
  get valueCount(): number {
    return (this.#valueCount ??= new JsonValidator(this.text, Infinity, Infinity, false).validate().values);
  }

  /** Integers past 2^53 are bigints, and `__proto__` is a plain key. The value is shared: do not change it. */
  get value(): unknown {
    return (this.#value ??= hasLargeNumber(this.text) ? parseWithBigInts(this.text) : JSON.parse(this.text));
  }

  /**
   * An object's members, in the order of the text. The map is shared: do not change it. A caller that will refuse more
   * than `enough` says so, and may get only that many.
   */
  members(enough = Infinity): Map<string, Json> | undefined {
    if (this.#members || this.kind !== 'object') return this.#members;
    const members = new Map<string, Json>();
    const add = (key: string, child: Json): void => {
      if (members.size === members.set(key, child).size) throw duplicateKeyError('', key);
    };
    if (!this.#spans) eachMember(this.text, (key, start, end) => add(key, this.#child(start, end)), enough);
    for (const span of this.#spans ?? []) {
      if (members.size < enough) add(span.key, this.#child(span.start, span.end, span.members));
    }
    if (members.size >= enough) return members;
    this.#spans = undefined;
    return (this.#members = members);
  }

  /** As `members`, for a list. */
  items(enough = Infinity): Json[] | undefined {
    if (this.#items || this.kind !== 'array') return this.#items;
    const items: Json[] = [];
    eachItem(this.text, (start, end) => items.push(this.#child(start, end)), enough);
    return items.length < enough ? (this.#items = items) : items;
  }

  get(key: string): Json | undefined {
    return this.members()?.get(key);
  }

  /** This object with one member set: in its old place, or last. */
  with(key: string, value: Json): Json {
    return this.edit(new Map([[key, value]]));
  }

  without(key: string): Json {
    return this.get(key) ? this.edit(new Map([[key, undefined]])) : this;
  }

  /** This object with the members of another set on it. */
  merge(other: Json): Json {
    const members = other.members();
    if (!members) throw new TypeError(`only an object can be merged, not a JSON ${other.kind}`);
    return this.edit(members);
  }

  /** This object with several members set, or removed (undefined). New keys go last. */
  edit(changes: ReadonlyMap<string, Json | undefined>): Json {
    if (this.kind !== 'object') throw new TypeError(`only an object has members to set, not a JSON ${this.kind}`);
    const edited = changes.size === 0 ? this : this.#orNew(editMembers(this.text, changes));
    if (this.#members && !edited.#members) {
      // The members keep what has been read of them.
      edited.#members = new Map(this.#members);
      for (const [key, value] of changes) {
        if (value) edited.#members.set(key, value);
        else edited.#members.delete(key);
      }
    }
    return edited;
  }

  /** This list with some items replaced, or removed (undefined). */
  editItems(changes: ReadonlyMap<number, Json | undefined>): Json {
    if (this.kind !== 'array') throw new TypeError(`only a list has items to set, not a JSON ${this.kind}`);
    return changes.size === 0 ? this : this.#orNew(editItems(this.text, changes));
  }

  /** Replaces every string value, at any depth. Keys stay. Returns `this` if nothing changed. */
  mapStrings(replace: (text: string) => string): Json {
    return this.#orNew(replaceStrings(this.text, replace));
  }

  minified(): string {
    return this.#isMinified ? this.text : minify(this.text);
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

  #remember({ members, hasSpace, values }: JsonValidator): this {
    this.#spans = members;
    this.#isMinified = !hasSpace;
    this.#valueCount = values;
    return this;
  }

  #child(start: number, end: number, spans?: MemberSpan[]): Json {
    const child = new Json(this.text.slice(start, end));
    child.#spans = spans;
    child.#isMinified = this.#isMinified;
    return child;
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
