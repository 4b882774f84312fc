// Keeps the file tools inside the allowed folders.
//
// A path from a model is made absolute, then every link in it is resolved, and only that real path is compared with the
// allowed folders. The agent's state folder and credential files are refused even inside them. Tools then open the real
// path through safe-access.ts, which notices a link that is swapped in after this check.
import { lstat, readlink, realpath } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import type { Machine } from '../machine.js';
import { ToolFailure } from '../tools/tool.js';
import { filesUnder, hasCredentialContent, isCredentialFolder, isCredentialName } from './credential-files.js';
import { isWithin, toAbsolutePath } from './paths.js';

const MAX_LINKS = 40;

/** Resolves the paths that tools are given, and refuses those that tools may not touch. */
export class PathGuard {
  private constructor(
    private readonly folders: readonly string[],
    private readonly stateFolder: string,
    private readonly credentials: readonly string[],
  ) {}

  static async create({ permissions, stateFolder }: Machine): Promise<PathGuard> {
    return new PathGuard(permissions.folders, await resolveLinks(resolve(stateFolder)), permissions.credentials ?? []);
  }

  /** The real path, with every link followed. It need not exist. */
  async resolveTarget(typed: string): Promise<string> {
    const absolute = toAbsolutePath(typed, this.folders);
    const fullPath = this.#requireAllowed(typed, await resolveLinks(absolute));
    await this.#refuseCredentials(typed, absolute, fullPath);
    return fullPath;
  }

  /** The directory entry to move, replace or delete. A link at the end of the path is not followed. */
  async resolveEntry(typed: string): Promise<string> {
    const absolute = toAbsolutePath(typed, this.folders);
    const named = join(await resolveLinks(dirname(absolute)), basename(absolute));
    const fullPath = this.#requireAllowed(
      typed,
      (await linkTarget(named)) === undefined ? await resolveLinks(named) : named,
    );
    if (this.folders.some((folder) => isWithin(fullPath, folder))) {
      throw new ToolFailure('refused', `${typed} is or holds an allowed folder, which cannot be moved or deleted`);
    }
    if (isWithin(foldCase(fullPath), foldCase(this.stateFolder))) {
      throw new ToolFailure('refused', `${typed} holds the desktop agent's own files`);
    }
    await this.#refuseCredentials(typed, absolute, fullPath);
    return fullPath;
  }

  /** Refuses a folder that contains a credential file, or that would contain one after it is moved to `to`. */
  async checkContents(folder: string, signal: AbortSignal, to = folder): Promise<void> {
    if (!(await lstat(folder)).isDirectory()) return;
    for await (const file of filesUnder(folder, signal)) {
      const blocked = [file, join(to, relative(folder, file))].find((fullPath) => this.blocksName(fullPath));
      if (blocked) throw credentialError(blocked);
    }
  }

  /** Whether this is a credential file that the user has not allowed, going by its name alone. */
  blocksName(fullPath: string): boolean {
    return isCredentialName(fullPath) && !this.#isCredentialAllowed(fullPath);
  }

  /** Like `blocksName`, but also looks at the start of the file's content. */
  async blocksFile(fullPath: string): Promise<boolean> {
    return (
      !this.#isCredentialAllowed(fullPath) && (isCredentialName(fullPath) || (await hasCredentialContent(fullPath)))
    );
  }

  blocksFolder(fullPath: string): boolean {
    return isCredentialFolder(fullPath) && !this.#isCredentialAllowed(fullPath);
  }

  /** The unresolved path is checked too: a link named `.env` is a credential file, whatever it points to. */
  async #refuseCredentials(typed: string, absolute: string, fullPath: string): Promise<void> {
    if (this.#isCredentialAllowed(fullPath)) return;
    const isFolder = (await lstat(fullPath).catch(() => undefined))?.isDirectory();
    const isBlocked = isFolder
      ? isCredentialFolder(absolute) || isCredentialFolder(fullPath)
      : isCredentialName(absolute) || (await this.blocksFile(fullPath));
    if (isBlocked) throw credentialError(typed);
  }

  #isCredentialAllowed(fullPath: string): boolean {
    return this.credentials.some((allowed) => isWithin(allowed, fullPath));
  }

  isInStateFolder(fullPath: string): boolean {
    return isWithin(foldCase(this.stateFolder), foldCase(fullPath));
  }

  #requireAllowed(typed: string, fullPath: string): string {
    if (!this.folders.some((folder) => isWithin(folder, fullPath))) {
      throw new ToolFailure('refused', `${typed} is outside the allowed folders: ${listFolders(this.folders)}`);
    }
    if (this.isInStateFolder(fullPath))
      throw new ToolFailure('refused', `${typed} is among the desktop agent's own files`);
    return fullPath;
  }
}

function credentialError(path: string): ToolFailure {
  const advice = 'only the user can allow it, by starting the desktop agent with --allow-credentials';
  return new ToolFailure('refused', `${path} is refused, since it may hold credentials; ${advice}`);
}

/** Lists the folders, truncated to fit in a description or an error. */
export function listFolders(folders: readonly string[]): string {
  const list = folders.join(', ');
  return list.length > 2000 ? `${list.slice(0, 2000).toWellFormed()}…` : list;
}

/** Checks that refuse a path ignore case, because the disk cannot supply the case of a name that does not exist yet. */
function foldCase(fullPath: string): string {
  return fullPath.normalize().toLowerCase();
}

/** Like realpath, but it also works for missing files and dangling links. */
async function resolveLinks(fullPath: string, followed = { links: 0 }): Promise<string> {
  const real = await realpath(fullPath).catch(() => undefined);
  if (real !== undefined || dirname(fullPath) === fullPath) return real ?? fullPath;
  const parent = await resolveLinks(dirname(fullPath), followed);
  const named = join(parent, basename(fullPath));
  const target = await linkTarget(named);
  if (target === undefined) return named;
  if (++followed.links > MAX_LINKS) throw new ToolFailure('refused', 'the path leads through a loop of links');
  return resolveLinks(resolve(parent, target), followed);
}

function linkTarget(fullPath: string): Promise<string | undefined> {
  return readlink(fullPath).catch(() => undefined);
}
