// A text may contain others: JSON has keys, strings and numbers, a string may hold JSON again, and a URL has escapes. A
// LayeredText decodes one such layer, and has a LayeredText for each text that it finds there. Each layer is decoded
// only when needed, and only once for all patterns.

import { findAttachments } from '../attachments.js';
import { HookFailure } from '../outcome.js';
import type { Pausable, WorkMeter } from '../pace.js';
import type { Range } from './edits.js';
import { type DecodedText, decodeLoose, mayHaveEscapes } from './escapes.js';
import { type Container, type Field, findJson, type FoundJson, readJson } from './json-fields.js';
import { findSequence, type Sequence } from './labels.js';

export const MAX_LAYERS = 16;

/** A stretch outside JSON that has escapes. */
export interface EncodedRange extends Range {
  decoded: DecodedText;
  source: LayeredText;
}

export interface Layer extends FoundJson {
  encoded: EncodedRange[];
  sequences: Sequence[];
}

export class LayeredText {
  #layer?: Layer;
  #inner?: Map<Field, LayeredText>;
  /** For an event's data: where the text of each of its attachments starts. */
  #attachments?: ReadonlySet<number>;

  /** With `skipped`, the text is a JSON value, and these of its strings are not searched. */
  constructor(
    readonly text: string,
    readonly skipped?: readonly string[],
    readonly depth = 0,
    /** For the rest of a text that was cut: in how many layers the stretch at the cut has had escapes. */
    readonly escapedLayers = 0,
  ) {}

  /** An event's data, as JSON text. */
  static ofData(text: string): LayeredText {
    const source = new LayeredText(text, []);
    source.#attachments = new Set(findAttachments(text).map(({ start }) => start + 1));
    return source;
  }

  get hasAttachments(): boolean {
    return Boolean(this.#attachments?.size);
  }

  isAttachment({ start }: Field): boolean {
    return this.#attachments?.has(start) ?? false;
  }

  /** What this text has become by a redaction. */
  edited(text: string): LayeredText {
    return this.hasAttachments ? LayeredText.ofData(text) : new LayeredText(text, this.skipped);
  }

  get isJson(): boolean {
    return this.skipped !== undefined;
  }

  /** Wraps a text found in this one. An event's own strings have depth 0. */
  inner(text: string, escapedLayers = 0): LayeredText {
    return new LayeredText(text, undefined, this.isJson ? 0 : this.depth + 1, escapedLayers);
  }

  /** The cached LayeredText of one of this layer's fields. */
  of(field: Field): LayeredText {
    let source = this.#inner?.get(field);
    if (!source) {
      source = this.inner(field.text);
      (this.#inner ??= new Map()).set(field, source);
    }
    return source;
  }

  /** Throws a HookFailure beyond MAX_LAYERS. It yields first, so that the synchronous `TextSet.joined` never throws. */
  *read(meter: WorkMeter): Pausable<Layer> {
    if (this.#layer) return this.#layer;
    const { text, skipped } = this;
    if (this.depth > MAX_LAYERS) {
      yield;
      throw new HookFailure(`a text is escaped more than ${MAX_LAYERS} times over, so it cannot be searched`);
    }
    if (meter.due(text.length)) yield;
    const found = yield* (skipped ? readJson : findJson)(text, meter);
    const fields = skipped?.length ? found.fields.filter((field) => !skipped.includes(field.text)) : found.fields;
    const mayBeEncoded = !skipped && (this.escapedLayers > 0 || mayHaveEscapes(text));
    const encoded = mayBeEncoded ? yield* this.#decodeBetween(found.regions, meter) : [];
    const words = this.hasAttachments ? fields.filter((field) => !this.isAttachment(field)) : fields;
    const sequences = text.includes('[') ? yield* findSequences(words, meter) : [];
    return (this.#layer = { fields, regions: found.regions, encoded, sequences });
  }

  *#decodeBetween(regions: Range[], meter: WorkMeter): Pausable<EncodedRange[]> {
    const encoded: EncodedRange[] = [];
    for (let index = 0; index <= regions.length; index++) {
      if (meter.due()) yield;
      const [start, end] = [regions[index - 1]?.end ?? 0, regions[index]?.start ?? this.text.length];
      const stretch = this.text.slice(start, end);
      const inherited = index === 0 ? this.escapedLayers : 0;
      if (inherited === 0 && !mayHaveEscapes(stretch)) continue;
      const decoded = yield* decodeLoose(stretch, meter);
      if (inherited === 0 && decoded.escapes.length === 0) continue;
      encoded.push({ start, end, decoded, source: this.inner(decoded.text, Math.max(0, inherited - 1)) });
    }
    return encoded;
  }
}

/** Whether a text may have a layer to decode. */
export function mayHaveLayers(text: string): boolean {
  return text.includes('"') || text.includes('[') || mayHaveEscapes(text);
}

/** A number without its sign. A whole one is written out, as some encoders give it a fraction or an exponent. */
export function normalizeDigits(number: string): string {
  const digits = number.startsWith('-') ? number.slice(1) : number;
  const value = /\.0+$|e/i.test(digits) ? Number(digits) : Number.NaN;
  return Number.isSafeInteger(value) ? String(value) : digits;
}

function* findSequences(fields: Field[], meter: WorkMeter): Pausable<Sequence[]> {
  const sequences = new Map<Container, Sequence>();
  for (const field of fields) {
    if (meter.due()) yield;
    const found = findSequence(field);
    if (!found) continue;
    const sequence = sequences.get(found.list);
    if (sequence) sequence.fields.push(field);
    else sequences.set(found.list, { isMessage: found.isMessage, fields: [field] });
  }
  return [...sequences.values()].filter((sequence) => sequence.fields.length > 1);
}
