import { sameNumber } from './numbers.js';
import { decodeString, type JsonKind, kindAt, walk } from './scan.js';

/** One value of a text. Comparisons use a tree of these, so that no level is scanned twice. */
export interface Part {
  kind: JsonKind;
  text: string;
  /** Its key as written, when it is a member. */
  keyToken: string;
  members?: Map<string, Part>;
  items?: Part[];
}

export function treeOf(text: string): Part {
  const roots: Part[] = [];
  const open: { part: Part; start: number }[] = [];
  let keyToken = '';
  const add = (kind: JsonKind, token: string): Part => {
    const part: Part = {
      kind,
      text: token,
      keyToken,
      members: kind === 'object' ? new Map() : undefined,
      items: kind === 'array' ? [] : undefined,
    };
    const parent = open.at(-1)?.part;
    if (parent?.members) parent.members.set(decodeString(keyToken), part);
    else (parent?.items ?? roots).push(part);
    return part;
  };
  walk(text, {
    open: (kind, start) => open.push({ part: add(kind, ''), start }),
    close(end) {
      const closed = open.pop();
      if (closed) closed.part.text = text.slice(closed.start, end);
    },
    key(token) {
      keyToken = token;
    },
    scalar: (start, end) => add(kindAt(text, start), text.slice(start, end)),
  });
  return roots[0] as Part;
}

export function sameScalar(a: Part, b: Part): boolean {
  if (a.kind !== b.kind) return false;
  if (a.text === b.text) return true;
  if (a.kind === 'number') return sameNumber(a.text, b.text);
  return a.kind === 'string' && decodeString(a.text) === decodeString(b.text);
}
