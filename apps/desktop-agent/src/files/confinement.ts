import { readlink, realpath } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import type { Machine } from '../machine.js';
import { ToolFailure } from '../tools/tool.js';
import { isWithin, spellOut } from './path-rule.js';

const MAX_LINKS = 40;

/** Decides which real path a typed one means, and whether tools may touch it. */
export class Confinement {
  private constructor(
    private readonly folders: readonly string[],
    private readonly stateFolder: string,
  ) {}

  static async of({ permissions, stateFolder }: Machine): Promise<Confinement> {
    return new Confinement(permissions.folders, await realPlace(resolve(stateFolder)));
  }

  /** Where the path leads once every link is followed. It need not exist. */
  async target(typed: string): Promise<string> {
    return this.#allowed(typed, await realPlace(spellOut(typed, this.folders)));
  }

  /** The name to move, replace or delete: a link is itself, not what it points at. */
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
    return place;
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

/** Short enough for a description or an error, however many there are. */
export function listFolders(folders: readonly string[]): string {
  const list = folders.join(', ');
  return list.length > 2000 ? `${list.slice(0, 2000).toWellFormed()}…` : list;
}

/** A refusal ignores case, since a name that does not exist yet has none on the disk. */
function folded(place: string): string {
  return place.normalize().toLowerCase();
}

/** Like realpath, but also for what does not exist, and through links to what does not. */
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
