// The dashboard shows JSON as it was sent, with every digit, escape and key in its origin. No JavaScript value can hold
// that: an object, for one, moves the key "1" before "2". So a response is parsed as usual, and each object in it is
// remembered with its path in the response's text, from which `exactText` cuts the part that is asked for.
import { createScanner, findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { Json } from '#contracts/display';

type Path = (string | number)[];

interface Source {
  text: string;
  tree?: Node;
}

const origins = new WeakMap<object, { source: Source; path: Path }>();
/** Only users' payloads nest deeper than this, and those are always read as a whole. */
const TRACKED_DEPTH = 6;
const END_OF_TEXT = 17;

/** `JSON.parse`, after which `exactText` can give any part as it was written. */
export function parseExact<Value>(text: string): Value {
  const value: unknown = JSON.parse(text);
  track(value, { text }, []);
  return value as Value;
}

function track(value: unknown, source: Source, path: Path): void {
  if (typeof value !== 'object' || value === null || path.length > TRACKED_DEPTH) return;
  origins.set(value, { source, path });
  const entries = Array.isArray(value) ? value.entries() : Object.entries(value);
  for (const [key, child] of entries) track(child, source, [...path, key]);
}

/** The JSON text of a part of an answer, with its digits and key order. Undefined if there is no such part. */
export function exactText(parent: object, ...path: Path): string | undefined {
  const origin = origins.get(parent) ?? { source: { text: JSON.stringify(parent) } as Source, path: [] };
  const { source } = origin;
  source.tree ??= parseTree(source.text);
  const node = source.tree && findNodeAtLocation(source.tree, [...origin.path, ...path]);
  return node && source.text.slice(node.offset, node.offset + node.length);
}

/** Stands for any value in a request's body, so that what the user typed is sent digit for digit. */
export function rawJson<Value = never>(text: string): Value {
  return Json.trusted(text) as Value;
}

/** `JSON.stringify` for a value that may hold `raw` parts. Undefined gives an empty text. */
export function stringifyExact(value: unknown): string {
  return value === undefined ? '' : Json.of(value).text;
}

/** Pretty-prints JSON text without changing any token. */
export function prettyPrint(json: string): string {
  const scanner = createScanner(json, true);
  let [result, last, depth] = ['', '', 0];
  while ((scanner.scan() as number) !== END_OF_TEXT) {
    const token = json.slice(scanner.getTokenOffset(), scanner.getPosition());
    const opened = last === '{' || last === '[';
    const closes = token === '}' || token === ']';
    if (opened) depth++;
    if (closes) depth = Math.max(0, depth - 1);
    if (last === ',' || opened !== closes) result += `\n${'  '.repeat(depth)}`;
    result += token === ':' ? ': ' : token;
    last = token;
  }
  return result;
}
