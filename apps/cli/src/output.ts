import { Json, escapeControls } from '#contracts';

export interface JsonOption {
  json?: boolean;
}

export function print(text: string): void {
  process.stdout.write(`${escapeControls(text)}\n`);
}

/** Prints one line of JSON, with numbers exactly as they were received. */
export function printJson(value: unknown): void {
  print((value instanceof Json ? value : Json.of(value)).minified());
}

/** Prints to standard error, so that it stays out of piped results. */
export function printNote(text: string): void {
  process.stderr.write(`${escapeControls(text)}\n`);
}

export function pluralize(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}

/** Waits while the reader is behind, so that a slow one does not fill the memory. */
export async function waitForStdoutDrain(): Promise<void> {
  if (process.stdout.writableNeedDrain) await new Promise((resolve) => process.stdout.write('', resolve));
}

/** In local time. */
export function formatClockTime(at: Date): string {
  return at.toTimeString().slice(0, 8);
}
