import { dirname } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { Text } from '#contracts';
import { encodeLike, isBinary, usesCrlf } from '../../files/encoding.js';
import { unlessMissing, withFile } from '../../files/held.js';
import { refuseStartupFile } from '../../files/programs.js';
import { defineFileTool, PathInput } from './file-tool.js';
import { inTurn, makeFolders, save } from './save.js';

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
  async run({ path, content }, confinement, signal, { permissions }) {
    const place = await confinement.target(path);
    refuseStartupFile(place, permissions);
    return inTurn(place, async () => {
      await makeFolders(dirname(place));
      const old = await withFile(place, (file) => file.read()).catch(unlessMissing);
      const bytes = old ? inMannerOf(old.buffer.subarray(0, old.bytesRead), content) : Buffer.from(content);
      await save(place, bytes, signal);
      return { path: place, bytes: bytes.length, created: !old };
    });
  },
});

/**
 * Keeps the old file's encoding and line endings. The model sees neither byte-order marks nor CRLF, so it cannot be
 * expected to write them back.
 */
function inMannerOf(start: Buffer, content: string): Buffer {
  if (isBinary(start)) return Buffer.from(content);
  const text = usesCrlf(legacyHookDecode(start)) ? content.replaceAll(/\r?\n/g, '\r\n') : content;
  return encodeLike(start, text.replace(/^\uFEFF/, ''));
}
