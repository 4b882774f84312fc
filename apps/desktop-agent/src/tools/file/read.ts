import type { FileHandle } from 'node:fs/promises';
import { Integer } from '#contracts';
import { fileDecoder, isBinary } from '../../files/encoding.js';
import { withFile } from '../../files/safe-access.js';
import { ToolFailure } from '../tool.js';
import { defineFileTool, PathInput } from './file-tool.js';

const MAX_LINES = 2000;
const MAX_CHARACTERS = 30_000;

const CHUNK_BYTES = 64 * 1024;
const MAX_LINE = 1_000_000;

class ReadInput extends PathInput {
  @Integer({ description: 'The line to start at.', min: 1, max: 2 ** 31, default: 1 })
  line?: number;

  @Integer({ description: 'The character of that line to start at.', min: 1, max: MAX_LINE + 100, optional: true })
  column?: number;

  @Integer({ description: 'The most lines to give.', min: 1, max: MAX_LINES, default: MAX_LINES })
  limit?: number;
}

export const readTool = defineFileTool({
  name: 'file_read',
  description: `Reads a text file on the user's computer: at most ${MAX_LINES} lines and ${MAX_CHARACTERS} characters a call. A last line in brackets says how to read on.`,
  input: ReadInput,
  readOnly: true,
  async run(input, guard, signal) {
    return withFile(await guard.resolveTarget(input.path), async (file, { size }) => {
      if (await isBinaryFile(file)) return `[a binary file of ${size} bytes]`;
      return page(readLines(file, signal), input);
    });
  },
});

async function page(batches: AsyncIterable<string[]>, input: ReadInput): Promise<string> {
  const { path, line: first = 1, column = 1, limit = MAX_LINES } = input;
  let text = '';
  let number = 0;
  for await (const lines of batches) {
    for (const whole of lines) {
      if (++number < first) continue;
      const line = number === first ? whole.slice(column - 1) : whole;
      if (number === first && line.length > MAX_CHARACTERS) {
        const part = line.slice(0, MAX_CHARACTERS).replace(/[\uD800-\uDBFF]$/, '');
        return `${part}\n[more follows: read on with line ${number} and column ${column + part.length}]`;
      }
      if (number >= first + limit || text.length + line.length > MAX_CHARACTERS) {
        return `${text}[more follows: read on with line ${number}]`;
      }
      text += line;
    }
  }
  if (first > Math.max(number, 1)) throw new ToolFailure('invalid_input', `${path} ends at line ${number}`);
  return number === 0 ? '[an empty file]' : text;
}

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
