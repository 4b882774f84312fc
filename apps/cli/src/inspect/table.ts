import stringWidth from 'string-width';
import { oneLine, escapeControls } from '#contracts';

type Cell = string | number | null | undefined;

/** Aligns the columns by their width in a terminal, where a Chinese character or an emoji takes two cells. */
export function formatTable(rows: Cell[][]): string {
  const cells = rows.map((row) => row.map((cell) => escapeControls(oneLine(String(cell ?? '-')))));
  const widths: number[] = [];
  for (const row of cells)
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, stringWidth(cell))));
  const pad = (cell: string, column: number): string => cell + ' '.repeat(widths[column]! - stringWidth(cell));
  return cells.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}
