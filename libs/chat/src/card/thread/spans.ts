import type { Token } from 'markdown-it';
import { normalizeText } from './markdown.js';
import type { Colour } from './themes.js';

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
