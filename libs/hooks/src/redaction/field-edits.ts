import type { Pausable, WorkMeter } from '../pace.js';
import { applyEdits, type Edit, mergeEdits } from './edits.js';
import { type DecodedText, decodeJson } from './escapes.js';
import type { Container, Field } from './json-fields.js';

/** Collects edits to the decoded fields of a JSON text, and converts them to edits that keep the text valid JSON. */
export class FieldEdits {
  readonly #edits = new Map<Field, Edit[]>();
  readonly #decoded = new Map<Field, DecodedText>();

  constructor(
    private readonly json: string,
    private readonly meter: WorkMeter,
  ) {}

  of(field: Field): Edit[] {
    return this.#edits.get(field) ?? [];
  }

  add(field: Field, edits: Edit[]): void {
    if (edits.length > 0) this.#edits.set(field, mergeEdits(this.of(field), edits));
  }

  /** Maps positions in a field's decoded text to positions between its quotes. */
  *decoded(field: Field): Pausable<DecodedText> {
    const decoded =
      this.#decoded.get(field) ?? (yield* decodeJson(this.json.slice(field.start, field.end), this.meter));
    this.#decoded.set(field, decoded);
    return decoded;
  }

  /** `fields` are those of the text, in order. */
  *toJsonEdits(fields: Field[]): Pausable<Edit[]> {
    const written: Edit[] = [];
    const keys = new Map<Container, UniqueKeys>();
    // Most edits have the same text, which may be long by the time that it has been escaped for every layer.
    let [plain, escaped] = ['', ''];
    for (const field of this.#edits.size > 0 ? fields : []) {
      if (this.meter.due()) yield;
      let edits = this.#edits.get(field);
      if (!edits) continue;
      const { kind, start, end, text, parent } = field;
      if (kind === 'number') {
        written.push({ start, end, text: JSON.stringify(applyEdits(text, edits)) });
        continue;
      }
      if (kind === 'key') {
        const taken = keys.get(parent) ?? new UniqueKeys(parent.fields.filter((each) => !this.#edits.has(each)));
        keys.set(parent, taken);
        const suffix = taken.claim(applyEdits(text, edits));
        if (suffix) edits = [...edits, { start: text.length, end: text.length, text: suffix }];
      }
      const decoded = yield* this.decoded(field);
      for (const edit of edits) {
        if (this.meter.due()) yield;
        if (edit.text !== plain) [plain, escaped] = [edit.text, JSON.stringify(edit.text).slice(1, -1)];
        const [from, to] = [decoded.toOriginal(edit.start), decoded.toOriginal(edit.end)];
        written.push({ start: start + from, end: start + to, text: escaped });
      }
    }
    return written;
  }
}

/** The keys of one object. Two keys that are redacted to the same text get a suffix, or one value would be lost. */
class UniqueKeys {
  /** With each key, the number to try for the next one like it. */
  readonly #taken = new Map<string, number>();

  constructor(unchanged: Field[]) {
    for (const { kind, text } of unchanged) if (kind === 'key') this.#taken.set(text, 2);
  }

  /** Returns the suffix that makes the key unique. */
  claim(key: string): string {
    let suffix = '';
    for (let number = this.#taken.get(key) ?? 2; this.#taken.has(key + suffix); this.#taken.set(key, ++number)) {
      suffix = ` (${number})`;
    }
    this.#taken.set(key + suffix, 2);
    return suffix;
  }
}
