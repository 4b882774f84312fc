// Finds one pattern's edits in a text and in all of its layers. Each layer is searched decoded, and the edits are
// carried back out, so that what did not match keeps its exact text. The text is also searched as it stands, since a
// match may reach across JSON or be written for its escapes; inside JSON such a match masks fields, never syntax.

import type { Pausable } from '../pace.js';
import { around, type Edit, firstAfter, merge, overlapping, type Range } from './edits.js';
import { FieldEdits } from './field-edits.js';
import type { Field } from './json-fields.js';
import { labelOf } from './labels.js';
import type { Matcher } from './matcher.js';
import { digitsOf, type Layer, mayHaveLayers, type Reading } from './reading.js';
import { maskSplitValues } from './split-values.js';

/** Hookline's own member names. They are no secret, and events and rules would not work without them. */
const OWN_NAMES = new Set(
  `role content type text source metadata data name kind command path url cwd tool toolName toolInput toolOutput
   toolCallId isError userId runId agent mediaType cardImage isCardImage audio audioType hook_event_name`.split(/\s+/),
);
const SHORTEST_NUMBER = 4;
const PLAIN_NAME = /^[A-Za-z_-]+$/;
const VISIBLE = /[^\s\p{Cc}]/u;

export function* search(reading: Reading, matcher: Matcher): Pausable<Edit[]> {
  const { text, isJson } = reading;
  if (!isJson && !mayHaveLayers(text)) return yield* matcher.find(text);
  const layer = yield* reading.read(matcher.meter);
  const edits = new FieldEdits(text, matcher.meter);
  for (const field of layer.fields) {
    if (matcher.meter.due(field.text.length)) yield;
    const mayMatter = matcher.readsLabels || field.kind === 'number' || mayHaveLayers(field.text);
    if (!mayMatter && !matcher.finder.mayMatch(field.text)) continue;
    const found = yield* searchField(field, reading, matcher);
    edits.add(field, isJson ? found : visible(found, field.text));
  }
  for (const sequence of layer.sequences) yield* maskSplitValues(sequence, matcher, edits);
  if (isJson) return yield* edits.written(layer.fields);
  const decoded = yield* searchEncoded(layer, matcher);
  const plain = yield* searchAsWritten(text, layer, matcher, edits, decoded);
  return merge(merge(plain, decoded), yield* edits.written(layer.fields));
}

function* searchField(field: Field, outer: Reading, matcher: Matcher): Pausable<Edit[]> {
  const { kind, text } = field;
  if (kind === 'key' && isExempt(field, matcher)) return [];
  const labelled = kind !== 'key' && matcher.readsLabels ? yield* matcher.findLabelled(labelOf(field), text) : [];
  if (kind !== 'number') {
    return merge(labelled, yield* mayHaveLayers(text) ? search(outer.of(field), matcher) : matcher.find(text));
  }
  // Masking changes a number's type, so a small count, or a few digits of an id or a time, are not enough.
  const digits = digitsOf(text);
  const [match] = digits.length < SHORTEST_NUMBER ? [] : yield* matcher.find(digits);
  const isMatch =
    match?.start === 0 && match.end === digits.length && matcher.finder.numberForm?.test(digits) !== false;
  return isMatch || labelled.length > 0 ? [{ start: 0, end: text.length, text: matcher.replacement }] : [];
}

function isExempt({ text }: Field, { finder }: Matcher): boolean {
  return OWN_NAMES.has(text) || (finder.matchesAnyWord === true && PLAIN_NAME.test(text));
}

/** A pattern for line ends or control characters does not mean the `\n` in a program's source. */
function visible(edits: Edit[], text: string): Edit[] {
  return edits.filter(({ start, end }) => start === end || VISIBLE.test(text.slice(start, end)));
}

function* searchEncoded({ encoded }: Layer, matcher: Matcher): Pausable<Edit[]> {
  const edits: Edit[] = [];
  for (const { start: offset, decoded, reading } of encoded) {
    for (const { start, end, text } of visible(yield* search(reading, matcher), reading.text)) {
      if (matcher.meter.due()) yield;
      edits.push({ start: offset + decoded.toOriginal(start), end: offset + decoded.toOriginal(end), text });
    }
  }
  return edits;
}

/** Gives the edits outside JSON, and adds those inside it to `edits`. */
function* searchAsWritten(
  text: string,
  layer: Layer,
  matcher: Matcher,
  edits: FieldEdits,
  decoded: Edit[],
): Pausable<Edit[]> {
  const outside: Edit[] = [];
  const inside = new Map<Field, Edit[]>();
  for (const match of yield* matcher.find(text)) {
    if (matcher.meter.due()) yield;
    if (!around(layer.regions, match.start) && !around(layer.regions, match.end)) {
      if (!takesEscape(match, layer, decoded)) outside.push(match);
      continue;
    }
    for (const range of rangesOutside(match, layer.regions)) {
      if (VISIBLE.test(text.slice(range.start, range.end))) outside.push({ ...range, text: match.text });
    }
    const fields = fieldsUnder(match, layer.fields, matcher);
    const isBlock = matcher.finder.multiline === true && fields.length > 1 && match.end < text.length;
    for (const field of fields) {
      if (matcher.meter.due()) yield;
      const content = yield* edits.decoded(field);
      const [from, to] = [
        Math.max(match.start, field.start) - field.start,
        Math.min(match.end, field.end) - field.start,
      ];
      const piece = { start: content.fromOriginal(from), end: content.fromOriginal(to), text: match.text };
      // The field's own search knew where it ends, which a pattern such as `key=\S+` does not.
      if (!isBlock && overlapping(edits.of(field), piece)) break;
      const startsInEscape = content.splitsEscape(from) || field.text[piece.start - 1] === '\\';
      if (piece.start === piece.end || startsInEscape) continue;
      if (!inside.has(field)) inside.set(field, []);
      inside.get(field)?.push(piece);
    }
  }
  for (const [field, pieces] of inside) edits.add(field, pieces);
  return outside;
}

/** Whether the match is one that was also found decoded, with the end of an escape, as the `n` of `\n`, before it. */
function takesEscape(match: Range, { encoded }: Layer, decoded: Edit[]): boolean {
  const stretch = around(encoded, match.start);
  if (!stretch?.decoded.splitsEscape(match.start - stretch.start)) return false;
  return (overlapping(decoded, match)?.end ?? 0) >= match.end;
}

function rangesOutside({ start, end }: Range, regions: Range[]): Range[] {
  const ranges: Range[] = [];
  for (let [from, index] = [start, firstAfter(regions, start)]; from < end; index++) {
    const region = regions[index] ?? { start: end, end };
    if (region.start > from) ranges.push({ start: from, end: Math.min(region.start, end) });
    from = region.end;
  }
  return ranges;
}

/** The values that a match touches. Keys count only if it touches no value, since it is by them that it found one. */
function fieldsUnder(match: Range, fields: Field[], matcher: Matcher): Field[] {
  const touched = fields
    .slice(firstAfter(fields, match.start), firstAfter(fields, match.end) + 1)
    .filter(({ start }) => start < match.end);
  const values = touched.filter(({ kind }) => kind !== 'key');
  return values.length > 0 ? values : touched.filter((key) => !isExempt(key, matcher));
}
