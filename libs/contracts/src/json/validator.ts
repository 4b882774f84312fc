// Validates JSON text in one pass, and builds none of its values. JSON.parse would: a megabyte of `{}` becomes twenty
// megabytes of objects before anything can refuse it. The same pass checks the depth, counts the values, finds repeated
// keys, and notes where the members of the two outermost objects are, since every event is taken apart that far.

import { Problem } from '../problem.js';
import { throwOnDuplicateKey } from './duplicate-keys.js';
import {
  BACKSLASH,
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  decodeString,
  OPEN_ARRAY,
  OPEN_OBJECT,
  QUOTE,
  skipSpace,
} from './scan.js';

const LITERAL = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;
/** The repeat is bounded because each round takes room on the engine's stack. */
// oxlint-disable-next-line no-control-regex -- JSON has these only as escapes
const STRING_CONTENT = /[^"\\\0-\x1f]*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})[^"\\\0-\x1f]*){0,500}/y;
/** A loop reads this many characters in the time that it takes to start a RegExp. */
const SHORT_STRING = 24;
/** Up to this many keys, comparing them is quicker than hashing them. */
const FEW_KEYS = 16;
const OUTLINED_LEVELS = 2;
/** Common mistakes, and the advice to give when one is at the position of the error. */
const COMMON_MISTAKES: [RegExp, string][] = [
  [/^\/[/*]/, 'JSON has no comments; remove this one'],
  [/^```/, 'remove the Markdown code fence around the JSON'],
  [/^(NaN|-?Infinity)\b/, 'JSON has no NaN or Infinity; send null or text'],
];

/** Where a member's value is, counted from the brace that opens its object. */
export interface MemberSpan {
  key: string;
  start: number;
  end: number;
  members?: MemberSpan[];
}

interface OpenObject {
  start: number;
  members: MemberSpan[];
  /** Set once it has more than a few. */
  keys?: Set<string>;
}

/** Throws a Problem that says where the text goes wrong and why, without quoting it. */
export class JsonValidator {
  values = 0;
  /** Whether there is white space anywhere but in strings and at the two ends. */
  hasSpace = false;
  /** Set if the text is an object and its keys were checked. */
  members?: MemberSpan[];
  private at = 0;
  private readonly closers: number[] = [];
  private readonly objects: OpenObject[] = [];

  constructor(
    private readonly text: string,
    private readonly maxDepth: number,
    private readonly maxValues: number,
    private readonly checksKeys: boolean,
  ) {}

  validate(): this {
    this.at = skipSpace(this.text, 0);
    if (this.at === this.text.length) throw new Problem('invalid_json', 'the JSON is empty; send a JSON value');
    do this.readValue();
    while (this.readSeparator());
    this.at = skipSpace(this.text, this.at);
    if (this.at < this.text.length) this.fail('more follows the value; send one JSON value');
    return this;
  }

  /** Reads up to the end of the next scalar or empty container. */
  private readValue(): void {
    for (;;) {
      if (++this.values > this.maxValues) throw tooManyValues(this.maxValues);
      const code = this.peek();
      if (code === QUOTE) return this.readString();
      if (code !== OPEN_OBJECT && code !== OPEN_ARRAY) {
        if (!this.match(LITERAL)) this.fail('expected a value; text goes in double quotes');
        return;
      }
      if (this.closers.length >= this.maxDepth) {
        throw new Problem('invalid_json', `the JSON nests more than ${this.maxDepth} levels deep; flatten it`);
      }
      const start = this.at++;
      const closer = code === OPEN_OBJECT ? CLOSE_OBJECT : CLOSE_ARRAY;
      if (this.take(closer)) return;
      this.closers.push(closer);
      if (code === OPEN_ARRAY) continue;
      if (this.checksKeys) this.objects.push({ start, members: [], keys: undefined });
      this.readKey();
    }
  }

  /** Closes the containers that end here. Returns false at the end of the outermost one. */
  private readSeparator(): boolean {
    const { closers, objects } = this;
    for (let inner: MemberSpan[] | undefined; ; closers.pop()) {
      if (closers.length === 0) {
        this.members = inner;
        return false;
      }
      const closer = closers[closers.length - 1] as number;
      const object = this.checksKeys && closer === CLOSE_OBJECT ? objects[objects.length - 1] : undefined;
      if (object && closers.length <= OUTLINED_LEVELS) {
        const member = object.members[object.members.length - 1] as MemberSpan;
        member.end = this.at - object.start;
        if (closers.length < OUTLINED_LEVELS) member.members = inner;
      }
      if (this.take(COMMA)) {
        if (this.peek() === closer) this.fail(`remove the comma before "${String.fromCharCode(closer)}"`);
        if (closer === CLOSE_OBJECT) this.readKey();
        return true;
      }
      if (!this.take(closer)) this.fail(`expected "," or "${String.fromCharCode(closer)}"`);
      inner = object && objects.pop()?.members;
    }
  }

  private readKey(): void {
    if (this.peek() !== QUOTE) this.fail('expected a key in double quotes');
    const start = this.at;
    const isPlain = this.readShortString();
    if (!isPlain) this.readRestOfString();
    const end = this.at;
    if (!this.take(COLON)) this.fail('expected ":" after the key');
    if (!this.checksKeys) return;
    const key = isPlain ? this.text.slice(start + 1, end - 1) : decodeString(this.text.slice(start, end));
    const object = this.objects[this.objects.length - 1] as OpenObject;
    if (isRepeated(key, object)) throwOnDuplicateKey(this.text);
    this.peek();
    object.members.push({ key, start: this.at - object.start, end: 0, members: undefined });
  }

  private readString(): void {
    if (!this.readShortString()) this.readRestOfString();
  }

  /** Returns false, from inside the string, if that is long or has an escape. */
  private readShortString(): boolean {
    const { text } = this;
    let at = this.at + 1;
    for (const end = Math.min(at + SHORT_STRING, text.length); at < end; at++) {
      const code = text.charCodeAt(at);
      if (code === QUOTE) {
        this.at = at + 1;
        return true;
      }
      if (code === BACKSLASH || code < 0x20) break;
    }
    this.at = at;
    return false;
  }

  private readRestOfString(): void {
    for (;;) {
      const from = this.at;
      this.match(STRING_CONTENT);
      if (this.at >= this.text.length) this.fail('expected a closing quote');
      const code = this.text.charCodeAt(this.at);
      if (code === QUOTE) return void this.at++;
      if (code < 0x20) this.fail('a line break or control character in a string must be escaped, as in \\n');
      if (this.at === from) this.fail('unknown escape; write a backslash as \\\\');
    }
  }

  /** Skips white space, and gives the next character's code; -1 at the end. */
  private peek(): number {
    const { text } = this;
    if (this.at < text.length && text.charCodeAt(this.at) <= 0x20) {
      this.hasSpace = true;
      this.at = skipSpace(text, this.at);
    }
    return this.at < text.length ? text.charCodeAt(this.at) : -1;
  }

  private take(code: number): boolean {
    if (this.peek() !== code) return false;
    this.at++;
    return true;
  }

  private match(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.text)) return false;
    this.at = pattern.lastIndex;
    return true;
  }

  private fail(fault: string): never {
    const { text, at } = this;
    const ahead = text.slice(at, at + 10);
    const advice = COMMON_MISTAKES.find(([pattern]) => pattern.test(ahead))?.[1] ?? fault;
    let line = 1;
    let lineStart = 0;
    for (let index = 0; index < at; index++) {
      if (text.charCodeAt(index) !== 0x0a) continue;
      line++;
      lineStart = index + 1;
    }
    const cause = at >= text.length ? `it ends too early (${advice})` : advice;
    throw new Problem('invalid_json', `invalid JSON at line ${line}, column ${at - lineStart + 1}: ${cause}`);
  }
}

function isRepeated(key: string, object: OpenObject): boolean {
  if (object.members.length < FEW_KEYS) return object.members.some((member) => member.key === key);
  const keys = (object.keys ??= new Set(object.members.map((member) => member.key)));
  return keys.size === keys.add(key).size;
}

function tooManyValues(max: number): Problem {
  return new Problem('too_large', `the JSON has more than ${max} values; send fewer, or pack them into a string`);
}
