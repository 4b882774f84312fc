import { type CardRequest, UndrawableError } from '../card.js';
import { splitWords, widthOf, type Word, wrapLines } from './lines.js';
import { type Block, normalizeText, parseMarkdown, type Span, type Style, toSpans } from './markdown.js';
import { type Column, LINE_HEIGHT, Page } from './page.js';

const HEADING_SIZES: Record<string, number> = { h1: 1.65, h2: 1.35, h3: 1.15 };
/** Platforms refuse a picture that is more than 20 times as tall as it is wide. */
const MAX_ASPECT = 15;

export function layOut({ markdown, width, fontSize: size, maxHeight, footer }: CardRequest): Page {
  const page = new Page(Math.min(maxHeight, width * MAX_ASPECT));
  const margin = Math.round(size * 1.8);
  const column = { x: margin, width: width - 2 * margin };
  page.advance(margin);
  layBlocks(page, parseMarkdown(markdown), column, { size, colour: 'text' });
  if (page.texts.length === 0) throw new UndrawableError('it has nothing to show');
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
  if (column.width < style.size * 4) throw new UndrawableError('its lists and quotes nest too deep for the width');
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

const ALIGNMENTS: Record<string, number> = { 'text-align:center': 0.5, 'text-align:right': 1 };

function layTable(page: Page, table: Block, column: Column, base: Style): void {
  const size = base.size * 0.9;
  const padding = size * 0.6;
  const rows = table.children.flatMap((section) => section.children);
  const header = rows[0]?.children ?? [];
  const room = column.width - header.length * 2 * padding;
  if (room < header.length * size * 2) throw new UndrawableError('a table has too many columns for the width');
  const cells = rows.map((row, index) => {
    const style = { ...base, size, bold: index === 0 };
    return row.children.map((cell) => splitWords(toSpans(cell.children[0]?.token.children ?? [], style)));
  });
  const wanted = header.map((_, at) => Math.max(size, ...cells.map((row) => unwrappedWidth(row[at] ?? []))));
  const widths = distributeWidths(wanted, room);
  const alignments = header.map(({ token }) => ALIGNMENTS[String(token.attrGet('style'))]);

  const layRow = (row: Word[][]): void => {
    page.advance(padding / 2);
    const top = page.y;
    let bottom = top;
    let x = column.x + padding;
    widths.forEach((width, at) => {
      const lines = wrapLines(row[at] ?? [], width);
      page.y = top;
      page.write(lines.length > 0 ? lines : [[]], { x, width }, size, alignments[at]);
      bottom = Math.max(bottom, page.y);
      x += width + 2 * padding;
    });
    page.y = bottom;
    page.advance(padding / 2);
  };
  cells.forEach((row, index) => {
    if (index === 0) page.behind({ ...column, colour: 'panel' }, () => layRow(row));
    else layRow(row);
    page.rule(column);
  });
}

function unwrappedWidth(words: Word[]): number {
  return widthOf(words.flatMap(({ runs }) => runs));
}

/** Narrow columns get what they want, and the wide ones share the rest. Spare room is spread over all. */
function distributeWidths(wanted: number[], room: number): number[] {
  let left = room;
  let cap = Infinity;
  for (const [index, width] of wanted.toSorted((a, b) => a - b).entries()) {
    cap = left / (wanted.length - index);
    left -= Math.min(width, cap);
    if (width > cap) return wanted.map((each) => Math.min(each, cap));
  }
  return wanted.map((width) => width + left / wanted.length);
}
