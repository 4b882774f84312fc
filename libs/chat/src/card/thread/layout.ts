import type { CardRequest } from '../card.js';
import { widthOf, splitWords, wrapLines } from './lines.js';
import { type Block, parseMarkdown, normalizeText } from './markdown.js';
import { type Column, LINE_HEIGHT, Page } from './page.js';
import { Refusal } from './refusal.js';
import { type Span, toSpans, type Style } from './spans.js';
import { layTable } from './table.js';

const HEADING_SIZES: Record<string, number> = { h1: 1.65, h2: 1.35, h3: 1.15 };
/** Platforms refuse a picture that is more than 20 times as tall as it is wide. */
const MAX_ASPECT = 15;

export function layOut({ markdown, width, fontSize: size, maxHeight, footer }: CardRequest): Page {
  const page = new Page(Math.min(maxHeight, width * MAX_ASPECT));
  const margin = Math.round(size * 1.8);
  const column = { x: margin, width: width - 2 * margin };
  page.advance(margin);
  layBlocks(page, parseMarkdown(markdown), column, { size, colour: 'text' });
  if (page.texts.length === 0) throw new Refusal('it has nothing to show');
  if (footer) {
    page.advance(size);
    const style: Style = { size: size * 0.75, colour: 'muted' };
    layText(page, [{ text: normalizeText(footer).replaceAll('\t', ' '), style }], column, style.size, 1);
  }
  page.advance(margin);
  return page;
}

function layText(page: Page, spans: Span[], column: Column, size: number, align = 0): void {
  page.write(wrapLines(splitWords(spans), column.width), column, size, align);
}

function layBlocks(page: Page, blocks: Block[], column: Column, style: Style): void {
  if (column.width < style.size * 4) throw new Refusal('its lists and quotes nest too deep for the width');
  blocks.forEach((block, index) => {
    // The parser hides the paragraphs of a list that has no blank lines.
    const tight = blocks[index - 1]?.token.hidden;
    if (index > 0) page.advance(style.size * (tight ? 0.25 : block.token.type === 'heading_open' ? 1.1 : 0.7));
    layBlock(page, block, column, style);
  });
}

function layBlock(page: Page, block: Block, column: Column, style: Style): void {
  const { token, children } = block;
  const inline = children[0]?.token.children ?? [];
  switch (token.type) {
    case 'heading_open': {
      const size = style.size * (HEADING_SIZES[token.tag] ?? 1);
      return layText(page, toSpans(inline, { ...style, size, bold: true }), column, size);
    }
    case 'bullet_list_open':
    case 'ordered_list_open':
      return layList(page, block, column, style);
    case 'blockquote_open':
      return page.behind({ x: column.x, width: 4, colour: 'border', radius: 2 }, () =>
        layBlocks(page, children, indented(column, style.size), { ...style, colour: 'muted' }),
      );
    case 'fence':
    case 'code_block':
      return layCode(page, token.content, column, style.size * 0.85);
    case 'table_open':
      return layTable(page, block, column, style);
    case 'hr':
      page.advance(style.size / 2);
      page.rule(column);
      return page.advance(style.size / 2);
    default:
      return layText(page, toSpans(inline, style), column, style.size);
  }
}

function layList(page: Page, { token, children }: Block, column: Column, style: Style): void {
  const first = Number(token.attrGet('start') ?? 1);
  const bullet = token.level < 2 ? '•' : '–';
  const markers = children.map((_, index) => {
    const text = token.tag === 'ol' ? `${first + index}.` : bullet;
    return wrapLines(splitWords([{ text, style: { ...style, colour: 'muted' } }]), Infinity).flat();
  });
  const width = Math.max(style.size, ...markers.map(widthOf));
  children.forEach((item, index) => {
    if (index > 0) page.advance(style.size * 0.25);
    const top = page.y;
    page.write([markers[index] ?? []], { x: column.x, width }, style.size, 1);
    page.y = top;
    layBlocks(page, item.children, indented(column, width + style.size / 2), style);
    page.y = Math.max(page.y, top + style.size * LINE_HEIGHT);
  });
}

function layCode(page: Page, source: string, column: Column, size: number): void {
  const inner = { x: column.x + size, width: column.width - 2 * size };
  const text = source.replaceAll('\t', '    ');
  page.behind({ ...column, colour: 'panel', radius: 8 }, () => {
    page.advance(size * 0.8);
    layText(page, [{ text, style: { size, colour: 'text', code: true } }], inner, size);
    page.advance(size * 0.8);
  });
}

function indented({ x, width }: Column, by: number): Column {
  return { x: x + by, width: width - by };
}
