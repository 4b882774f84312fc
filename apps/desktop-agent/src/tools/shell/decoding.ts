import { StringDecoder } from 'node:string_decoder';

export type Decoder = new () => { write(chunk: Buffer): string; end(): string };

/** How this system's programs' output becomes text. Where koffi cannot load, commands still run. */
export async function outputDecoder(): Promise<Decoder> {
  if (process.platform !== 'win32') return StringDecoder;
  const windows = await import('../../native/win32/console-text.js').catch(() => undefined);
  return windows?.ConsoleDecoder ?? StringDecoder;
}
