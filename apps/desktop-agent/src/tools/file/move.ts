import { cp, lstat, readdir, rename, rm, rmdir, unlink } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { Flag, Text } from '#contracts';
import { isWithin } from '../../files/paths.js';
import { refuseStartupFile } from '../../files/programs.js';
import { ignoreMissing, statEntry, withPinnedEntry, withPinnedFolder } from '../../files/safe-access.js';
import { ToolFailure } from '../tool.js';
import { defineFileTool, MAX_PATH, PathInput } from './file-tool.js';
import { makeFolders, temporaryPathBeside, withFileLock } from './save.js';

class MoveInput extends PathInput {
  @Text({ description: 'The new path, with its name. Missing folders are made.', min: 1, max: MAX_PATH })
  to!: string;

  @Flag({ description: 'Replace a file that is there.', default: false })
  overwrite?: boolean;
}

export const moveTool = defineFileTool({
  name: 'file_move',
  description: "Moves or renames a file or folder on the user's computer. A link is moved, not what it points at.",
  input: MoveInput,
  readOnly: false,
  async run(input, guard, signal, { permissions }) {
    const [from, to] = [await guard.resolveEntry(input.path), await guard.resolveEntry(input.to)];
    refuseStartupFile(to, permissions);
    await statEntry(from);
    await guard.checkContents(from, signal, to);
    // A disk that ignores case gives both spellings the same real path.
    const [name, newName] = [basename(from), basename(input.to)];
    if (from === to && name !== newName && name.toLowerCase() === newName.toLowerCase()) {
      await withFileLock(from, () => withPinnedEntry(from, (source) => changeCase(source, newName)));
      return { from, to: join(dirname(from), newName) };
    }
    if (isWithin(from, to)) throw new ToolFailure('invalid_input', `${input.path} cannot be moved onto or into itself`);
    await makeFolders(dirname(to));
    await withFileLock(to, () =>
      withPinnedEntry(to, async (target) => {
        const old = await lstat(target).catch(ignoreMissing);
        if (old && (old.isDirectory() || !input.overwrite)) {
          const advice = old.isDirectory() ? 'as a folder; give the whole new path' : 'already; set overwrite';
          throw new ToolFailure('invalid_input', `${input.to} exists ${advice}`);
        }
        await withPinnedEntry(from, (source) => rename(source, target)).catch(async (error: NodeJS.ErrnoException) => {
          if (error.code !== 'EXDEV') throw error;
          await moveAcrossDisks(from, target);
        });
      }),
    );
    return { from, to };
  },
});

/** Renames in two steps, because some file systems ignore a rename that only changes case. */
async function changeCase(source: string, name: string): Promise<void> {
  const between = temporaryPathBeside(source);
  await rename(source, between);
  await rename(between, join(dirname(source), name)).catch(async (error: unknown) => {
    await rename(between, source);
    throw error;
  });
}

/** The original is deleted only when the copy is complete. */
async function moveAcrossDisks(from: string, target: string): Promise<void> {
  const copy = temporaryPathBeside(target);
  try {
    await withPinnedEntry(from, (pinned) =>
      cp(pinned, copy, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true }),
    );
    await rename(copy, target);
  } finally {
    await rm(copy, { recursive: true, force: true });
  }
  await remove(from, true);
}

class DeleteInput extends PathInput {
  @Flag({ description: 'Delete a folder with all that it holds.', default: false })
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
async function remove(fullPath: string, recursive: boolean, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  if (!(await statEntry(fullPath)).isDirectory()) return withPinnedEntry(fullPath, unlink);
  for (const name of await withPinnedFolder(fullPath, (pinned) => readdir(pinned))) {
    if (!recursive) throw new ToolFailure('invalid_input', `${fullPath} is not empty; set recursive to delete it all`);
    await remove(join(fullPath, name), true, signal);
  }
  await withPinnedEntry(fullPath, rmdir);
}
