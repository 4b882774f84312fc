import type { FileHandle } from 'node:fs/promises';
import { type Encoding, encodingOf } from '../../files/encoding.js';

const CHUNK_BYTES = 64 * 1024;
export const MAX_LINE = 1_000_000;

export async function sniff(file: FileHandle): Promise<Encoding | undefined> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(CHUNK_BYTES), 0, CHUNK_BYTES, 0);
  return encodingOf(buffer.subarray(0, bytesRead), bytesRead < CHUNK_BYTES);
}

/** A file's lines in batches, each ending in "\n" if it had any ending. Memory stays flat: long lines are cut. */
export async function* linesOf(file: FileHandle, encoding: Encoding, signal: AbortSignal): AsyncGenerator<string[]> {
  const decoder = encoding.name === 'latin1' ? undefined : new TextDecoder(encoding.name);
  const buffer = Buffer.alloc(CHUNK_BYTES);
  let rest = '';
  for (let position = 0; ;) {
    signal.throwIfAborted();
    const { bytesRead } = await file.read(buffer, 0, CHUNK_BYTES, position);
    position += bytesRead;
    const bytes = buffer.subarray(0, bytesRead);
    const text = decoder?.decode(bytes, { stream: bytesRead > 0 }) ?? bytes.toString('latin1');
    const lines = (rest + text).split('\n');
    rest = (lines.pop() ?? '').slice(0, MAX_LINE + 1);
    yield lines.map((line) => `${capped(line.endsWith('\r') ? line.slice(0, -1) : line)}\n`);
    if (bytesRead === 0) break;
  }
  if (rest) yield [capped(rest)];
}

function capped(line: string): string {
  return line.length > MAX_LINE ? `${line.slice(0, MAX_LINE)}[line cut at ${MAX_LINE} characters]` : line;
}
