import { widthOf, type Word, splitWords, wrapLines } from './lines.js';
import type { Block } from './markdown.js';
import type { Column, Page } from './page.js';
import { Refusal } from './refusal.js';
import { toSpans, type Style } from './spans.js';

const ALIGNMENTS: Record<string, number> = { 'text-align:center': 0.5, 'text-align:right': 1 };

export function layTable(page: Page, table: Block, column: Column, base: Style): void {
  const size = base.size * 0.9;
  const padding = size * 0.6;
  const rows = table.children.flatMap((section) => section.children);
  const header = rows[0]?.children ?? [];
  const room = column.width - header.length * 2 * padding;
  if (room < header.length * size * 2) throw new Refusal('a table has too many columns for the width');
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
