import { ArrayMaxSize, ArrayMinSize, IsArray, IsObject } from 'class-validator';
import { Json, stringify } from '../json/json.js';
import { appendPath } from '../json/path.js';
import { isObject } from '../json/untyped.js';
import {
  customCheck,
  type FieldCheck,
  type FieldRule,
  omitUndefined,
  pluralize,
  schemaName,
  type Shape,
} from './rule.js';
import { fitsIn, isStorable, textRule } from './scalar-rules.js';

export interface ListOptions {
  of: FieldRule;
  min?: number;
  max?: number;
  /** Drops repeats, keeping the first of each. */
  unique?: boolean;
}

export interface TextMapOptions {
  maxEntries: number;
  /** Of each name and each value. */
  maxLength: number;
}

const objectCheck: FieldCheck = {
  constraint: IsObject,
  message: 'must be an object',
  accepts: isObject,
};

export function exactRule({ kind }: { kind?: 'object' } = {}): FieldRule {
  const fits = (value: unknown): boolean => value instanceof Json && (!kind || value.kind === kind);
  return {
    checks: [customCheck('isJson', kind ? 'must be an object' : 'must be JSON', fits)],
    read: (input) => (input.kind === 'null' ? Json.NULL : input),
    readsNull: !kind,
    schema: () => (kind ? { type: 'object', additionalProperties: true } : {}),
  };
}

export function nestedRule(shape: () => Shape<object>): FieldRule {
  return {
    checks: [objectCheck],
    read: (input, path, reader) => (input.kind === 'object' ? reader.object(shape(), input, path) : input.value),
    schema: () => ({ $ref: `#/components/schemas/${schemaName(shape())}` }),
    nested: shape,
  };
}

export function listRule({ of, min, max, unique }: ListOptions): FieldRule {
  const checks: FieldCheck[] = [{ constraint: IsArray, message: 'must be a list', accepts: Array.isArray }];
  if (min) {
    checks.push({
      constraint: (options) => ArrayMinSize(min, options),
      message: `must have at least ${pluralize(min, 'item')}`,
      accepts: (list: unknown[]) => list.length >= min,
    });
  }
  if (max !== undefined) {
    checks.push({
      constraint: (options) => ArrayMaxSize(max, options),
      message: `must have at most ${pluralize(max, 'item')}`,
      accepts: (list: unknown[]) => list.length <= max,
    });
  }
  return {
    checks,
    read(input, path, reader) {
      const items = input.items();
      if (!items) return input.value;
      const values: unknown[] = [];
      const seen = new Set<string>();
      for (const [index, item] of items.entries()) {
        // One item past the limit is enough for the size check to refuse the list.
        if (reader.full || values.length > (max ?? Infinity)) break;
        const value = reader.item(of, item, appendPath(path, index));
        if (!unique || seen.size < seen.add(uniquenessKey(value, item)).size) values.push(value);
      }
      return values;
    },
    fromQuery: (text) => text.split(',').map((part) => of.fromQuery?.(part.trim()) ?? part.trim()),
    schema: (strict) => omitUndefined({ type: 'array', items: of.schema(strict), minItems: min, maxItems: max }),
    nested: of.nested,
  };
}

function uniquenessKey(value: unknown, source: Json): string {
  return typeof value === 'object' ? source.minified() : stringify(value);
}

export function textMapRule({ maxEntries, maxLength }: TextMapOptions): FieldRule {
  const entry = textRule({ max: maxLength });
  const isName = (name: string): boolean => fitsIn(name, maxLength) && isStorable(name);
  return {
    checks: [
      objectCheck,
      customCheck(
        'maxEntries',
        `must have at most ${pluralize(maxEntries, 'entry', 'entries')}`,
        (map: unknown) => Object.keys(map ?? {}).length <= maxEntries,
      ),
      customCheck(
        'entryNames',
        `must have names of at most ${pluralize(maxLength, 'character')}, with no NUL or half of a surrogate pair`,
        (map: unknown) => Object.keys(map ?? {}).every(isName),
      ),
    ],
    read(input, path, reader) {
      const members = input.members();
      if (!members || members.size > maxEntries) return input.value;
      return Object.fromEntries(
        Array.from(members, ([name, value]) => [name, reader.item(entry, value, appendPath(path, name))]),
      );
    },
    schema: () => ({ type: 'object', additionalProperties: entry.schema(), maxProperties: maxEntries }),
  };
}
