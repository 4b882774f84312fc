import { constants, existsSync, type Stats } from 'node:fs';
import { type FileHandle, lstat, open, readlink, realpath } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { ToolFailure } from '../tools/tool.js';

const DESCRIPTORS = '/proc/self/fd';
const CAN_PIN = process.platform === 'linux' && existsSync(DESCRIPTORS);

/**
 * Calls `work` with a path to the folder, and refuses if any part of the folder's path has been replaced by a link.
 * Node has no `openat`. On Linux, the descriptor's path in /proc does the same job, so a later swap cannot redirect the
 * work either.
 */
export async function withPinnedFolder<T>(folder: string, work: (pinned: string) => Promise<T>): Promise<T> {
  const handle = CAN_PIN ? await open(folder, constants.O_RDONLY | constants.O_DIRECTORY) : undefined;
  try {
    const pinned = handle ? `${DESCRIPTORS}/${handle.fd}` : folder;
    if ((await (handle ? readlink(pinned) : realpath(pinned))) !== folder) {
      throw new ToolFailure('refused', `${folder} was moved or replaced by a link during the call`);
    }
    return await work(pinned);
  } finally {
    await handle?.close();
  }
}

export function withPinnedEntry<T>(fullPath: string, work: (pinned: string) => Promise<T>): Promise<T> {
  return withPinnedFolder(dirname(fullPath), (folder) => work(join(folder, basename(fullPath))));
}

export function statEntry(fullPath: string): Promise<Stats> {
  return withPinnedEntry(fullPath, (pinned) => lstat(pinned));
}

/** A `catch` handler that ignores ENOENT. */
export function ignoreMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
  return undefined;
}

/**
 * Opens a regular file for reading. It checks the type first, because opening a pipe or a device can block or have side
 * effects.
 */
export function withFile<T>(fullPath: string, work: (file: FileHandle, stats: Stats) => Promise<T>): Promise<T> {
  return withPinnedEntry(fullPath, async (pinned) => {
    requireFile(fullPath, await lstat(pinned));
    const file = await open(pinned, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      return await work(file, requireFile(fullPath, await file.stat()));
    } finally {
      await file.close();
    }
  });
}

export function requireFile(fullPath: string, stats: Stats): Stats {
  if (stats.isFile()) return stats;
  const kind = stats.isDirectory() ? 'a folder' : 'a pipe, socket, device or link';
  throw new ToolFailure('invalid_input', `${fullPath} is ${kind}, not a regular file`);
}
