// Finds one pattern's edits in a text and in all of its layers. Each layer is decoded and searched, and the edits are
// mapped back to positions in the original, so that what did not match keeps its exact text.
//
// The text is also searched undecoded, since a match may span several JSON tokens, or the pattern may be written to
// match escapes. Inside JSON such a match replaces only the content of fields, so the JSON stays valid. Values that are
// split over the parts of a message are found by searching the parts joined.

import { isMeantFor } from '../attachments.js';
import type { Pausable } from '../pace.js';
import { type Edit, firstAfter, firstOverlapping, mergeEdits, type Range, rangeAround } from './edits.js';
import { FieldEdits } from './field-edits.js';
import type { Field } from './json-fields.js';
import { findLabel, type Sequence } from './labels.js';
import { type Layer, type LayeredText, mayHaveLayers, normalizeDigits } from './layered-text.js';
import type { Matcher } from './matcher.js';

/** Hookline's own member names. They are no secret, and events and rules would not work without them. */
const RESERVED_KEYS = new Set(
  `role content type text source metadata data name kind command path url cwd tool toolName toolInput toolOutput
   toolCallId isError userId runId agent mediaType cardImage isCardImage audio audioType hook_event_name`.split(/\s+/),
);
const SHORTEST_NUMBER = 4;
const PLAIN_NAME = /^[A-Za-z_-]+$/;
const VISIBLE = /[^\s\p{Cc}]/u;

export function* findEdits(source: LayeredText, matcher: Matcher): Pausable<Edit[]> {
  const { text, isJson } = source;
  if (!isJson && !mayHaveLayers(text)) return yield* matcher.find(text);
  const layer = yield* source.read(matcher.meter);
  const edits = new FieldEdits(text, matcher.meter);
  for (const field of layer.fields) {
    if (source.isAttachment(field) && !(yield* isMeantFor(field.text, matcher))) continue;
    if (matcher.meter.due(field.text.length)) yield;
    const mayMatter = matcher.readsLabels || field.kind === 'number' || mayHaveLayers(field.text);
    if (!mayMatter && !matcher.finder.mayMatch(field.text)) continue;
    const found = yield* searchField(field, source, matcher);
    edits.add(field, isJson ? found : withoutBlankMatches(found, field.text));
  }
  for (const sequence of layer.sequences) yield* redactSplitValues(sequence, matcher, edits);
  if (isJson) return yield* edits.toJsonEdits(layer.fields);
  const decoded = yield* searchEncoded(layer, matcher);
  const plain = yield* searchAsWritten(text, layer, matcher, edits, decoded);
  return mergeEdits(mergeEdits(plain, decoded), yield* edits.toJsonEdits(layer.fields));
}

function* searchField(field: Field, outer: LayeredText, matcher: Matcher): Pausable<Edit[]> {
  const { kind, text } = field;
  if (kind === 'key' && isExempt(field, matcher)) return [];
  const labelled = kind !== 'key' && matcher.readsLabels ? yield* matcher.findLabelled(findLabel(field), text) : [];
  if (kind !== 'number') {
    return mergeEdits(labelled, yield* mayHaveLayers(text) ? findEdits(outer.of(field), matcher) : matcher.find(text));
  }
  // Redacting a number turns it into a string, so only do it if the pattern matches all of a number that is not tiny.
  const digits = normalizeDigits(text);
  const [match] = digits.length < SHORTEST_NUMBER ? [] : yield* matcher.find(digits);
  const isMatch =
    match?.start === 0 && match.end === digits.length && matcher.finder.numberForm?.test(digits) !== false;
  return isMatch || labelled.length > 0 ? [{ start: 0, end: text.length, text: matcher.replacement }] : [];
}

function isExempt({ text }: Field, { finder }: Matcher): boolean {
  return RESERVED_KEYS.has(text) || (finder.matchesAnyWord === true && PLAIN_NAME.test(text));
}

/** Drops matches of only spaces or control characters: such a pattern is not meant for a `\n` in quoted source code. */
function withoutBlankMatches(edits: Edit[], text: string): Edit[] {
  return edits.filter(({ start, end }) => start === end || VISIBLE.test(text.slice(start, end)));
}

function* searchEncoded({ encoded }: Layer, matcher: Matcher): Pausable<Edit[]> {
  const edits: Edit[] = [];
  for (const { start: offset, decoded, source } of encoded) {
    for (const { start, end, text } of withoutBlankMatches(yield* findEdits(source, matcher), source.text)) {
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
    if (!rangeAround(layer.regions, match.start) && !rangeAround(layer.regions, match.end)) {
      if (!startsInsideEscape(match, layer, decoded)) outside.push(match);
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
      // Prefer the match from the field's own search: here a pattern such as `key=\S+` runs past the end of the field.
      if (!isBlock && firstOverlapping(edits.of(field), piece)) break;
      const startsInEscape = content.splitsEscape(from) || field.text[piece.start - 1] === '\\';
      if (piece.start === piece.end || startsInEscape) continue;
      if (!inside.has(field)) inside.set(field, []);
      inside.get(field)?.push(piece);
    }
  }
  for (const [field, pieces] of inside) edits.add(field, pieces);
  return outside;
}

/** Whether the match repeats one found in the decoded text, but starts inside an escape, as at the `n` of `\n`. */
function startsInsideEscape(match: Range, { encoded }: Layer, decoded: Edit[]): boolean {
  const stretch = rangeAround(encoded, match.start);
  if (!stretch?.decoded.splitsEscape(match.start - stretch.start)) return false;
  return (firstOverlapping(decoded, match)?.end ?? 0) >= match.end;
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

/** The values that a match overlaps. Keys count only if it overlaps no value; otherwise they are just its label. */
function fieldsUnder(match: Range, fields: Field[], matcher: Matcher): Field[] {
  const touched = fields
    .slice(firstAfter(fields, match.start), firstAfter(fields, match.end) + 1)
    .filter(({ start }) => start < match.end);
  const values = touched.filter(({ kind }) => kind !== 'key');
  return values.length > 0 ? values : touched.filter((key) => !isExempt(key, matcher));
}

const SHORTEST_REST = 6;

/** Redacts each piece of a value that is split over a message's text parts, or of a block over a list of lines. */
function* redactSplitValues({ isMessage, fields }: Sequence, matcher: Matcher, edits: FieldEdits): Pausable<void> {
  if (!isMessage && !matcher.finder.multiline) return;
  yield* redactJoined(fields, '\n', matcher, edits);
  if (!isMessage) return;
  yield* redactJoined(fields, '', matcher, edits);
  // The last word of a third part would run into the value, and hide where it starts.
  for (let index = 0; fields.length > 2 && index + 1 < fields.length; index++) {
    yield* redactJoined(fields.slice(index, index + 2), '', matcher, edits);
  }
}

interface Part extends Range {
  field: Field;
}

function* redactJoined(fields: Field[], separator: string, matcher: Matcher, edits: FieldEdits): Pausable<void> {
  const matches = yield* matcher.find(fields.map(({ text }) => text).join(separator));
  if (matches.length === 0) return;
  let offset = 0;
  const parts = fields.map((field): Part => {
    const start = offset;
    offset += field.text.length + separator.length;
    return { field, start, end: start + field.text.length };
  });
  const added = new Map<Field, Edit[]>();
  let alone: { field: Field; matches: Edit[] } | undefined;
  for (const match of matches) {
    if (matcher.meter.due()) yield;
    const pieces = splitMatch(match, parts);
    const [first, second] = pieces;
    if (!first) continue;
    if (!second) {
      // A value that lies in one part is new only if the part before names it, as `token=` does.
      if (alone?.field !== first.field) alone = { field: first.field, matches: yield* matcher.find(first.field.text) };
      if (firstOverlapping(alone.matches, first)) continue;
    }
    const whole = matcher.finder.multiline
      ? -1
      : pieces.findIndex((piece) => firstOverlapping(edits.of(piece.field), piece));
    for (const [index, { field, start, end }] of pieces.entries()) {
      if (whole >= 0 && !continuesMatch(field.text.slice(start, end), index < whole)) continue;
      if (!added.has(field)) added.set(field, []);
      added.get(field)?.push({ start, end, text: matcher.replacement });
    }
  }
  for (const [field, more] of added) edits.add(field, more);
}

/** The ranges are in each part's own text. */
function splitMatch(match: Range, parts: Part[]): Part[] {
  const pieces: Part[] = [];
  for (let index = firstAfter(parts, match.start); index < parts.length; index++) {
    const { field, start, end } = parts[index] as Part;
    if (start >= match.end) break;
    if (start === end) continue;
    pieces.push({ field, start: Math.max(match.start, start) - start, end: Math.min(match.end, end) - start });
  }
  return pieces;
}

/**
 * Whether a piece is part of the same secret as its neighbour, which matches by itself. A piece before it may be the
 * start of an address. A piece after it is usually just the next word, unless it looks like the rest of a key.
 */
function continuesMatch(text: string, isBefore: boolean): boolean {
  if (isBefore) return /\p{L}/u.test(text);
  return text.length >= SHORTEST_REST && /[A-Za-z]/.test(text) && /\d|[a-z][A-Z]/.test(text) && !/\s/.test(text);
}
