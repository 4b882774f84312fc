import { Json } from '../json/json.js';
import { invalidField } from '../problem.js';
import { layoutOf } from './fields.js';
import type { Shape } from './rule.js';
import { ShapeReader } from './shape-reader.js';

export interface ParseOptions {
  /** Where the input sits in the request, for messages. */
  path?: string;
  /** For a PATCH, where null on one of the shape's own fields is a change and not an absence. */
  keepNull?: boolean;
  /** Skips unknown fields, at any depth: for what a newer release may have written. */
  lenient?: boolean;
}

/** Reads `input` as an instance of `shape`, or throws an `invalid_request` Problem with all that is wrong. */
export function parseShape<T>(shape: Shape<T>, input: Json, { path = '', keepNull, lenient }: ParseOptions = {}): T {
  if (input.kind !== 'object') throw invalidField(path, path ? `${path} must be an object` : 'expected a JSON object');
  const reader = new ShapeReader(true, lenient);
  const result = reader.object(shape as Shape<object>, input, path, keepNull);
  reader.throwIfInvalid();
  return result as T;
}

/** `parseShape` for a query string. An empty value is absent, and a list is written with commas. */
export function parseQuery<T>(shape: Shape<T>, query: Record<string, string | string[] | undefined>): T {
  const { fields } = layoutOf(shape as Shape<object>);
  const reader = new ShapeReader();
  const values: Record<string, unknown> = {};
  for (const [name, given = []] of Object.entries(query)) {
    const field = fields.get(name);
    const [text, ...others] = typeof given === 'string' ? [given] : given;
    if (!field) reader.reportUnknown('parameter', name, shape as Shape<object>, '');
    else {
      if (others.length > 0) reader.report(name, `${name} is given more than once; give it once`);
      if (text) values[name] = field.rule.fromQuery?.(text) ?? text;
    }
  }
  const result = reader.object(shape as Shape<object>, Json.of(values), '');
  reader.throwIfInvalid();
  return result as T;
}
