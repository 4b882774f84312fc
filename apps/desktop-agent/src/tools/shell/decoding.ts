import { StringDecoder } from 'node:string_decoder';

export type Decoder = new () => { write(chunk: Buffer): string; end(): string };

/** The decoder for programs' output on this system. If koffi cannot load, commands still run, with UTF-8. */
export async function outputDecoder(): Promise<Decoder> {
  if (process.platform !== 'win32') return StringDecoder;
  const windows = await import('../../native/win32/console-text.js').catch(() => undefined);
  return windows?.ConsoleDecoder ?? StringDecoder;
}
