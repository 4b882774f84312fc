import { createCanvas, type SKRSContext2D } from '@napi-rs/canvas';
import { LineBreaker } from 'linebreak';
import { familyFor } from './fonts.js';
import type { Span, Style } from './markdown.js';

/** Text in one style and one font file. */
export interface TextRun extends Span {
  family: string;
  width: number;
}

/** A unit of line breaking: a word, or a Chinese character with its attached punctuation. */
export interface Word {
  runs: TextRun[];
  /** Without the spaces at its end. */
  width: number;
  endsLine: boolean;
}

/** Chinese and English share these, and draw them differently. */
const SHARED_MARKS = /[“”…—]/;
const graphemes = new Intl.Segmenter('en', { granularity: 'grapheme' });
const ruler = createCanvas(1, 1).getContext('2d');

export function setFont(context: SKRSContext2D, { style, family }: Pick<TextRun, 'style' | 'family'>): void {
  context.font = `${style.italic ? 'italic ' : ''}${style.bold ? 700 : 400} ${style.size.toFixed(1)}px "${family}"`;
}

export function widthOf(parts: readonly { width: number }[]): number {
  return parts.reduce((sum, { width }) => sum + width, 0);
}

function measureRun(text: string, style: Style, family: string): TextRun {
  setFont(ruler, { style, family });
  return { text, style, family, width: ruler.measureText(text).width };
}

function splitRuns(text: string, style: Style, amidChinese: boolean): TextRun[] {
  const pieces: { text: string; family: string }[] = [];
  for (const { segment } of graphemes.segment(text)) {
    const family = familyFor(
      segment,
      style.code ? 'code' : amidChinese && SHARED_MARKS.test(segment) ? 'chinese' : 'text',
    );
    const last = pieces.at(-1);
    // Code is set a character at a time, or the font would join `!=` into one sign.
    if (!style.code && last?.family === family && (segment === ' ') === last.text.endsWith(' ')) last.text += segment;
    else pieces.push({ text: segment, family });
  }
  return pieces.map((piece) => measureRun(piece.text, style, piece.family));
}

function trimTrailingSpace(runs: TextRun[]): TextRun[] {
  return runs.slice(0, runs.findLastIndex(({ text }) => !text.endsWith(' ')) + 1);
}

/** Splits where Unicode allows a line to end, whatever the styles. */
export function splitWords(spans: readonly Span[]): Word[] {
  const text = spans.map((span) => span.text).join('');
  const styles = spans.flatMap((span) => Array<Style>(span.text.length).fill(span.style));
  const amidChinese = /\p{sc=Han}/u.test(text);
  const breaker = new LineBreaker(text);
  const words: Word[] = [];
  let start = 0;
  for (let next = breaker.nextBreak(); next; next = breaker.nextBreak()) {
    const endsLine = text[next.position - 1] === '\n';
    const end = next.position - Number(endsLine);
    const runs: TextRun[] = [];
    for (let at = start + 1; at <= end; at++) {
      if (at < end && styles[at] === styles[start]) continue;
      runs.push(...splitRuns(text.slice(start, at), styles[start] as Style, amidChinese));
      start = at;
    }
    words.push({ runs, width: widthOf(trimTrailingSpace(runs)), endsLine });
    start = next.position;
  }
  return words;
}

/** A word that is wider than a whole line is broken between its characters. */
export function wrapLines(words: readonly Word[], width: number): TextRun[][] {
  const lines: TextRun[][] = [];
  let line: TextRun[] = [];
  let used = 0;
  const endLine = (): void => {
    lines.push(trimTrailingSpace(line));
    line = [];
    used = 0;
  };
  const place = (runs: TextRun[], needed: number): void => {
    // The slack is for rounding: a table's column is exactly as wide as its text.
    if (used > 0 && needed > 0 && used + needed > width + 0.01) endLine();
    line.push(...runs);
    used += widthOf(runs);
  };
  for (const word of words) {
    if (word.width <= width + 0.01) place(word.runs, word.width);
    else for (const run of trimTrailingSpace(word.runs).flatMap(splitGraphemes)) place([run], run.width);
    if (word.width > width + 0.01) place(word.runs.slice(trimTrailingSpace(word.runs).length), 0);
    if (word.endsLine) endLine();
  }
  if (line.length > 0) endLine();
  return lines;
}

function splitGraphemes({ text, style, family }: TextRun): TextRun[] {
  return Array.from(graphemes.segment(text), ({ segment }) => measureRun(segment, style, family));
}
