import type { Dirent } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Integer, Text } from '#contracts';
import type { PathGuard } from '../../files/path-guard.js';
import { withPinnedFolder } from '../../files/safe-access.js';
import { defineFileTool, MAX_PATH } from './file-tool.js';

const MAX_ENTRIES = 500;

export class FolderInput {
  @Text({ description: 'Where to look; the first allowed folder if unset.', max: MAX_PATH, optional: true })
  path?: string;
}

class ListInput extends FolderInput {
  @Integer({ description: 'How many entries to skip.', min: 0, max: 2 ** 31, default: 0 })
  offset?: number;
}

export async function listEntries(folder: string, guard: PathGuard): Promise<Dirent[]> {
  const entries = await withPinnedFolder(folder, (pinned) => readdir(pinned, { withFileTypes: true }));
  return entries
    .filter(({ name }) => !guard.isInStateFolder(join(folder, name)))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

export const listTool = defineFileTool({
  name: 'file_list',
  description: `Lists a folder on the user's computer, ${MAX_ENTRIES} entries a call. To look through subfolders, use file_search.`,
  input: ListInput,
  readOnly: true,
  async run({ path = '.', offset = 0 }, guard) {
    const folder = await guard.resolveTarget(path);
    const all = await listEntries(folder, guard);
    const end = offset + MAX_ENTRIES;
    const entries = await withPinnedFolder(folder, (pinned) =>
      Promise.all(all.slice(offset, end).map((entry) => describe(pinned, entry))),
    );
    return { path: folder, entries, total: all.length, ...(all.length > end && { nextOffset: end }) };
  },
});

async function describe(folder: string, entry: Dirent): Promise<object> {
  const { name } = entry;
  if (entry.isDirectory()) return { name, type: 'folder' };
  if (!entry.isFile()) return { name, type: entry.isSymbolicLink() ? 'link' : 'other' };
  const stats = await lstat(join(folder, name)).catch(() => undefined);
  return { name, type: 'file', ...(stats && { bytes: stats.size, modifiedAt: stats.mtime.toISOString() }) };
}
