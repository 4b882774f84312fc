import { homedir } from 'node:os';
import path, { type PlatformPath } from 'node:path';
import { ToolFailure } from '../tools/tool.js';

const DEVICE_NAME = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|$)/i;

/** Takes real paths, and is case-sensitive: on some volumes `Notes` and `notes` are two folders. */
export function isWithin(folder: string, fullPath: string, { sep }: PlatformPath = path): boolean {
  const [outer, inner] = [upperCaseDrive(folder), upperCaseDrive(fullPath)];
  return inner === outer || inner.startsWith(outer.endsWith(sep) ? outer : outer + sep);
}

function upperCaseDrive(fullPath: string): string {
  return fullPath.replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

export function expandHome(typed: string, flavour: PlatformPath = path): string {
  return (flavour.sep === '/' ? /^~(\/|$)/ : /^~([/\\]|$)/).test(typed) ? homedir() + typed.slice(1) : typed;
}

/** Makes a path absolute without touching the disk. A relative path starts at the first allowed folder. */
export function toAbsolutePath(typed: string, folders: readonly string[], flavour: PlatformPath = path): string {
  const [first] = folders;
  if (first === undefined) throw new ToolFailure('refused', 'no folder is allowed on this device');
  const fullPath = flavour.resolve(first, expandHome(typed, flavour));
  const fault = flavour.sep === '\\' ? checkWindowsPath(typed, fullPath, folders) : undefined;
  if (fault) throw new ToolFailure('refused', `${typed} is refused: ${fault}`);
  return fullPath;
}

function checkWindowsPath(typed: string, fullPath: string, folders: readonly string[]): string | undefined {
  if (/^[a-z]:(?![/\\])/i.test(typed)) return 'a drive letter needs a backslash after it';
  const root = rootOf(fullPath);
  // Even reading the metadata of another share would send the user's credentials to its host.
  if (root.startsWith('\\\\') && !folders.some((folder) => rootOf(folder) === root)) {
    return 'it names a device, or a network share with no allowed folder';
  }
  for (const name of fullPath.slice(path.win32.parse(fullPath).root.length).split('\\')) {
    if (name.includes(':')) return 'it names an alternate data stream';
    if (DEVICE_NAME.test(name)) return `${name} is a device name on Windows`;
    if (/[<>"|?*]|[. ]$/.test(name)) return 'a name on Windows cannot hold < > " | ? * or end in a dot or a space';
  }
  return undefined;
}

function rootOf(fullPath: string): string {
  return path.win32.parse(fullPath).root.replace(/\\$/, '').toLowerCase();
}
