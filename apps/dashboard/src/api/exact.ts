import { createScanner, findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';

type Path = (string | number)[];

interface Source {
  text: string;
  tree?: Node;
}

const places = new WeakMap<object, { source: Source; path: Path }>();
/** Deeper than this lie only payloads, which are read as a whole. */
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
  places.set(value, { source, path });
  const entries = Array.isArray(value) ? value.entries() : Object.entries(value);
  for (const [key, child] of entries) track(child, source, [...path, key]);
}

/** The JSON text of a part of an answer, with its digits and key order. Undefined if there is no such part. */
export function exactText(parent: object, ...path: Path): string | undefined {
  const place = places.get(parent) ?? { source: { text: JSON.stringify(parent) } as Source, path: [] };
  const { source } = place;
  source.tree ??= parseTree(source.text);
  const node = source.tree && findNodeAtLocation(source.tree, [...place.path, ...path]);
  return node && source.text.slice(node.offset, node.offset + node.length);
}

/** JSON text that goes into a request as it is. */
export class RawJson {
  constructor(readonly text: string) {}
}

/** Stands for any value in a request's body, so that what the user typed is sent digit for digit. */
export function raw<Value = never>(text: string): Value {
  return new RawJson(text) as Value;
}

export function stringifyExact(value: unknown): string {
  if (value instanceof RawJson) return value.text;
  if (Array.isArray(value)) return `[${value.map((each) => stringifyExact(each ?? null)).join(',')}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const members = Object.entries(value).filter(([, each]) => each !== undefined);
  return `{${members.map(([key, each]) => `${JSON.stringify(key)}:${stringifyExact(each)}`).join(',')}}`;
}

/** The same tokens, one member a line. */
export function indented(json: string): string {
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
