import type { Pausable } from '../pace.js';
import { type Edit, firstAfter, overlapping, type Range } from './edits.js';
import type { FieldEdits } from './field-edits.js';
import type { Field } from './json-fields.js';
import type { Sequence } from './labels.js';
import type { Matcher } from './matcher.js';

const SHORTEST_REST = 6;

/** Masks each piece of a value that is split over a message's text parts, or of a block over a list of lines. */
export function* maskSplitValues({ isMessage, fields }: Sequence, matcher: Matcher, edits: FieldEdits): Pausable<void> {
  if (!isMessage && !matcher.finder.multiline) return;
  yield* maskJoined(fields, '\n', matcher, edits);
  if (!isMessage) return;
  yield* maskJoined(fields, '', matcher, edits);
  // The last word of a third part would run into the value, and hide where it starts.
  for (let index = 0; fields.length > 2 && index + 1 < fields.length; index++) {
    yield* maskJoined(fields.slice(index, index + 2), '', matcher, edits);
  }
}

interface Part extends Range {
  field: Field;
}

function* maskJoined(fields: Field[], separator: string, matcher: Matcher, edits: FieldEdits): Pausable<void> {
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
    const pieces = piecesOf(match, parts);
    const [first, second] = pieces;
    if (!first) continue;
    if (!second) {
      // A value that lies in one part is new only if the part before names it, as `token=` does.
      if (alone?.field !== first.field) alone = { field: first.field, matches: yield* matcher.find(first.field.text) };
      if (overlapping(alone.matches, first)) continue;
    }
    const whole = matcher.finder.multiline
      ? -1
      : pieces.findIndex((piece) => overlapping(edits.of(piece.field), piece));
    for (const [index, { field, start, end }] of pieces.entries()) {
      if (whole >= 0 && !belongs(field.text.slice(start, end), index < whole)) continue;
      if (!added.has(field)) added.set(field, []);
      added.get(field)?.push({ start, end, text: matcher.replacement });
    }
  }
  for (const [field, more] of added) edits.add(field, more);
}

/** The ranges are in each part's own text. */
function piecesOf(match: Range, parts: Part[]): Part[] {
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
 * Whether a piece belongs to its neighbour, which is a match by itself. What comes before may be the start of an
 * address. What comes after is most often just the next word, unless it looks like the rest of a key.
 */
function belongs(text: string, isBefore: boolean): boolean {
  if (isBefore) return /\p{L}/u.test(text);
  return text.length >= SHORTEST_REST && /[A-Za-z]/.test(text) && /\d|[a-z][A-Z]/.test(text) && !/\s/.test(text);
}
