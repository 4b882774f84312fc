import markdownIt, { type Token } from 'markdown-it';
import { type Colour, UndrawableError } from '../card.js';

const MAX_DEPTH = 8;
const CJK = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\u3001-\u303f\uff00-\uffef]/u;

export interface Block {
  token: Token;
  children: Block[];
}

const parser = markdownIt({ html: false, linkify: false });
// Addresses are only shown, so they stay as they were written.
parser.validateLink = () => true;
parser.normalizeLink = parser.normalizeLinkText = (url) => url;

/** CommonMark leaves the stars in `**注意：**这里`, since it expects a space after the punctuation. */
parser.inline.State = class extends parser.inline.State {
  override scanDelims(start: number, canSplitWord: boolean): { can_open: boolean; can_close: boolean; length: number } {
    const run = super.scanDelims(start, canSplitWord);
    const before = this.src[start - 1] ?? ' ';
    const after = this.src[start + run.length] ?? ' ';
    if (!canSplitWord || !CJK.test(before + after)) return run;
    return { length: run.length, can_open: /\S/.test(after), can_close: /\S/.test(before) };
  }
};

/** Line ends become \n, rare hyphens and spaces become those that the fonts have, and control characters go. */
export function normalizeText(text: string): string {
  return text
    .toWellFormed()
    .normalize()
    .replace(/\r\n?|[\u2028\u2029]/g, '\n')
    .replaceAll('\u2011', '-')
    .replace(/[\u2000-\u200a\u202f]/g, '\u00a0')
    .replace(/[^\P{Cc}\n\t]|\ufeff/gu, '');
}

export function parseMarkdown(markdown: string): Block[] {
  const source = normalizeText(markdown);
  const lines = source.split('\n');
  const root: Block[] = [];
  const open: Block[] = [];
  for (const token of parser.parse(source, {})) {
    if (token.nesting < 0) {
      const closed = open.pop();
      if (closed?.token.type === 'tr_open') checkRow(closed, lines);
      continue;
    }
    const block: Block = { token, children: [] };
    (open.at(-1)?.children ?? root).push(block);
    if (token.nesting > 0) open.push(block);
    if (open.filter((each) => ['li', 'blockquote'].includes(each.token.tag)).length > MAX_DEPTH) {
      throw new UndrawableError(`its lists and quotes nest more than ${MAX_DEPTH} deep`);
    }
  }
  return root;
}

/** The parser drops the cells that have no column, and the card would lose their text. */
function checkRow({ token, children }: Block, lines: string[]): void {
  const line = lines[token.map?.[0] ?? -1] ?? '';
  const cells = line.replace(/^[\s>]*(?:(?:[-*+]|\d+[.)]) +)?\|?/, '').split(/(?<!\\)\|/);
  if (cells.slice(children.length).some((cell) => cell.trim() !== '')) {
    throw new UndrawableError('a row of a table has more cells than its header');
  }
}

export interface Style {
  size: number;
  colour: Colour;
  bold?: boolean;
  italic?: boolean;
  struck?: boolean;
  code?: boolean;
  shaded?: boolean;
}

export interface Span {
  text: string;
  style: Style;
}

const MARKUP: Record<string, Partial<Style>> = {
  strong: { bold: true },
  em: { italic: true },
  s: { struck: true },
  a: { colour: 'link' },
};

/** Styled text for inline Markdown. A picture cannot be clicked, so each address is written out. */
export function toSpans(tokens: readonly Token[], base: Style): Span[] {
  const spans: Span[] = [];
  const open: { token: Token; style: Style; from: number }[] = [];
  const add = (text: string, style: Style): number =>
    spans.push({ text: normalizeText(text).replaceAll('\t', ' '), style });
  const addAddress = (address: unknown, from: number): void => {
    if (typeof address !== 'string' || address === '') return;
    const label = spans.slice(from).reduce((text, span) => text + span.text, '');
    if (label === address.replace(/^mailto:/, '')) return;
    add(` (${address})`, { size: base.size * 0.85, colour: 'muted' });
  };
  for (const token of tokens) {
    const style = open.at(-1)?.style ?? base;
    if (token.nesting > 0) {
      open.push({ token, style: { ...style, ...MARKUP[token.tag] }, from: spans.length });
    } else if (token.nesting < 0) {
      const closed = open.pop();
      if (closed) addAddress(closed.token.attrGet('href'), closed.from);
    } else if (token.type === 'image') {
      add(`[${token.content || 'image'}]`, { ...style, colour: 'link' });
      addAddress(token.attrGet('src'), spans.length);
    } else if (token.type === 'code_inline') {
      add(token.content, { ...style, size: style.size * 0.9, code: true, shaded: true });
    } else {
      add(token.type.endsWith('break') ? '\n' : token.content, style);
    }
  }
  return spans;
}
