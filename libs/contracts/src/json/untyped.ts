// Readers for parsed JSON whose shape cannot be trusted, such as another server's answer or a user's settings file.
// A value of the wrong type reads as empty, so one odd field does not spoil the rest.

import { attempt } from '../attempt.js';
import { DEFAULT_LIMITS } from '../limits.js';
import { JsonValidator } from './validator.js';

export type JsonObject = Record<string, unknown>;

/** False for null and for arrays. */
export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function asArray(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asString(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

/** Skips items that are not objects. To keep their places, use `asArray(value).map(asObject)`. */
export function objectsIn(value: unknown): JsonObject[] {
  return asArray(value).filter(isObject);
}

/** Skips items that are not strings. */
export function stringsIn(value: unknown): string[] {
  return asArray(value).filter((item) => typeof item === 'string');
}

/** JSON.parse for outside text. Throws before it builds anything if the text has too many values. */
export function parseUntyped(text: string, maxValues = DEFAULT_LIMITS.jsonValues): unknown {
  // Every value but the first takes two characters at least.
  if (text.length > 2 * maxValues) new JsonValidator(text, Infinity, maxValues, false).validate();
  return JSON.parse(text);
}

/** Undefined if the text is not JSON, or has too many values. */
export function tryParseJson(text: string): unknown {
  return attempt(() => parseUntyped(text));
}
