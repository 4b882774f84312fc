// The texts to redact, and the joined string on which each pattern's cheap `mayMatch` check runs. That string must
// contain everything that a full search could see, in every layer. Most events hold nothing to find, so where possible
// JSON is not split into fields for this: its text is used whole, with its strings decoded in place.

import { endOfString, type HookEvent, syncReplyAndContent, Json, tryParseJson } from '#contracts';
import { headOf } from '../attachments.js';
import { type Pausable, WorkMeter } from '../pace.js';
import { findMedia, withoutStaleMedia } from '../reply-media.js';
import { mayHaveEscapes } from './escapes.js';
import { MAX_NAME } from './labels.js';
import { LayeredText, MAX_LAYERS, mayHaveLayers, normalizeDigits } from './layered-text.js';

/** Texts to search. */
export class TextSet {
  readonly sources: readonly LayeredText[];
  readonly list: readonly string[];
  /** Of all the texts together. */
  readonly length: number;
  #joined?: string;
  #names?: string;
  #isSlow = false;

  constructor(texts: readonly (string | LayeredText)[]) {
    this.sources = texts.map((text) => (typeof text === 'string' ? new LayeredText(text) : text));
    this.list = this.sources.map(({ text }) => text);
    this.length = this.list.reduce((sum, text) => sum + text.length, 0);
  }

  /** The result of `join`, if it is cached or can be computed without pausing. */
  get joined(): string | undefined {
    if (this.#joined === undefined && !this.#isSlow) this.#isSlow = !this.join().next().done;
    return this.#joined;
  }

  /** The parts of the joined text that could be the name of a value. */
  get names(): string {
    return (this.#names ??= nameCandidates(this.#joined as string));
  }

  /** Joins the content of every layer of every text, so that one check can rule a pattern out for all of them. */
  *join(): Pausable<string> {
    if (this.#joined !== undefined) return this.#joined;
    const contents: string[] = [];
    const meter = new WorkMeter();
    for (const source of this.sources) yield* collectText(source, contents, meter);
    return (this.#joined = contents.join('\n'));
  }
}

const readData = ({ text }: Json): LayeredText => LayeredText.ofData(text);
const readMetadata = ({ text }: Json): LayeredText => new LayeredText(text, []);
const readReply = (reply: Json): LayeredText => new LayeredText(reply.text, findMedia(reply));

/** An event's data, metadata and reply (without its media) as a TextSet, decoded once and shared by all rules. */
export class EventTextCache {
  #event?: HookEvent;
  #texts?: TextSet;
  readonly #sources = new Map<Json, LayeredText>();

  of(event: HookEvent): TextSet {
    if (event !== this.#event) {
      this.#event = event;
      const sources = [this.#read(event.data, readData), this.#read(event.metadata, readMetadata)];
      if (event.reply) sources.push(this.#read(event.reply, readReply));
      this.#texts = new TextSet(sources);
    }
    return this.#texts as TextSet;
  }

  /** The event with these texts in place of its own. */
  replace(event: HookEvent, texts: TextSet): HookEvent {
    if (texts === this.of(event)) return event;
    const write = (part: Json, index: number): Json => {
      const source = texts.sources[index] as LayeredText;
      if (source.text === part.text) return part;
      const changed = Json.trusted(source.text);
      this.#sources.set(changed, source);
      return changed;
    };
    const reply = event.reply && write(event.reply, 2);
    this.#event = { ...event, data: write(event.data, 0), metadata: write(event.metadata, 1), reply };
    this.#texts = texts;
    return withoutStaleMedia(syncReplyAndContent(this.#event, event), event);
  }

  #read(part: Json, read: (part: Json) => LayeredText): LayeredText {
    let source = this.#sources.get(part);
    if (!source) this.#sources.set(part, (source = read(part)));
    return source;
  }
}

/** Room for the colon and the bracket after a name. */
const NAME_MARGIN = 16;
const MAY_ESCAPE = /[\\%+]/g;
const PARTS = /"(?:(?:content|parts)"\s*:\s*\[|text"\s*:)/;
const EXPONENT = /\d[eE]\+?\d+\s*(?:[,\]}]|$)/;

function* collectText(source: LayeredText, into: string[], meter: WorkMeter): Pausable<void> {
  if (!source.isJson) into.push(source.text);
  if (source.isJson || mayHideText(source.text)) yield* collectLayers(source, into, meter);
  if (meter.due()) yield;
}

function* collectLayers(source: LayeredText, into: string[], meter: WorkMeter): Pausable<void> {
  const { text, skipped, depth } = source;
  if (meter.due(text.length / 8)) yield;
  const isPlainJson =
    (skipped ? skipped.length === 0 && !source.hasAttachments : depth < MAX_LAYERS && isJson(text)) &&
    !needsFields(text);
  yield* isPlainJson ? collectDecoded(source, into, meter) : collectFields(source, into, meter);
}

/** The text without the middle of each long stretch between quotes, which cannot be a name. */
function nameCandidates(text: string): string {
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

/** Whether decoding it may reveal text that is not in it literally. */
function mayHideText(text: string): boolean {
  return mayHaveEscapes(text) || (mayHaveLayers(text) && needsFields(text));
}

/**
 * Whether the JSON must be split into fields: it has a message's text parts, which are also searched joined; or escapes
 * that could spell those parts' keys; or a number with an exponent, which is searched written out.
 */
function needsFields(text: string): boolean {
  return PARTS.test(nameCandidates(text)) || text.includes('\\u006') || text.includes('\\u007') || EXPONENT.test(text);
}

function isJson(text: string): boolean {
  if (!(text.startsWith('{') && text.endsWith('}')) && !(text.startsWith('[') && text.endsWith(']'))) return false;
  return tryParseJson(text) !== undefined;
}

function* collectDecoded(source: LayeredText, into: string[], meter: WorkMeter): Pausable<void> {
  const { text } = source;
  let decoded = '';
  let copied = 0;
  for (MAY_ESCAPE.lastIndex = 0; MAY_ESCAPE.test(text); MAY_ESCAPE.lastIndex = copied) {
    // No quote of this string has been escaped before this place, so the last one opens it.
    const start = text.lastIndexOf('"', MAY_ESCAPE.lastIndex - 1);
    const end = endOfString(text, start);
    const value = JSON.parse(text.slice(start, end)) as string;
    decoded += `${text.slice(copied, start)}"${value}"`;
    copied = end;
    if (mayHideText(value)) yield* collectLayers(source.inner(value), into, meter);
    if (meter.due()) yield;
  }
  into.push(decoded + text.slice(copied));
}

function* collectFields(source: LayeredText, into: string[], meter: WorkMeter): Pausable<void> {
  const { fields, encoded, sequences } = yield* source.read(meter);
  for (const field of fields) {
    if (meter.due()) yield;
    if (source.isAttachment(field)) {
      into.push(`"${headOf(field.text)}"`);
      continue;
    }
    // Add quotes, and `:[` after a key, since that is how `LabelFinder.mayMatch` tells names from other words.
    if (field.kind === 'number') into.push(normalizeDigits(field.text));
    else into.push(field.kind === 'key' ? `"${field.text}":[` : `"${field.text}"`);
    if (mayHideText(field.text)) yield* collectLayers(source.of(field), into, meter);
  }
  for (const stretch of encoded) yield* collectText(stretch.source, into, meter);
  for (const sequence of sequences) {
    if (!sequence.isMessage) continue;
    const parts = sequence.fields.map(({ text }) => text);
    into.push(parts.join(''), parts.join('\n'));
  }
}
