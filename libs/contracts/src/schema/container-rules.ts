import { ArrayMaxSize, ArrayMinSize, IsArray, IsObject } from 'class-validator';
import { Json, stringify } from '../json/json.js';
import { pathTo } from '../json/path.js';
import { type Check, count, custom, keywords, type Rule, schemaName, type Shape } from './rule.js';
import { fitsIn, isStorable, textRule } from './text-rules.js';

export interface ListOptions {
  of: Rule;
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

const isObject: Check = {
  constraint: IsObject,
  message: 'must be an object',
  accepts: (value: unknown) => typeof value === 'object' && value !== null && !Array.isArray(value),
};

export function exactRule({ kind }: { kind?: 'object' } = {}): Rule {
  const fits = (value: unknown): boolean => value instanceof Json && (!kind || value.kind === kind);
  return {
    checks: [custom('isJson', kind ? 'must be an object' : 'must be JSON', fits)],
    read: (input) => (input.kind === 'null' ? Json.NULL : input),
    readsNull: !kind,
    schema: () => (kind ? { type: 'object', additionalProperties: true } : {}),
  };
}

export function nestedRule(shape: () => Shape<object>): Rule {
  return {
    checks: [isObject],
    read: (input, path, reader) => (input.kind === 'object' ? reader.object(shape(), input, path) : input.value),
    schema: () => ({ $ref: `#/components/schemas/${schemaName(shape())}` }),
    nested: shape,
  };
}

export function listRule({ of, min, max, unique }: ListOptions): Rule {
  const checks: Check[] = [{ constraint: IsArray, message: 'must be a list', accepts: Array.isArray }];
  if (min) {
    checks.push({
      constraint: (options) => ArrayMinSize(min, options),
      message: `must have at least ${count(min, 'item')}`,
      accepts: (list: unknown[]) => list.length >= min,
    });
  }
  if (max !== undefined) {
    checks.push({
      constraint: (options) => ArrayMaxSize(max, options),
      message: `must have at most ${count(max, 'item')}`,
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
        const value = reader.item(of, item, pathTo(path, index));
        if (!unique || seen.size < seen.add(identity(value, item)).size) values.push(value);
      }
      return values;
    },
    fromQuery: (text) => text.split(',').map((part) => of.fromQuery?.(part.trim()) ?? part.trim()),
    schema: (strict) => keywords({ type: 'array', items: of.schema(strict), minItems: min, maxItems: max }),
    nested: of.nested,
  };
}

function identity(value: unknown, source: Json): string {
  return typeof value === 'object' ? source.minified() : stringify(value);
}

export function textMapRule({ maxEntries, maxLength }: TextMapOptions): Rule {
  const entry = textRule({ max: maxLength });
  const isName = (name: string): boolean => fitsIn(name, maxLength) && isStorable(name);
  return {
    checks: [
      isObject,
      custom(
        'maxEntries',
        `must have at most ${count(maxEntries, 'entry', 'entries')}`,
        (map: unknown) => Object.keys(map ?? {}).length <= maxEntries,
      ),
      custom(
        'entryNames',
        `must have names of at most ${count(maxLength, 'character')}, with no NUL or half of a surrogate pair`,
        (map: unknown) => Object.keys(map ?? {}).every(isName),
      ),
    ],
    read(input, path, reader) {
      const members = input.members();
      if (!members || members.size > maxEntries) return input.value;
      return Object.fromEntries(
        Array.from(members, ([name, value]) => [name, reader.item(entry, value, pathTo(path, name))]),
      );
    },
    schema: () => ({ type: 'object', additionalProperties: entry.schema(), maxProperties: maxEntries }),
  };
}
