import { decodeString, eachItem, eachMember, endOfString, isKey, isSpace, QUOTE, skipSpace } from './scan.js';

/** Sets members of an object's text to other texts, or removes them (undefined). New keys go last. */
export function editMembers(text: string, changes: ReadonlyMap<string, { text: string } | undefined>): string {
  const added = new Map(changes);
  const parts: string[] = [];
  let from = 1;
  eachMember(text, (key, start, end, stop) => {
    const value = changes.has(key) ? changes.get(key)?.text : text.slice(start, end);
    if (value !== undefined) parts.push(text.slice(from, start) + value + text.slice(end, stop));
    added.delete(key);
    from = stop + 1;
  });
  for (const [key, value] of added) if (value !== undefined) parts.push(`${JSON.stringify(key)}:${value.text}`);
  return `{${parts.join(',')}}`;
}

/** Replaces items of a list's text by other texts, or removes them (undefined). */
export function editItems(text: string, changes: ReadonlyMap<number, { text: string } | undefined>): string {
  const parts: string[] = [];
  let [index, from] = [0, 1];
  eachItem(text, (start, end) => {
    const stop = skipSpace(text, end);
    const change = changes.get(index);
    if (change) parts.push(text.slice(from, start) + change.text + text.slice(end, stop));
    else if (!changes.has(index)) parts.push(text.slice(from, stop));
    [index, from] = [index + 1, stop + 1];
  });
  return `[${parts.join(',')}]`;
}

export function replaceStrings(text: string, replace: (value: string) => string): string {
  let result = '';
  let copied = 0;
  let start = text.indexOf('"');
  while (start !== -1) {
    const end = endOfString(text, start);
    if (!isKey(text, end)) {
      const before = decodeString(text.slice(start, end));
      const after = replace(before);
      if (after !== before) {
        result += text.slice(copied, start) + JSON.stringify(after);
        copied = end;
      }
    }
    start = text.indexOf('"', end);
  }
  return copied === 0 ? text : result + text.slice(copied);
}

export function minify(text: string): string {
  let result = '';
  let copied = 0;
  let at = 0;
  while (at < text.length) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = endOfString(text, at);
    else if (isSpace(code)) {
      result += text.slice(copied, at);
      copied = at = skipSpace(text, at);
    } else at++;
  }
  return result + text.slice(copied);
}
