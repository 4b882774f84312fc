import { exactText, prettyPrint, rawJson } from '../api/exact.js';
import { tryParseJson } from '../ui/format.js';
import type { Property, Scalar, Shape } from './shapes.js';
import {
  InvalidInputError,
  readDuration,
  readId,
  readJson,
  readList,
  readNumber,
  writeDuration,
  writeList,
} from './parse-input.js';

/** A value as it is held while being edited. The empty string means "not set", for every shape. */
export type Draft = string | Draft[] | Drafts;
export type Drafts = { [name: string]: Draft };
export type Entry = [name: string, value: string];
/** Messages by path. */
export type FieldErrors = Record<string, string>;

export const HIDDEN = '[hidden]';
/** The draft of an object that is set to null. */
export const NULL = 'null';
const EMPTY_TEXT = '""';

/** Takes the parent object and a key, because the exact JSON text of a value is looked up through its parent. */
export function toDraft(shape: Shape, holder: object, key: string | number): Draft {
  const value = (holder as Record<string, unknown>)[key];
  if (value === undefined) return '';
  if (value === null) return shape.type === 'object' || shape.type === 'json' ? NULL : '';
  switch (shape.type) {
    case 'object':
      return toDrafts(shape.members, value);
    case 'objects':
      return (value as object[]).map((each) => toDrafts(shape.members, each));
    case 'map':
      return Object.entries(value as Record<string, string>);
    case 'list':
      return writeList((value as unknown[]).map((_, at) => toDraft(shape.item, value, at) as string));
    case 'json':
      if (shape.orText && typeof value === 'string' && !isList(value)) return value;
      return prettyPrint(exactText(holder, key) ?? '');
    case 'duration':
      return writeDuration(value as number);
    default:
      if (value === '' && shape.type === 'text' && shape.mayBeEmpty) return EMPTY_TEXT;
      return typeof value === 'string' ? value : (exactText(holder, key) ?? '');
  }
}

function toDrafts(members: Property[], value: object): Drafts {
  return Object.fromEntries(members.map(({ name, shape }) => [name, toDraft(shape, value, name)]));
}

/** The value for the request, or undefined if it is empty or invalid. Problems are added to `errors`. */
export function parseDraft({ shape, required }: Property, draft: Draft, path: string, errors: FieldErrors): unknown {
  try {
    const value = isBlank(shape, draft) ? undefined : readValue(shape, draft, path, errors);
    if (value === undefined && required) throw new InvalidInputError('This is required.');
    return value;
  } catch (error) {
    if (!(error instanceof InvalidInputError)) throw error;
    errors[path] = error.message;
    return undefined;
  }
}

function isBlank(shape: Shape, draft: Draft): boolean {
  if (typeof draft !== 'string') return Array.isArray(draft) && draft.length === 0;
  return (shape.type === 'text' && shape.mayBeEmpty ? draft : draft.trim()) === '';
}

function readValue(shape: Shape, draft: Draft, path: string, errors: FieldErrors): unknown {
  const object = (members: Property[], drafts: Drafts, at: string): object =>
    Object.fromEntries(
      members.map((each) => [each.name, parseDraft(each, drafts[each.name] ?? '', `${at}.${each.name}`, errors)]),
    );
  const text = draft as string;
  switch (shape.type) {
    case 'object':
      return draft === NULL ? null : object(shape.members, draft as Drafts, path);
    case 'objects':
      return (draft as Drafts[]).map((each, at) => object(shape.members, each, `${path}[${at}]`));
    case 'map':
      return readMap(draft as Entry[]);
    case 'list':
      return readList(text).map((item) => readScalar(shape.item, item));
    case 'json':
      return shape.orText && !isList(text) ? text : rawJson(readJson(text));
    default:
      return readScalar(shape, text);
  }
}

function readScalar(shape: Scalar, text: string): unknown {
  switch (shape.type) {
    case 'number':
    case 'integer':
      return rawJson(readNumber(text, shape.type === 'integer'));
    case 'duration':
      return readDuration(text);
    case 'flag':
      return text === 'true';
    case 'id':
      return readId(text);
    case 'secret':
      return text.trim();
    default:
      return shape.type === 'text' && shape.mayBeEmpty && text === EMPTY_TEXT ? '' : text;
  }
}

function readMap(rows: Entry[]): object | undefined {
  const entries = rows.map(([name, value]): Entry => [name.trim(), value]).filter(([name, value]) => name || value);
  const names = entries.map(([name]) => name);
  if (names.includes('')) throw new InvalidInputError('Give each value a name.');
  const twice = names.find((name, at) => names.indexOf(name) !== at);
  if (twice) throw new InvalidInputError(`"${twice}" is given twice.`);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function isList(text: string): boolean {
  return Array.isArray(tryParseJson(text));
}
