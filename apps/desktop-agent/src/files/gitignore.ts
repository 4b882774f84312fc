import { closeSync, constants, existsSync, lstatSync, openSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import ignore, { type Ignore } from 'ignore';
import { attempt } from '#contracts';
import { withFile } from './safe-access.js';

const MAX_BYTES = 256 * 1024;
/** The matcher's running time is a path's depth to the power of the number of `**` in a rule. */
const MAX_INNER_GLOBSTARS = 2;
/** The matcher compiles each rule to a regular expression, and throws if that is too large. */
const MAX_RULE_LENGTH = 1000;

interface Layer {
  prefix: string;
  rules: Ignore;
}

/** The rules in force in one folder: its own `.gitignore`, then those above it. */
export class IgnoreRules {
  static readonly NONE = new IgnoreRules([]);

  private constructor(private readonly layers: readonly Layer[]) {}

  /** The rules in force in a subfolder. */
  async enter(folder: string): Promise<IgnoreRules> {
    return this.withFolder(folder, await readGitignore(join(folder, '.gitignore')));
  }

  /** For the watcher, whose filter cannot wait. */
  enterSync(folder: string): IgnoreRules {
    const gitignore = attempt(() => readGitignoreSync(join(folder, '.gitignore')));
    return this.withFolder(folder, gitignore);
  }

  ignores(fullPath: string, isFolder: boolean): boolean {
    if (fullPath.endsWith(`${sep}.git`)) return true;
    for (const layer of this.layers) {
      const { ignored, unignored } = layer.rules.test(pathIn(layer, fullPath, isFolder));
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  private withFolder(folder: string, gitignore: Buffer | undefined): IgnoreRules {
    const above = this.layers.map((layer) => reincludeFolder(layer, folder));
    return new IgnoreRules(
      gitignore ? [{ prefix: join(folder, sep), rules: parseGitignore(gitignore) }, ...above] : above,
    );
  }
}

async function readGitignore(fullPath: string): Promise<Buffer | undefined> {
  // Most folders have none, and opening one safely takes several calls.
  if (!existsSync(fullPath)) return undefined;
  return withFile(fullPath, async (file, { size }) => (size > MAX_BYTES ? undefined : file.readFile())).catch(
    () => undefined,
  );
}

function readGitignoreSync(fullPath: string): Buffer | undefined {
  const stats = lstatSync(fullPath, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > MAX_BYTES) return undefined;
  const descriptor = openSync(fullPath, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    return readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Parses one `.gitignore`, and drops the rules that are too costly for the matcher. */
export function parseGitignore(bytes: Buffer): Ignore {
  const lines = legacyHookDecode(bytes).split(/\r?\n/);
  const globstars = (line: string): number => line.split(/\/\*{2,}(?=\/)/).length - 1;
  return noRules().add(
    lines.filter((line) => line.length <= MAX_RULE_LENGTH && globstars(line) <= MAX_INNER_GLOBSTARS),
  );
}

function noRules(): Ignore {
  return ignore({ ignorecase: process.platform !== 'linux', allowRelativePaths: true });
}

function pathIn({ prefix }: Layer, fullPath: string, isFolder: boolean): string {
  return fullPath.slice(prefix.length).replaceAll(sep, '/') + (isFolder ? '/' : '');
}

/**
 * An ignored folder may be entered anyway, because the caller named it or a deeper `.gitignore` re-included it. The
 * rule that ignores the folder must then not hide what is inside.
 */
function reincludeFolder(layer: Layer, folder: string): Layer {
  const path = pathIn(layer, folder, true);
  if (!layer.rules.ignores(path)) return layer;
  return {
    ...layer,
    rules: noRules()
      .add(layer.rules)
      .add(`!/${path.replaceAll(/[*?[\\]/g, '\\$&')}`),
  };
}
