import type { Pausable, WorkMeter } from '../pace.js';
import { firstAfter, type Range, rangeAround } from './edits.js';

const BACKSLASHED = String.raw`\\(?:u[\da-fA-F]{4}|["\\/bfnrt])`;
const TAIL = String.raw`%[89abAB][\da-fA-F]`;
const PERCENT = String.raw`%(?:[0-7][\da-fA-F]|[cdCD][\da-fA-F]${TAIL}|[eE][\da-fA-F](?:${TAIL}){2}|[fF][0-4](?:${TAIL}){3})`;
/** Only in the value of a form or a query is `+` a space. Base64 has its `=` at the end. */
const FORM_VALUE = String.raw`=[^\s=+]*\+[^\s=]*`;
/** Matched so that it is passed over: the `\n` of `C:\new` is no escape. */
const WINDOWS_PATH = String.raw`(?<![\w\\])[C-Zc-z]:\\(?!\\)\S*`;

const JSON_ESCAPES = new RegExp(BACKSLASHED, 'g');
const LOOSE_ESCAPES = new RegExp(`${WINDOWS_PATH}|${BACKSLASHED}|${PERCENT}|\\+`, 'g');
const FORM_VALUES = new RegExp(FORM_VALUE, 'g');
const HAS_PERCENT = new RegExp(PERCENT);
const HAS_FORM_VALUE = new RegExp(FORM_VALUE);

/** A cheap check: false only if `decodeLoose` would change nothing. */
export function mayHaveEscapes(text: string): boolean {
  return (
    text.includes('\\') ||
    (text.includes('%') && HAS_PERCENT.test(text)) ||
    (text.includes('+') && HAS_FORM_VALUE.test(text))
  );
}

const LONGEST_ESCAPE = '%F0%9F%98%80'.length;
const UNFINISHED_ESCAPE = /[\\%][\\%\da-fA-Fu]*$/;

/** Where an escape may have begun that more text would complete; otherwise the end of the text. */
export function startOfUnfinishedEscape(text: string): number {
  return text.length - (UNFINISHED_ESCAPE.exec(text.slice(-LONGEST_ESCAPE))?.[0].length ?? 0);
}

const ESCAPE_CONTEXTS = /[=\\]\S*/g;

/** What may be a form's value or a Windows path. How its end is decoded depends on its start. */
export function* findEscapeContexts(text: string, meter: WorkMeter): Pausable<Range[]> {
  return text.includes('=') || text.includes('\\') ? yield* findRanges(text, ESCAPE_CONTEXTS, meter) : [];
}

function* findRanges(text: string, expression: RegExp, meter: WorkMeter): Pausable<Range[]> {
  const ranges: Range[] = [];
  for (const { index, 0: match } of text.matchAll(expression)) {
    ranges.push({ start: index, end: index + match.length });
    if (meter.due()) yield;
  }
  return ranges;
}

/** A text with one layer of escapes decoded, and a mapping between its positions and those of the original. */
export class DecodedText {
  text = '';
  /** Where each escape is in the original, and where its character is in `text`. */
  readonly escapes: Range[] = [];
  readonly characters: Range[] = [];

  toOriginal(at: number): number {
    return translate(at, this.characters, this.escapes);
  }

  /** A position inside an escape counts as its start. */
  fromOriginal(at: number): number {
    return translate(rangeAround(this.escapes, at)?.start ?? at, this.escapes, this.characters);
  }

  splitsEscape(at: number): boolean {
    return rangeAround(this.escapes, at) !== undefined;
  }
}

function translate(at: number, from: Range[], to: Range[]): number {
  const last = firstAfter(from, at) - 1;
  return at + (to[last]?.end ?? 0) - (from[last]?.end ?? 0);
}

/** For the content of a JSON string, without its quotes. */
export function decodeJson(original: string, meter: WorkMeter): Pausable<DecodedText> {
  return decode(original, JSON_ESCAPES, [], meter);
}

/** For text that is not JSON, but may hold its escapes, or those of a URL or a form. */
export function* decodeLoose(original: string, meter: WorkMeter): Pausable<DecodedText> {
  const formValues = original.includes('+') ? yield* findRanges(original, FORM_VALUES, meter) : [];
  return yield* decode(original, LOOSE_ESCAPES, formValues, meter);
}

function* decode(original: string, escapes: RegExp, formValues: Range[], meter: WorkMeter): Pausable<DecodedText> {
  const decoded = new DecodedText();
  let copied = 0;
  for (let from = 0; ;) {
    if (meter.due()) yield;
    escapes.lastIndex = from;
    const match = escapes.exec(original);
    if (!match) break;
    const { index, 0: escape } = match;
    from = index + escape.length;
    const character = escape === '+' ? rangeAround(formValues, index) && ' ' : decodeEscape(escape);
    if (character === undefined) continue;
    decoded.text += original.slice(copied, index) + character;
    decoded.escapes.push({ start: index, end: from });
    decoded.characters.push({ start: decoded.text.length - character.length, end: decoded.text.length });
    copied = from;
  }
  decoded.text += original.slice(copied);
  return decoded;
}

const CONTROLS: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

function decodeEscape(escape: string): string | undefined {
  const second = escape.charAt(1);
  if (escape.startsWith('\\')) {
    return second === 'u' ? String.fromCharCode(Number.parseInt(escape.slice(2), 16)) : (CONTROLS[second] ?? second);
  }
  try {
    return escape.startsWith('%') ? decodeURIComponent(escape) : undefined;
  } catch {
    // An overlong form or a surrogate, which stands for no character.
    return undefined;
  }
}
