import type { FileHandle } from 'node:fs/promises';
import { fileDecoder, isBinary } from '../../files/encoding.js';

const CHUNK_BYTES = 64 * 1024;
export const MAX_LINE = 1_000_000;

export async function isBinaryFile(file: FileHandle): Promise<boolean> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(CHUNK_BYTES), 0, CHUNK_BYTES, 0);
  return isBinary(buffer.subarray(0, bytesRead));
}

/** Reads a file's lines in batches, with every line ending as "\n". Long lines are cut, so memory use is bounded. */
export async function* readLines(file: FileHandle, signal: AbortSignal): AsyncGenerator<string[]> {
  let decode: ReturnType<typeof fileDecoder> | undefined;
  const buffer = Buffer.alloc(CHUNK_BYTES);
  let rest = '';
  for (let position = 0; ;) {
    signal.throwIfAborted();
    const { bytesRead } = await file.read(buffer, 0, CHUNK_BYTES, position);
    position += bytesRead;
    const bytes = buffer.subarray(0, bytesRead);
    decode ??= fileDecoder(bytes);
    const lines = (rest + decode(bytes, bytesRead === 0)).split('\n');
    rest = (lines.pop() ?? '').slice(0, MAX_LINE + 1);
    yield lines.map((line) => `${capped(line.endsWith('\r') ? line.slice(0, -1) : line)}\n`);
    if (bytesRead === 0) break;
  }
  if (rest) yield [capped(rest)];
}

function capped(line: string): string {
  return line.length > MAX_LINE ? `${line.slice(0, MAX_LINE)}[line cut at ${MAX_LINE} characters]` : line;
}
