// Finds the parts of a JSON text without building values. Each function takes linear time and uses no recursion.

export const QUOTE = 0x22;
export const COMMA = 0x2c;
export const COLON = 0x3a;
export const OPEN_ARRAY = 0x5b;
export const BACKSLASH = 0x5c;
export const CLOSE_ARRAY = 0x5d;
export const OPEN_OBJECT = 0x7b;
export const CLOSE_OBJECT = 0x7d;

export type JsonKind = 'object' | 'array' | 'string' | 'number' | 'boolean' | 'null';

export function kindAt(text: string, at: number): JsonKind {
  switch (text[at]) {
    case '{':
      return 'object';
    case '[':
      return 'array';
    case '"':
      return 'string';
    case 't':
    case 'f':
      return 'boolean';
    case 'n':
      return 'null';
    default:
      return 'number';
  }
}

export function isSpace(code: number): boolean {
  return code === 0x20 || code === 0x0a || code === 0x0d || code === 0x09;
}

export function skipSpace(text: string, from: number): number {
  let at = from;
  while (at < text.length && isSpace(text.charCodeAt(at))) at++;
  return at;
}

/** The index after the string whose opening quote is at `start`. */
export function endOfString(text: string, start: number): number {
  let quote = text.indexOf('"', start + 1);
  while (quote !== -1) {
    let before = quote - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((quote - before) % 2 === 1) return quote + 1;
    quote = text.indexOf('"', quote + 1);
  }
  return text.length;
}

/** The index after the number, `true`, `false` or `null` at `start`. */
export function endOfLiteral(text: string, start: number): number {
  let at = start + 1;
  for (; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code <= 0x20 || code === COMMA || code === CLOSE_ARRAY || code === CLOSE_OBJECT) break;
  }
  return at;
}

export function endOfValue(text: string, start: number): number {
  const first = text.charCodeAt(start);
  if (first === QUOTE) return endOfString(text, start);
  if (first !== OPEN_OBJECT && first !== OPEN_ARRAY) return endOfLiteral(text, start);
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = endOfString(text, at) - 1;
    else if (code === OPEN_OBJECT || code === OPEN_ARRAY) depth++;
    else if ((code === CLOSE_OBJECT || code === CLOSE_ARRAY) && --depth === 0) return at + 1;
  }
  return text.length;
}

/** What a string token, with its quotes, stands for. */
export function decodeString(token: string): string {
  return token.includes('\\') ? (JSON.parse(token) as string) : token.slice(1, -1);
}

/** Whether the string that ends at `end` is a key. */
export function isKey(text: string, end: number): boolean {
  return text.charCodeAt(skipSpace(text, end)) === COLON;
}

/** Visits an object's own members: where each value starts and ends, and the comma or brace that follows it. */
export function eachMember(
  text: string,
  visit: (key: string, start: number, end: number, stop: number) => void,
  max = Infinity,
): void {
  let at = skipSpace(text, 1);
  for (let count = 0; count < max && at < text.length && text.charCodeAt(at) === QUOTE; count++) {
    const keyEnd = endOfString(text, at);
    const start = skipSpace(text, skipSpace(text, keyEnd) + 1);
    const end = endOfValue(text, start);
    const stop = skipSpace(text, end);
    visit(decodeString(text.slice(at, keyEnd)), start, end, stop);
    at = skipSpace(text, stop + 1);
  }
}

export function eachItem(text: string, visit: (start: number, end: number) => void, max = Infinity): void {
  let at = skipSpace(text, 1);
  for (let count = 0; count < max && at < text.length - 1; count++) {
    const end = endOfValue(text, at);
    visit(at, end);
    at = skipSpace(text, skipSpace(text, end) + 1);
  }
}

export interface Visitor {
  open(kind: 'object' | 'array', start: number): void;
  close(end: number): void;
  /** `token` is the key as written, with its quotes. */
  key(token: string): void;
  scalar(start: number, end: number): void;
}

/** Visits every token of a valid text, in order. */
export function walk(text: string, visitor: Visitor): void {
  let at = 0;
  while (at < text.length) {
    const start = at++;
    const code = text.charCodeAt(start);
    if (code === OPEN_OBJECT) visitor.open('object', start);
    else if (code === OPEN_ARRAY) visitor.open('array', start);
    else if (code === CLOSE_OBJECT || code === CLOSE_ARRAY) visitor.close(at);
    else if (code === QUOTE) {
      at = endOfString(text, start);
      if (isKey(text, at)) visitor.key(text.slice(start, at));
      else visitor.scalar(start, at);
    } else if (code > 0x20 && code !== COMMA && code !== COLON) {
      at = endOfLiteral(text, start);
      visitor.scalar(start, at);
    }
  }
}
