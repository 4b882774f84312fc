import { readdir, rmdir, unlink } from 'node:fs/promises';
import { join } from 'node:path';
import { Flag } from '#contracts';
import { statEntry, withPinnedEntry, withPinnedFolder } from '../../files/safe-access.js';
import { ToolFailure } from '../tool.js';
import { defineFileTool, PathInput } from './file-tool.js';

class DeleteInput extends PathInput {
  @Flag({ description: 'Delete a folder with all that it holds.', optional: true, default: false })
  recursive?: boolean;
}

export const deleteTool = defineFileTool({
  name: 'file_delete',
  description:
    "Deletes a file or folder on the user's computer for good: there is no trash. A link is deleted, not what it points at.",
  input: DeleteInput,
  readOnly: false,
  async run({ path, recursive = false }, guard, signal) {
    const fullPath = await guard.resolveEntry(path);
    if (recursive) await guard.checkContents(fullPath, signal);
    await remove(fullPath, recursive, signal);
    return { deleted: fullPath };
  },
});

/** Not `fs.rm`, which would descend into a link that took a folder's place meanwhile. */
export async function remove(fullPath: string, recursive: boolean, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  if (!(await statEntry(fullPath)).isDirectory()) return withPinnedEntry(fullPath, unlink);
  for (const name of await withPinnedFolder(fullPath, (pinned) => readdir(pinned))) {
    if (!recursive) throw new ToolFailure('invalid_input', `${fullPath} is not empty; set recursive to delete it all`);
    await remove(join(fullPath, name), true, signal);
  }
  await withPinnedEntry(fullPath, rmdir);
}
