// Keeps the file tools inside the allowed folders.
//
// A path from a model is made absolute, then every link in it is resolved, and only that real path is compared with the
// allowed folders. The agent's state folder and credential files are refused even inside them. Tools then open the real
// path through safe-access.ts, which notices a link that is swapped in after this check.
import { lstat, readlink, realpath } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import type { Machine } from '../machine.js';
import { ToolFailure } from '../tools/tool.js';
import { filesUnder, isCredentialFolder, isCredentialName, startsAsCredential } from './credential-files.js';
import { isWithin, spellOut } from './path-rule.js';

const MAX_LINKS = 40;

/** Resolves the paths that tools are given, and refuses those that tools may not touch. */
export class Confinement {
  private constructor(
    private readonly folders: readonly string[],
    private readonly stateFolder: string,
    private readonly credentials: readonly string[],
  ) {}

  static async of({ permissions, stateFolder }: Machine): Promise<Confinement> {
    return new Confinement(permissions.folders, await realPlace(resolve(stateFolder)), permissions.credentials ?? []);
  }

  /** The real path, with every link followed. It need not exist. */
  async target(typed: string): Promise<string> {
    const spelled = spellOut(typed, this.folders);
    const place = this.#allowed(typed, await realPlace(spelled));
    await this.#refuseCredentials(typed, spelled, place);
    return place;
  }

  /** The directory entry to move, replace or delete. A link at the end of the path is not followed. */
  async entry(typed: string): Promise<string> {
    const spelled = spellOut(typed, this.folders);
    const named = join(await realPlace(dirname(spelled)), basename(spelled));
    const place = this.#allowed(typed, (await linkTarget(named)) === undefined ? await realPlace(named) : named);
    if (this.folders.some((folder) => isWithin(place, folder))) {
      throw new ToolFailure('refused', `${typed} is or holds an allowed folder, which cannot be moved or deleted`);
    }
    if (isWithin(folded(place), folded(this.stateFolder))) {
      throw new ToolFailure('refused', `${typed} holds the desktop agent's own files`);
    }
    await this.#refuseCredentials(typed, spelled, place);
    return place;
  }

  /** Refuses a folder that contains a credential file, or that would contain one after it is moved to `to`. */
  async checkContents(folder: string, signal: AbortSignal, to = folder): Promise<void> {
    if (!(await lstat(folder)).isDirectory()) return;
    for await (const file of filesUnder(folder, signal)) {
      const closed = [file, join(to, relative(folder, file))].find((place) => this.closesName(place));
      if (closed) throw holdsCredentials(closed);
    }
  }

  /** Whether this is a credential file that the user has not allowed, going by its name alone. */
  closesName(place: string): boolean {
    return isCredentialName(place) && !this.#opens(place);
  }

  /** Like `blocksName`, but also looks at the start of the file's content. */
  async closesFile(place: string): Promise<boolean> {
    return !this.#opens(place) && (isCredentialName(place) || (await startsAsCredential(place)));
  }

  closesFolder(place: string): boolean {
    return isCredentialFolder(place) && !this.#opens(place);
  }

  /** The unresolved path is checked too: a link named `.env` is a credential file, whatever it points to. */
  async #refuseCredentials(typed: string, spelled: string, place: string): Promise<void> {
    if (this.#opens(place)) return;
    const isFolder = (await lstat(place).catch(() => undefined))?.isDirectory();
    const isClosed = isFolder
      ? isCredentialFolder(spelled) || isCredentialFolder(place)
      : isCredentialName(spelled) || (await this.closesFile(place));
    if (isClosed) throw holdsCredentials(typed);
  }

  #opens(place: string): boolean {
    return this.credentials.some((allowed) => isWithin(allowed, place));
  }

  hides(place: string): boolean {
    return isWithin(folded(this.stateFolder), folded(place));
  }

  #allowed(typed: string, place: string): string {
    if (!this.folders.some((folder) => isWithin(folder, place))) {
      throw new ToolFailure('refused', `${typed} is outside the allowed folders: ${listFolders(this.folders)}`);
    }
    if (this.hides(place)) throw new ToolFailure('refused', `${typed} is among the desktop agent's own files`);
    return place;
  }
}

function holdsCredentials(path: string): ToolFailure {
  const advice = 'only the user can allow it, by starting the desktop agent with --allow-credentials';
  return new ToolFailure('refused', `${path} is refused, since it may hold credentials; ${advice}`);
}

/** Lists the folders, truncated to fit in a description or an error. */
export function listFolders(folders: readonly string[]): string {
  const list = folders.join(', ');
  return list.length > 2000 ? `${list.slice(0, 2000).toWellFormed()}…` : list;
}

/** Checks that refuse a path ignore case, because the disk cannot supply the case of a name that does not exist yet. */
function folded(place: string): string {
  return place.normalize().toLowerCase();
}

/** Like realpath, but it also works for missing files and dangling links. */
async function realPlace(place: string, followed = { links: 0 }): Promise<string> {
  const real = await realpath(place).catch(() => undefined);
  if (real !== undefined || dirname(place) === place) return real ?? place;
  const parent = await realPlace(dirname(place), followed);
  const named = join(parent, basename(place));
  const target = await linkTarget(named);
  if (target === undefined) return named;
  if (++followed.links > MAX_LINKS) throw new ToolFailure('refused', 'the path leads through a loop of links');
  return realPlace(resolve(parent, target), followed);
}

function linkTarget(place: string): Promise<string | undefined> {
  return readlink(place).catch(() => undefined);
}
