import { cp, lstat, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { Flag, Text } from '#contracts';
import { atEntry, statEntry, unlessMissing } from '../../files/held.js';
import { isWithin } from '../../files/path-rule.js';
import { refuseStartupFile } from '../../files/programs.js';
import { ToolFailure } from '../tool.js';
import { remove } from './delete.js';
import { defineFileTool, MAX_PATH, PathInput } from './file-tool.js';
import { inTurn, makeFolders, temporaryBeside } from './save.js';

class MoveInput extends PathInput {
  @Text({ description: 'The new path, with its name. Missing folders are made.', min: 1, max: MAX_PATH })
  to!: string;

  @Flag({ description: 'Replace a file that is there.', optional: true, default: false })
  overwrite?: boolean;
}

export const moveTool = defineFileTool({
  name: 'file_move',
  description: "Moves or renames a file or folder on the user's computer. A link is moved, not what it points at.",
  input: MoveInput,
  readOnly: false,
  async run(input, confinement, signal, { permissions }) {
    const [from, to] = [await confinement.entry(input.path), await confinement.entry(input.to)];
    refuseStartupFile(to, permissions);
    await statEntry(from);
    await confinement.checkContents(from, signal, to);
    // A disk that ignores case gives both spellings the same real path.
    const [name, newName] = [basename(from), basename(input.to)];
    if (from === to && name !== newName && name.toLowerCase() === newName.toLowerCase()) {
      await inTurn(from, () => atEntry(from, (source) => changeCase(source, newName)));
      return { from, to: join(dirname(from), newName) };
    }
    if (isWithin(from, to)) throw new ToolFailure('invalid_input', `${input.path} cannot be moved onto or into itself`);
    await makeFolders(dirname(to));
    await inTurn(to, () =>
      atEntry(to, async (target) => {
        const old = await lstat(target).catch(unlessMissing);
        if (old && (old.isDirectory() || !input.overwrite)) {
          const advice = old.isDirectory() ? 'as a folder; give the whole new path' : 'already; set overwrite';
          throw new ToolFailure('invalid_input', `${input.to} exists ${advice}`);
        }
        await atEntry(from, (source) => rename(source, target)).catch(async (error: NodeJS.ErrnoException) => {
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
  const between = temporaryBeside(source);
  await rename(source, between);
  await rename(between, join(dirname(source), name)).catch(async (error: unknown) => {
    await rename(between, source);
    throw error;
  });
}

/** The original is deleted only when the copy is complete. */
async function moveAcrossDisks(from: string, target: string): Promise<void> {
  const copy = temporaryBeside(target);
  try {
    await atEntry(from, (held) =>
      cp(held, copy, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true }),
    );
    await rename(copy, target);
  } finally {
    await rm(copy, { recursive: true, force: true });
  }
  await remove(from, true);
}
