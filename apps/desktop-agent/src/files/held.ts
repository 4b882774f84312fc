import { constants, existsSync, type Stats } from 'node:fs';
import { type FileHandle, lstat, open, readlink, realpath } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { ToolFailure } from '../tools/tool.js';

const DESCRIPTORS = '/proc/self/fd';
const CAN_HOLD = process.platform === 'linux' && existsSync(DESCRIPTORS);

/**
 * Lends a path to a real folder, refusing if a link has taken the place of any part of it. Node has no `openat`, but
 * on Linux a descriptor's path serves as one, so that no later swap can redirect the work either.
 */
export async function inFolder<T>(folder: string, work: (held: string) => Promise<T>): Promise<T> {
  const handle = CAN_HOLD ? await open(folder, constants.O_RDONLY | constants.O_DIRECTORY) : undefined;
  try {
    const held = handle ? `${DESCRIPTORS}/${handle.fd}` : folder;
    if ((await (handle ? readlink(held) : realpath(held))) !== folder) {
      throw new ToolFailure('refused', `${folder} was moved or replaced by a link during the call`);
    }
    return await work(held);
  } finally {
    await handle?.close();
  }
}

export function atEntry<T>(place: string, work: (held: string) => Promise<T>): Promise<T> {
  return inFolder(dirname(place), (folder) => work(join(folder, basename(place))));
}

export function statEntry(place: string): Promise<Stats> {
  return atEntry(place, (held) => lstat(held));
}

/** For `catch`. */
export function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
  return undefined;
}

/** Opens a regular file to read. Merely opening a pipe or a device can block or have effects, so it looks first. */
export function withFile<T>(place: string, work: (file: FileHandle, stats: Stats) => Promise<T>): Promise<T> {
  return atEntry(place, async (held) => {
    requireFile(place, await lstat(held));
    const file = await open(held, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      return await work(file, requireFile(place, await file.stat()));
    } finally {
      await file.close();
    }
  });
}

export function requireFile(place: string, stats: Stats): Stats {
  if (stats.isFile()) return stats;
  const kind = stats.isDirectory() ? 'a folder' : 'a pipe, socket, device or link';
  throw new ToolFailure('invalid_input', `${place} is ${kind}, not a regular file`);
}
