import { Json, oneLine, printable } from '#contracts';

export interface JsonOption {
  json?: boolean;
}

export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

/** On one line, with every digit as it came. */
export function printJson(value: unknown): void {
  print((value instanceof Json ? value : Json.of(value)).minified());
}

/** For the person, on standard error. */
export function note(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export function printTable(rows: (string | number | null | undefined)[][]): void {
  const cells = rows.map((row) => row.map((cell) => printable(oneLine(String(cell ?? '-')))));
  const widths: number[] = [];
  for (const row of cells) row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  for (const row of cells)
    print(
      row
        .map((cell, column) => cell.padEnd(widths[column]!))
        .join('  ')
        .trimEnd(),
    );
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}

/** Waits while the reader is behind, so that a slow one does not fill the memory. */
export async function drained(): Promise<void> {
  if (process.stdout.writableNeedDrain) await new Promise((resolve) => process.stdout.write('', resolve));
}

/** In local time. */
export function clockTime(at: Date): string {
  return at.toTimeString().slice(0, 8);
}
