import { dirname } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { Flag, Text } from '#contracts';
import { encodeLike, fileDecoder, isBinary, usesCrlf } from '../../files/encoding.js';
import { refuseStartupFile } from '../../files/programs.js';
import { ignoreMissing, withFile } from '../../files/safe-access.js';
import { ToolFailure } from '../tool.js';
import { defineFileTool, PathInput } from './file-tool.js';
import { makeFolders, save, withFileLock } from './save.js';

const MAX_CONTENT = 1_000_000;

const MAX_MIB = 16;
const MAX_BYTES = MAX_MIB * 1024 * 1024;
const MAX_REPLACEMENTS = 100_000;

class WriteInput extends PathInput {
  @Text({ description: 'All that the file will hold.', max: MAX_CONTENT })
  content!: string;
}

export const writeTool = defineFileTool({
  name: 'file_write',
  description:
    "Creates or replaces a text file on the user's computer, and any folders that it needs. To change a part, use file_edit.",
  input: WriteInput,
  readOnly: false,
  async run({ path, content }, guard, signal, { permissions }) {
    const fullPath = await guard.resolveTarget(path);
    refuseStartupFile(fullPath, permissions);
    return withFileLock(fullPath, async () => {
      await makeFolders(dirname(fullPath));
      const old = await withFile(fullPath, (file) => file.read()).catch(ignoreMissing);
      const bytes = old ? formatLike(old.buffer.subarray(0, old.bytesRead), content) : Buffer.from(content);
      await save(fullPath, bytes, signal);
      return { path: fullPath, bytes: bytes.length, created: !old };
    });
  },
});

/**
 * Keeps the old file's encoding and line endings. The model sees neither byte-order marks nor CRLF, so it cannot be
 * expected to write them back.
 */
function formatLike(start: Buffer, content: string): Buffer {
  if (isBinary(start)) return Buffer.from(content);
  const text = usesCrlf(legacyHookDecode(start)) ? content.replaceAll(/\r?\n/g, '\r\n') : content;
  return encodeLike(start, text.replace(/^\uFEFF/, ''));
}

class EditInput extends PathInput {
  @Text({ description: 'The exact text to replace, with enough around it to occur once.', min: 1, max: MAX_CONTENT })
  oldText!: string;

  @Text({ description: 'What takes its place.', max: MAX_CONTENT })
  newText!: string;

  @Flag({ description: 'Replace every occurrence.', default: false })
  replaceAll?: boolean;
}

export const editTool = defineFileTool({
  name: 'file_edit',
  description: `Replaces text in a file of up to ${MAX_MIB} MiB on the user's computer. The rest, its encoding and its line endings stay as they are.`,
  input: EditInput,
  readOnly: false,
  async run(input, guard, signal, { permissions }) {
    const fullPath = await guard.resolveTarget(input.path);
    refuseStartupFile(fullPath, permissions);
    return withFileLock(fullPath, async () => {
      const bytes = await withFile(fullPath, (file, { size }) => {
        if (size > MAX_BYTES) throw editError(input, `it is larger than ${MAX_MIB} MiB`);
        return file.readFile();
      });
      if (isBinary(bytes)) throw editError(input, 'it is a binary file');
      const { edited, replacements } = replace(fileDecoder(bytes)(bytes, true), input);
      await save(fullPath, encodeLike(bytes, edited), signal);
      return { path: fullPath, replacements };
    });
  },
});

function editError({ path }: EditInput, why: string): ToolFailure {
  return new ToolFailure('invalid_input', `${path} was not changed: ${why}`);
}

/** Matches whatever the line endings are, and leaves those outside a match as they were. */
function replace(text: string, input: EditInput): { edited: string; replacements: number } {
  const sought = input.oldText.replaceAll('\r\n', '\n');
  const plain = text.replaceAll('\r\n', '\n');
  const first = plain.indexOf(sought);
  if (first < 0) throw editError(input, 'oldText occurs nowhere in it; read it again, and mind spaces and tabs');
  if (!input.replaceAll && plain.includes(sought, first + 1)) {
    throw editError(input, 'oldText occurs more than once; add text around it, or set replaceAll');
  }
  const between = plain.split(sought, MAX_REPLACEMENTS + 2);
  const replacements = between.length - 1;
  if (replacements > MAX_REPLACEMENTS) throw editError(input, `oldText occurs over ${MAX_REPLACEMENTS} times`);
  if (replacements * input.newText.length > MAX_BYTES) throw editError(input, `it would pass ${MAX_MIB} MiB`);

  let at = 0;
  const take = (length: number): string => {
    const from = at;
    for (let taken = 0; taken < length; taken++) at += text.startsWith('\r\n', at) ? 2 : 1;
    return text.slice(from, at);
  };
  const kept = between.map((part, index) => {
    if (index > 0) take(sought.length);
    return take(part.length);
  });
  const replacement = usesCrlf(text) ? input.newText.replaceAll(/\r?\n/g, '\r\n') : input.newText;
  return { edited: kept.join(replacement), replacements };
}
