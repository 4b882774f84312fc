// Finds the keys, strings and numbers of JSON, even if it is embedded in other text or truncated. It reads for as long
// as the text is valid JSON, keeps the fields so far, and resumes from there, so no character is read more than twice.

import { endOfString, isKey, isSpace, skipSpace, tryParseJson } from '#contracts';
import type { Pausable, WorkMeter } from '../pace.js';
import type { Range } from './edits.js';
import { decodeJson } from './escapes.js';

/** A value's position in its object or list. */
export interface ValuePosition {
  parent: Container;
  /** Its member name. The items of a list have the list's. */
  name?: string;
  /** In a list: its index, and the item before it if that is a string. */
  index: number;
  previous?: string;
}

/** An object or a list. One with no `place` holds the outermost value. */
export interface Container {
  isList: boolean;
  place?: ValuePosition;
  /** Its own keys, strings and numbers. */
  fields: Field[];
}

/** The range leaves out the quotes. */
export interface Field extends ValuePosition, Range {
  kind: 'key' | 'string' | 'number';
  /** With its escapes undone. */
  text: string;
}

export interface FoundJson {
  fields: Field[];
  /** The stretches of the text that are JSON. */
  regions: Range[];
}

/** What `findJson` also knows, for a text that may go on. */
export interface JsonSoFar extends FoundJson {
  /** From here on, more text may change what is JSON. */
  unsettledFrom: number;
  /** The end of the last value before that, even one with no field. */
  settledTo: number;
}

/** A quote opens nothing after a word, or where it ends a quotation, as in `"Yes," she said`. */
const OPENING = /\{\s*"|\[\s*[-\d"{[tfn]|(?<![\w\\])"(?!(?<=[.,!?]")\s|[，。])/g;
/** Both are read backwards from the end of the text. */
const UNFINISHED_OPENING = /(?<=([{[]\s*))/y;
const UNFINISHED_VALUE = /(?<=([\s,:]*[-+.\w]*\s*))/y;
const WORD = /(?:-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null)(?=\s*(?:[,\]}]|$))/y;
const LINE_END = /[\r\n]/;

/** For a text that is known to be one JSON value. */
export function* readJson(text: string, meter: WorkMeter): Pausable<FoundJson> {
  const fields: Field[] = [];
  yield* readValue(text, 0, fields, meter);
  return { fields, regions: [{ start: 0, end: text.length }] };
}

/** A cheap check: false only if the text has no JSON, nor the start of any. */
export function mayOpenJson(text: string): boolean {
  return text.includes('"') || text.includes('[') || text.includes('{');
}

export function* findJson(text: string, meter: WorkMeter): Pausable<JsonSoFar> {
  const unsettledFrom = startOfTail(text, UNFINISHED_OPENING);
  const found: JsonSoFar = { fields: [], regions: [], unsettledFrom, settledTo: 0 };
  const lastValue = startOfTail(text, UNFINISHED_VALUE);
  for (let from = 0; ;) {
    if (meter.due()) yield;
    OPENING.lastIndex = from;
    const start = OPENING.exec(text)?.index;
    if (start === undefined) return found;
    const before = found.fields.length;
    const quoted = text[start] === '"' ? text.slice(start, endOfString(text, start)) : undefined;
    const isJson = quoted === undefined || isJsonString(text, start, quoted);
    const end = isJson ? yield* readValue(text, start, found.fields, meter) : start;
    if (found.fields.length > before) found.regions.push({ start, end });
    const mayChange = isJson ? end >= lastValue : mayBecomeJsonString(text, start, quoted);
    if (mayChange) found.unsettledFrom = Math.min(found.unsettledFrom, start);
    else if (isJson && start < found.unsettledFrom) found.settledTo = end;
    from = Math.max(end, start + 1);
  }
}

function startOfTail(text: string, tail: RegExp): number {
  tail.lastIndex = text.length;
  return text.length - (tail.exec(text)?.[1]?.length ?? 0);
}

function mayBecomeJsonString(text: string, start: number, token: string): boolean {
  return skipSpace(text, start + token.length) === text.length && !LINE_END.test(token);
}

/** Tells a JSON string in other text from a quotation: it is a key, has an escape, or has a line to itself. */
function isJsonString(text: string, start: number, token: string): boolean {
  const end = start + token.length;
  if (!isClosed(token) || LINE_END.test(token) || /\w/.test(text.charAt(end))) return false;
  if (token.includes('\\')) return !/^"[C-Zc-z]:\\[^\\]/.test(token);
  return isKey(text, end) || (LINE_END.test(text[start - 1] ?? '\n') && LINE_END.test(text[end] ?? '\n'));
}

function isClosed(token: string): boolean {
  return token.length > 1 && token.endsWith('"') && endOfString(`${token} `, 0) === token.length;
}

/** Adds the fields of the value, or of the bare members, at `from`. Gives where the JSON ends. */
function* readValue(text: string, from: number, fields: Field[], meter: WorkMeter): Pausable<number> {
  let next: ValuePosition = { parent: { isList: false, fields: [] }, index: 0 };
  let end = from;
  let afterValue = false;
  for (let at = from; at < text.length;) {
    if (isSpace(text.charCodeAt(at))) {
      at++;
      continue;
    }
    const { parent, name, index, previous } = next;
    const character = text[at];
    let field: Field | undefined;
    if (character === ',' || character === ':') {
      if (!afterValue) break;
      afterValue = false;
      at++;
      continue;
    } else if (character === '}' || character === ']') {
      if (!parent.place) break;
      next = after(parent.place);
      afterValue = true;
      at++;
    } else if (afterValue) {
      break;
    } else if (character === '{' || character === '[') {
      const isList = character === '[';
      next = { parent: { isList, place: next, fields: [] }, name: isList ? name : undefined, index: 0 };
      at++;
    } else if (character === '"') {
      const stop = endOfString(text, at);
      const token = text.slice(at, stop);
      const whole = parseString(token);
      const cut = whole === undefined ? truncatedString(token) : undefined;
      const value = cut === undefined ? whole : (yield* decodeJson(cut, meter)).text;
      if (value === undefined) break;
      const kind = whole !== undefined && isKey(text, stop) ? 'key' : 'string';
      const last = cut === undefined ? stop - 1 : at + 1 + cut.length;
      field = { kind, start: at + 1, end: last, text: value, parent, name, index, previous };
      next = kind === 'key' ? { parent, name: value, index } : after(next, value);
      afterValue = true;
      at = cut === undefined ? stop : last;
    } else {
      WORD.lastIndex = at;
      const word = WORD.exec(text)?.[0];
      if (word === undefined) break;
      const isNumber = character !== 't' && character !== 'f' && character !== 'n';
      if (isNumber)
        field = { kind: 'number', start: at, end: at + word.length, text: word, parent, name, index, previous };
      next = after(next);
      afterValue = true;
      at += word.length;
    }
    if (field) {
      fields.push(field);
      parent.fields.push(field);
    }
    if (meter.due(at - end)) yield;
    end = at;
    if (afterValue && !next.parent.place && next.name === undefined) break;
  }
  return end;
}

function after({ parent, name, index }: ValuePosition, text?: string): ValuePosition {
  return { parent, name, index: index + 1, previous: parent.isList ? text : undefined };
}

// oxlint-disable-next-line no-control-regex -- JSON has these only as escapes
const NEEDS_PARSING = /[\\\0-\x1f]/;

function parseString(token: string): string | undefined {
  if (!NEEDS_PARSING.test(token)) return token.length > 1 && token.endsWith('"') ? token.slice(1, -1) : undefined;
  // Spares the exception, which is slow, for each line of a log that cuts its strings.
  if (LINE_END.test(token)) return undefined;
  return tryParseJson(token) as string | undefined;
}

/** The content of an unclosed string, up to the end of its line or of the text. */
function truncatedString(token: string): string | undefined {
  const lineEnd = token.search(LINE_END);
  if (lineEnd >= 0) return token.slice(1, lineEnd);
  return isClosed(token) ? undefined : token.slice(1);
}
