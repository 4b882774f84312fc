// What the formats' readers share.

import { type JsonObject, stringify } from '#contracts';
import type { BlockKind, Frame, Slot } from '../format.js';
import type { Path } from '../json-path.js';

/** A frame that is named after its type, as Anthropic's and those of Responses are. */
export function typedFrame(type: string, fields: object = {}): Frame {
  return { event: type, data: stringify({ type, ...fields }) };
}

/** Whether the object has a member other than these that holds anything. */
export function hasOthers(object: JsonObject, known: ReadonlySet<string>): boolean {
  for (const name in object) {
    const value = object[name];
    if (!known.has(name) && value !== null && !(Array.isArray(value) && value.length === 0)) return true;
  }
  return false;
}

/** The slot of a value that is text, and none for any other. */
export function textSlot(
  key: string,
  kind: BlockKind,
  path: Path,
  text: unknown,
  form: Slot['form'] = 'piece',
): Slot[] {
  return typeof text === 'string' ? [{ key, kind, path, text, form }] : [];
}

export function tokenCount(value: unknown): number {
  return typeof value === 'number' && Number.isSafeInteger(value) && value > 0 ? value : 0;
}

export function indexOr(value: unknown, otherwise: number): number {
  return typeof value === 'number' ? value : otherwise;
}
