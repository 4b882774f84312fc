import { Problem } from '../problem.js';
import { appendPath, quoteName } from './path.js';
import {
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COLON,
  decodeString,
  endOfLiteral,
  endOfString,
  OPEN_ARRAY,
  OPEN_OBJECT,
  QUOTE,
  walk,
} from './scan.js';

export interface PrescanResult {
  keys: number;
  /** Some number is past 2^53, where JSON.parse may round an integer. */
  hasLargeNumber: boolean;
}

/** One pass over a text, valid or not. Throws as soon as it nests too deeply. */
export function prescan(text: string, maxDepth: number): PrescanResult {
  let depth = 0;
  let keys = 0;
  let hasLargeNumber = false;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = endOfString(text, at) - 1;
    else if (code === COLON) keys++;
    else if (code === CLOSE_OBJECT || code === CLOSE_ARRAY) depth--;
    else if (code === OPEN_OBJECT || code === OPEN_ARRAY) {
      if (++depth > maxDepth) {
        throw new Problem('invalid_json', `the JSON nests more than ${maxDepth} levels deep; flatten it`);
      }
    } else if (code >= 0x30 && code <= 0x39) {
      const end = endOfLiteral(text, at);
      hasLargeNumber ||= isLarge(text, at, end);
      at = end - 1;
    }
  }
  return { keys, hasLargeNumber };
}

function isLarge(text: string, start: number, end: number): boolean {
  let suspect = end - start > 15;
  for (let at = start + 1; at < end && !suspect; at++) suspect = text.charCodeAt(at) > 0x39;
  return suspect && Number(text.slice(start, end)) > Number.MAX_SAFE_INTEGER;
}

/** JSON.parse keeps one of two equal keys, so a repeat shows as fewer keys in the value than in the text. */
export function rejectDuplicateKeys(text: string, parsed: unknown, keysInText: number): void {
  if (keysInText > 1 && countKeys(parsed) !== keysInText) throwOnDuplicateKey(text);
}

function countKeys(parsed: unknown): number {
  let keys = 0;
  const pending = [parsed];
  while (pending.length > 0) {
    const value = pending.pop() as object;
    const isList = Array.isArray(value);
    const children: unknown[] = isList ? value : Object.values(value);
    if (!isList) keys += children.length;
    for (const child of children) if (typeof child === 'object' && child !== null) pending.push(child);
  }
  return keys;
}

function throwOnDuplicateKey(text: string): void {
  const open: { seen?: Set<string>; step: string | number }[] = [];
  const nextItem = (): void => {
    const parent = open.at(-1);
    if (typeof parent?.step === 'number') parent.step++;
  };
  walk(text, {
    open(kind) {
      nextItem();
      open.push(kind === 'object' ? { seen: new Set(), step: '' } : { step: -1 });
    },
    close: () => open.pop(),
    scalar: nextItem,
    key(token) {
      const parent = open.at(-1);
      if (!parent?.seen) return;
      const key = decodeString(token);
      if (parent.seen.has(key)) {
        throw duplicateKeyError(
          open.slice(0, -1).reduce((path, { step }) => appendPath(path, step), ''),
          key,
        );
      }
      parent.seen.add(key);
      parent.step = key;
    },
  });
}

export function duplicateKeyError(parent: string, key: string): Problem {
  const message = `the key ${quoteName(key)} is given twice${parent && ` in ${parent}`}; give it once`;
  return new Problem('invalid_json', message, { errors: [{ path: appendPath(parent, key), message }] });
}
