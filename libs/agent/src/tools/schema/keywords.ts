import { asArray, attempt, isObject } from '#contracts';
import type { JsonSchema } from '#llm';

/** llama.cpp writes a count out as that many grammar rules, and refuses a grammar with thousands. */
const MAX_COUNT = 1000;
/** What llama.cpp's grammars and OpenAI's check both take: anchored, with no escape, lookaround or long repetition. */
const PLAIN_PATTERN = /^\^(?:(?:[\w@:/ .-]|\[\^?[\w@:/ .+-]+\])(?:[*+?]|\{\d{1,2}(?:,\d{0,2})?\})?)+\$$/;
const MAX_PATTERN_LENGTH = 200;

const TYPES = new Map(
  Object.entries({
    string: 'string str text',
    number: 'number float double decimal',
    integer: 'integer int long',
    boolean: 'boolean bool',
    array: 'array list tuple',
    object: 'object dict map',
    null: 'null none',
  }).flatMap(([type, spellings]) => spellings.split(' ').map((spelling) => [spelling, type] as const)),
);

/** For a schema with no `type`: the keywords that imply one. */
const IMPLIED_TYPES = Object.entries({
  object: ['properties', 'additionalProperties', 'patternProperties'],
  array: ['items', 'prefixItems'],
  string: ['pattern', 'minLength', 'maxLength'],
  number: ['minimum', 'maximum', 'multipleOf'],
});

const isText = (value: unknown): boolean => typeof value === 'string';
const isCount = (value: unknown): boolean =>
  Number.isInteger(value) && Number(value) >= 0 && Number(value) <= MAX_COUNT;

/** The keywords that hold no schema, with the values that every provider takes for them. */
const ACCEPTED_KEYWORDS: Record<string, (value: unknown) => boolean> = {
  title: isText,
  format: isText,
  default: () => true,
  const: () => true,
  examples: Array.isArray,
  enum: (values) => asArray(values).length > 0,
  pattern: isPlainPattern,
  minimum: Number.isFinite,
  maximum: Number.isFinite,
  exclusiveMinimum: Number.isFinite,
  exclusiveMaximum: Number.isFinite,
  multipleOf: (value) => Number.isFinite(value) && Number(value) > 0,
  minLength: isCount,
  maxLength: isCount,
  minItems: isCount,
  maxItems: isCount,
  minProperties: isCount,
  maxProperties: isCount,
  uniqueItems: (value) => typeof value === 'boolean',
  deprecated: (value) => typeof value === 'boolean',
};

/** Empty if any value will do. */
export function inferTypes(keywords: JsonSchema): string[] {
  const named = [keywords.type].flat().flatMap((type) => (isText(type) && TYPES.get(String(type).toLowerCase())) || []);
  const values = 'const' in keywords ? [keywords.const] : asArray(keywords.enum);
  const signed = IMPLIED_TYPES.find(([, signs]) => signs.some((sign) => sign in keywords))?.slice(0, 1) as
    | string[]
    | undefined;
  const types = [named, values.map(typeOfValue), signed ?? []].find(({ length }) => length > 0) ?? [];
  return [...new Set(types.length > 0 && keywords.nullable === true ? [...types, 'null'] : types)];
}

/** A value's limits and hints. Those that a provider might reject become sentences for its description. */
export function splitConstraints(keywords: JsonSchema): { kept: JsonSchema; notes: string[] } {
  const kept: JsonSchema = {};
  const notes: string[] = [];
  for (const [keyword, isTaken] of Object.entries(ACCEPTED_KEYWORDS)) {
    const value = keywords[keyword];
    if (value === undefined) continue;
    if (isTaken(value)) kept[keyword] = value;
    else if (keyword === 'pattern' && isText(value)) notes.push(`It must match the pattern ${value as string}`);
    else if (value) notes.push(`${keyword}: ${JSON.stringify(value)}.`);
  }
  return { kept, notes };
}

function isPlainPattern(value: unknown): boolean {
  if (typeof value !== 'string' || value.length > MAX_PATTERN_LENGTH || !PLAIN_PATTERN.test(value)) return false;
  return attempt(() => new RegExp(value, 'u')) !== undefined;
}

function typeOfValue(value: unknown): string {
  if (isObject(value)) return 'object';
  if (typeof value === 'object') return value ? 'array' : 'null';
  return typeof value;
}
