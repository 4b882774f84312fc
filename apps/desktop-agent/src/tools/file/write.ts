import { dirname } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { Text } from '#contracts';
import { encodeLike, isBinary, usesCrlf } from '../../files/encoding.js';
import { refuseStartupFile } from '../../files/programs.js';
import { ignoreMissing, withFile } from '../../files/safe-access.js';
import { defineFileTool, PathInput } from './file-tool.js';
import { makeFolders, save, withFileLock } from './save.js';

export const MAX_CONTENT = 1_000_000;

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
