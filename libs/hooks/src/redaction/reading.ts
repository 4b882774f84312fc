// A text may carry others: JSON has keys, strings and numbers, a string may hold JSON again, and a URL has escapes.
// A reading undoes one such layer, and has a reading for each text that it finds. Layers are undone only when they
// are needed, and once, however many patterns look.

import { HookFailure } from '../outcome.js';
import type { Pausable } from '../pace.js';
import type { Range } from './edits.js';
import { type Decoded, decodeLoose, mayHaveEscapes } from './escapes.js';
import { type Container, type Field, findJson, type FoundJson, readJson } from './json-fields.js';
import { type Sequence, sequenceOf } from './labels.js';
import type { Meter } from './meter.js';

export const MAX_LAYERS = 16;

/** A stretch outside JSON that has escapes. */
export interface Encoded extends Range {
  decoded: Decoded;
  reading: Reading;
}

export interface Layer extends FoundJson {
  encoded: Encoded[];
  sequences: Sequence[];
}

export class Reading {
  #layer?: Layer;
  #inner?: Map<Field, Reading>;

  /** With `skipped`, the text is a JSON value, and these of its strings are not searched. */
  constructor(
    readonly text: string,
    readonly skipped?: readonly string[],
    readonly depth = 0,
  ) {}

  get isJson(): boolean {
    return this.skipped !== undefined;
  }

  /** A reading of a text that this one carries. An event's own strings are the first layer. */
  inner(text: string): Reading {
    return new Reading(text, undefined, this.isJson ? 0 : this.depth + 1);
  }

  /** The reading of one of this layer's fields. */
  of(field: Field): Reading {
    let reading = this.#inner?.get(field);
    if (!reading) {
      reading = this.inner(field.text);
      (this.#inner ??= new Map()).set(field, reading);
    }
    return reading;
  }

  /** Throws a HookFailure past the last layer, but never before it has yielded. */
  *read(meter: Meter): Pausable<Layer> {
    if (this.#layer) return this.#layer;
    const { text, skipped } = this;
    if (this.depth > MAX_LAYERS) {
      yield;
      throw new HookFailure(`a text is escaped more than ${MAX_LAYERS} times over, so it cannot be searched`);
    }
    if (meter.due(text.length)) yield;
    const found = yield* (skipped ? readJson : findJson)(text, meter);
    const fields = skipped?.length ? found.fields.filter((field) => !skipped.includes(field.text)) : found.fields;
    const encoded = skipped || !mayHaveEscapes(text) ? [] : yield* this.#decodeBetween(found.regions, meter);
    const sequences = text.includes('[') ? yield* sequencesOf(fields, meter) : [];
    return (this.#layer = { fields, regions: found.regions, encoded, sequences });
  }

  *#decodeBetween(regions: Range[], meter: Meter): Pausable<Encoded[]> {
    const encoded: Encoded[] = [];
    for (let index = 0; index <= regions.length; index++) {
      if (meter.due()) yield;
      const [start, end] = [regions[index - 1]?.end ?? 0, regions[index]?.start ?? this.text.length];
      const stretch = this.text.slice(start, end);
      const decoded = mayHaveEscapes(stretch) ? yield* decodeLoose(stretch, meter) : undefined;
      if (!decoded?.escapes.length) continue;
      encoded.push({ start, end, decoded, reading: this.inner(decoded.text) });
    }
    return encoded;
  }
}

/** Whether a text may have a layer to undo. */
export function mayHaveLayers(text: string): boolean {
  return text.includes('"') || text.includes('[') || mayHaveEscapes(text);
}

/** A number without its sign. A whole one is written out, as some encoders give it a fraction or an exponent. */
export function digitsOf(number: string): string {
  const digits = number.startsWith('-') ? number.slice(1) : number;
  const value = /\.0+$|e/i.test(digits) ? Number(digits) : Number.NaN;
  return Number.isSafeInteger(value) ? String(value) : digits;
}

function* sequencesOf(fields: Field[], meter: Meter): Pausable<Sequence[]> {
  const sequences = new Map<Container, Sequence>();
  for (const field of fields) {
    if (meter.due()) yield;
    const found = sequenceOf(field);
    if (!found) continue;
    const sequence = sequences.get(found.list);
    if (sequence) sequence.fields.push(field);
    else sequences.set(found.list, { isMessage: found.isMessage, fields: [field] });
  }
  return [...sequences.values()].filter((sequence) => sequence.fields.length > 1);
}
