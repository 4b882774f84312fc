import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { attempt, isObject, type JsonObject, errorMessage } from '#contracts';
import { ConfigFileError, MAX_FILE_BYTES } from '../../setup/config-file.js';
import { JsonFile } from '../../setup/json-file.js';

export interface SettingsFile {
  /** Its path, or the variable that holds it. */
  source: string;
  text: string;
  /** Empty if it cannot be read. */
  settings: JsonObject;
  /** Why it cannot be read. */
  error?: string;
  hasComments?: boolean;
}

/** Undefined if there is no such file. */
export function readSettingsFile(file: string): SettingsFile | undefined {
  try {
    const text = readTextFile(file);
    return text === undefined ? undefined : parseSettings(file, text);
  } catch (error) {
    return { source: file, text: '', settings: {}, error: errorMessage(error) };
  }
}

export function readTextFile(file: string): string | undefined {
  if (!isFile(file)) return undefined;
  if (statSync(file).size > MAX_FILE_BYTES) throw new ConfigFileError('it is larger than 1 MiB');
  return legacyHookDecode(readFileSync(file));
}

export function isFile(file: string): boolean {
  return attempt(() => statSync(file).isFile()) ?? false;
}

export function parseSettings(source: string, text: string): SettingsFile {
  try {
    const json = new JsonFile(text);
    const value = json.valueAt([]);
    if (!isObject(value)) return { source, text, settings: {}, error: 'it must be an object, in { }' };
    return { source, text, settings: value, hasComments: !json.isStrict };
  } catch (error) {
    if (!(error instanceof ConfigFileError)) throw error;
    const { reason, line } = error;
    return { source, text, settings: {}, error: line ? `line ${line}: ${reason}` : reason };
  }
}

/** A folder and all above it, the nearest first. */
export function ancestorFolders(dir: string): string[] {
  return dir === dirname(dir) ? [dir] : [dir, ...ancestorFolders(dirname(dir))];
}

export function homeFolder(env: NodeJS.ProcessEnv): string {
  return (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
}

/** `*` stands for any text. A regular expression would backtrack for too long on a pattern with many stars. */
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
