import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { messageOf } from '#contracts';
import { JsonFile } from '../../setup/json-file.js';
import { FileFault, MAX_FILE_BYTES } from '../../setup/target.js';

export type Settings = Record<string, unknown>;

export interface SettingsFile {
  /** Its path, or the variable that holds it. */
  place: string;
  text: string;
  /** Empty if it cannot be read. */
  settings: Settings;
  /** Why it cannot be read. */
  fault?: string;
  hasComments?: boolean;
}

/** Undefined if there is no such file. */
export function readSettingsFile(file: string): SettingsFile | undefined {
  try {
    const text = readTextFile(file);
    return text === undefined ? undefined : parseSettings(file, text);
  } catch (error) {
    return { place: file, text: '', settings: {}, fault: messageOf(error) };
  }
}

export function readTextFile(file: string): string | undefined {
  if (!isFile(file)) return undefined;
  if (statSync(file).size > MAX_FILE_BYTES) throw new FileFault('it is larger than 1 MiB');
  return legacyHookDecode(readFileSync(file));
}

export function isFile(file: string): boolean {
  try {
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

export function parseSettings(place: string, text: string): SettingsFile {
  try {
    const json = new JsonFile(text);
    const value = json.valueAt([]);
    if (value !== objectOf(value)) return { place, text, settings: {}, fault: 'it must be an object, in { }' };
    return { place, text, settings: objectOf(value), hasComments: !json.isStrict };
  } catch (error) {
    if (!(error instanceof FileFault)) throw error;
    const [cause] = error.message.split(';');
    return { place, text, settings: {}, fault: error.line ? `line ${error.line}: ${cause}` : cause };
  }
}

export function objectOf(value: unknown): Settings {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Settings) : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function textsOf(value: unknown): string[] {
  return listOf(value).filter((item) => typeof item === 'string');
}

/** A folder and all above it, the nearest first. */
export function foldersUpFrom(dir: string): string[] {
  return dir === dirname(dir) ? [dir] : [dir, ...foldersUpFrom(dirname(dir))];
}

export function homeOf(env: NodeJS.ProcessEnv): string {
  return (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
}

/** `*` stands for any text. Not a regular expression, which a pattern with many stars would keep busy. */
export function matchesWildcard(pattern: string, text: string, anyOne?: string): boolean {
  let [inPattern, inText, lastStar, retryFrom] = [0, 0, -1, 0];
  while (inText < text.length) {
    const wanted = pattern[inPattern];
    if (wanted === '*') [lastStar, retryFrom] = [inPattern++, inText];
    else if (wanted !== undefined && (wanted === text[inText] || wanted === anyOne))
      [inPattern, inText] = [inPattern + 1, inText + 1];
    else if (lastStar >= 0) [inPattern, inText] = [lastStar + 1, ++retryFrom];
    else return false;
  }
  return /^\**$/.test(pattern.slice(inPattern));
}
