import { constants, existsSync, type Stats } from 'node:fs';
import { type FileHandle, lstat, open, readlink, realpath } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { ToolFailure } from '../tools/tool.js';

const DESCRIPTORS = '/proc/self/fd';
const CAN_HOLD = process.platform === 'linux' && existsSync(DESCRIPTORS);

/**
 * Calls `work` with a path to the folder, and refuses if any part of the folder's path has been replaced by a link.
 * Node has no `openat`. On Linux, the descriptor's path in /proc does the same job, so a later swap cannot redirect the
 * work either.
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

/** A `catch` handler that ignores ENOENT. */
export function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
  return undefined;
}

/**
 * Opens a regular file for reading. It checks the type first, because opening a pipe or a device can block or have side
 * effects.
 */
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
