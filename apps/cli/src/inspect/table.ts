import { oneLine, printable } from '#contracts';

type Cell = string | number | null | undefined;

export function formatTable(rows: Cell[][]): string {
  const cells = rows.map((row) => row.map((cell) => printable(oneLine(String(cell ?? '-')))));
  const widths: number[] = [];
  for (const row of cells)
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  const pad = (cell: string, column: number): string => cell + ' '.repeat(widths[column]! - cell.length);
  return cells.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}
