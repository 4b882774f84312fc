import { Integer } from '#contracts';
import { withFile } from '../../files/safe-access.js';
import { ToolFailure } from '../tool.js';
import { defineFileTool, PathInput } from './file-tool.js';
import { isBinaryFile, MAX_LINE, readLines } from './lines.js';

const MAX_LINES = 2000;
const MAX_CHARACTERS = 30_000;

class ReadInput extends PathInput {
  @Integer({ description: 'The line to start at.', min: 1, max: 2 ** 31, optional: true, default: 1 })
  line?: number;

  @Integer({ description: 'The character of that line to start at.', min: 1, max: MAX_LINE + 100, optional: true })
  column?: number;

  @Integer({ description: 'The most lines to give.', min: 1, max: MAX_LINES, optional: true, default: MAX_LINES })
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
