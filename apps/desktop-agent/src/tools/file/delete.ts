import { readdir, rmdir, unlink } from 'node:fs/promises';
import { join } from 'node:path';
import { Flag } from '#contracts';
import { atEntry, inFolder, statEntry } from '../../files/held.js';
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
  async run({ path, recursive = false }, confinement, signal) {
    const place = await confinement.entry(path);
    if (recursive) await confinement.checkContents(place, signal);
    await remove(place, recursive, signal);
    return { deleted: place };
  },
});

/** Not `fs.rm`, which would descend into a link that took a folder's place meanwhile. */
export async function remove(place: string, recursive: boolean, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  if (!(await statEntry(place)).isDirectory()) return atEntry(place, unlink);
  for (const name of await inFolder(place, (held) => readdir(held))) {
    if (!recursive) throw new ToolFailure('invalid_input', `${place} is not empty; set recursive to delete it all`);
    await remove(join(place, name), true, signal);
  }
  await atEntry(place, rmdir);
}
