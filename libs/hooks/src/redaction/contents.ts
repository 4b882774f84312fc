// Gathers all that a search of a text could look at, so that one quick look can rule a pattern out. Most events hold
// nothing to find, so JSON is not taken apart for this: its text is used whole, with its strings decoded in place.

import { endOfString } from '#contracts';
import type { Pausable } from '../pace.js';
import { mayHaveEscapes } from './escapes.js';
import { MAX_NAME } from './labels.js';
import type { Meter } from './meter.js';
import { digitsOf, MAX_LAYERS, mayHaveLayers, type Reading } from './reading.js';

/** Room for the colon and the bracket after a name. */
const NAME_MARGIN = 16;
const MAY_ESCAPE = /[\\%+]/g;
const PARTS = /"(?:(?:content|parts)"\s*:\s*\[|text"\s*:)/;
const EXPONENT = /\d[eE]\+?\d+\s*(?:[,\]}]|$)/;

export function* collect(reading: Reading, into: string[], meter: Meter): Pausable<void> {
  if (!reading.isJson) into.push(reading.text);
  if (reading.isJson || hidesText(reading.text)) yield* collectLayers(reading, into, meter);
  if (meter.due()) yield;
}

function* collectLayers(reading: Reading, into: string[], meter: Meter): Pausable<void> {
  const { text, skipped, depth } = reading;
  if (meter.due(text.length / 8)) yield;
  const isPlainJson = (skipped ? skipped.length === 0 : depth < MAX_LAYERS && isJson(text)) && !needsFields(text);
  yield* isPlainJson ? collectDecoded(reading, into, meter) : collectFields(reading, into, meter);
}

/** The text less the middle of each long stretch between quotes, where no name can be. */
export function namesIn(text: string): string {
  let names = '';
  let copied = 0;
  for (let from = 0; from < text.length;) {
    const quote = text.indexOf('"', from);
    const end = quote < 0 ? text.length : quote;
    if (end - from > 2 * MAX_NAME) {
      names += text.slice(copied, from + NAME_MARGIN);
      copied = end - MAX_NAME - NAME_MARGIN;
    }
    from = end + 1;
  }
  return names + text.slice(copied);
}

/** Whether its layers may hold a text that is not in it as it stands. */
function hidesText(text: string): boolean {
  return mayHaveEscapes(text) || (mayHaveLayers(text) && needsFields(text));
}

/** Text parts are also read joined, an escape may spell their names, and a number with an exponent is written out. */
function needsFields(text: string): boolean {
  return PARTS.test(namesIn(text)) || text.includes('\\u006') || text.includes('\\u007') || EXPONENT.test(text);
}

function isJson(text: string): boolean {
  if (!(text.startsWith('{') && text.endsWith('}')) && !(text.startsWith('[') && text.endsWith(']'))) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function* collectDecoded(reading: Reading, into: string[], meter: Meter): Pausable<void> {
  const { text } = reading;
  let decoded = '';
  let copied = 0;
  for (MAY_ESCAPE.lastIndex = 0; MAY_ESCAPE.test(text); MAY_ESCAPE.lastIndex = copied) {
    // No quote of this string has been escaped before this place, so the last one opens it.
    const start = text.lastIndexOf('"', MAY_ESCAPE.lastIndex - 1);
    const end = endOfString(text, start);
    const value = JSON.parse(text.slice(start, end)) as string;
    decoded += `${text.slice(copied, start)}"${value}"`;
    copied = end;
    if (hidesText(value)) yield* collectLayers(reading.inner(value), into, meter);
    if (meter.due()) yield;
  }
  into.push(decoded + text.slice(copied));
}

function* collectFields(reading: Reading, into: string[], meter: Meter): Pausable<void> {
  const { fields, encoded, sequences } = yield* reading.read(meter);
  for (const field of fields) {
    if (meter.due()) yield;
    // Quoted, and a key as if a list followed, since that is how a quick look for names tells them from other words.
    if (field.kind === 'number') into.push(digitsOf(field.text));
    else into.push(field.kind === 'key' ? `"${field.text}":[` : `"${field.text}"`);
    if (hidesText(field.text)) yield* collectLayers(reading.of(field), into, meter);
  }
  for (const stretch of encoded) yield* collect(stretch.reading, into, meter);
  for (const sequence of sequences) {
    if (!sequence.isMessage) continue;
    const parts = sequence.fields.map(({ text }) => text);
    into.push(parts.join(''), parts.join('\n'));
  }
}
