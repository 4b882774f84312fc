import { sameNumber } from './numbers.js';
import { appendPath } from './path.js';
import { decodeString, type JsonKind, kindAt, walk } from './scan.js';

/** One value of a JSON text. Comparisons use a tree of these, so that no level is scanned twice. */
export interface JsonNode {
  kind: JsonKind;
  text: string;
  /** Its key as written, when it is a member. */
  keyToken: string;
  members?: Map<string, JsonNode>;
  items?: JsonNode[];
}

export function parseTree(text: string): JsonNode {
  const roots: JsonNode[] = [];
  const open: { part: JsonNode; start: number }[] = [];
  let keyToken = '';
  const add = (kind: JsonKind, token: string): JsonNode => {
    const part: JsonNode = {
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
  return roots[0] as JsonNode;
}

function sameScalar(a: JsonNode, b: JsonNode): boolean {
  if (a.kind !== b.kind) return false;
  if (a.text === b.text) return true;
  if (a.kind === 'number') return sameNumber(a.text, b.text);
  return a.kind === 'string' && decodeString(a.text) === decodeString(b.text);
}

type Pair = [step: string | number, before: JsonNode | undefined, after: JsonNode | undefined];

/** The first `max` paths at which two texts differ in meaning, in the order of the text. */
export function diffPaths(before: string, after: string, root: string, max: number): string[] {
  if (before === after || max < 1) return [];
  const paths: string[] = [];
  const open: { pairs: Iterator<Pair>; step: string | number }[] = [];
  const compare = (a: JsonNode | undefined, b: JsonNode | undefined): void => {
    if (a?.members && b?.members) open.push({ pairs: memberPairs(a.members, b.members), step: '' });
    else if (a?.items && b?.items) open.push({ pairs: itemPairs(a.items, b.items), step: 0 });
    else if (!a || !b || !sameScalar(a, b)) paths.push(open.reduce((path, { step }) => appendPath(path, step), root));
  };
  compare(parseTree(before), parseTree(after));
  for (let level = open.at(-1); level && paths.length < max; level = open.at(-1)) {
    const next = level.pairs.next();
    if (next.done) open.pop();
    else {
      level.step = next.value[0];
      compare(next.value[1], next.value[2]);
    }
  }
  return paths;
}

/** A renamed key is reported only by its new name, because the old name may be the text that was redacted. */
function* memberPairs(before: Map<string, JsonNode>, after: Map<string, JsonNode>): Generator<Pair> {
  const newMembers = after.entries();
  for (const [key, part] of before) {
    const [newKey, newPart] = newMembers.next().value ?? [key, part];
    const isAlike = newPart.kind === part.kind || (newPart.kind === 'string' && part.kind === 'number');
    const isRenamed = isAlike && !after.has(key) && !before.has(newKey);
    if (!isRenamed) yield [key, part, after.get(key)];
  }
  for (const [key, part] of after) if (!before.has(key)) yield [key, undefined, part];
}

function* itemPairs(before: JsonNode[], after: JsonNode[]): Generator<Pair> {
  for (let index = 0; index < Math.max(before.length, after.length); index++)
    yield [index, before[index], after[index]];
}

/** `changed`, with the text of `original` wherever they differ only by a JSON.parse and JSON.stringify round trip. */
export function restoreFormatting(changed: string, original: string): string {
  if (changed === original) return original;
  const root = parseTree(changed);
  const containers: [JsonNode, JsonNode][] = [];
  const pair = (part: JsonNode, old: JsonNode | undefined): void => {
    if (!old) return;
    if ((part.members && old.members) || (part.items && old.items)) containers.push([part, old]);
    else if (sameScalar(part, old) || isRoundTrip(part, old)) part.text = old.text;
  };

  pair(root, parseTree(original));
  // The list grows as it is read, so it ends up with parents before their children.
  for (const [part, old] of containers) {
    part.members?.forEach((member, key) => pair(member, old.members?.get(key)));
    part.items?.forEach((item, index) => pair(item, old.items?.[index]));
  }
  const restored = new Set<JsonNode>();
  const isKept = (part: JsonNode | undefined, old: JsonNode | undefined): boolean =>
    part !== undefined && (part.members || part.items ? restored.has(part) : part.text === old?.text);
  for (const [part, old] of containers.reverse()) {
    if (sameChildren(part, old, isKept)) {
      restored.add(part);
      part.text = old.text;
    } else part.text = part.members ? writeMembers(part.members, old) : writeItems(part);
  }
  return root.text;
}

function isRoundTrip(part: JsonNode, old: JsonNode): boolean {
  return old.kind === 'number' && part.text === JSON.stringify(Number(old.text));
}

function sameChildren(part: JsonNode, old: JsonNode, isKept: (part?: JsonNode, old?: JsonNode) => boolean): boolean {
  const { members, items = [] } = part;
  if (!members) return items.length === old.items?.length && items.every((item, at) => isKept(item, old.items?.[at]));
  return members.size === old.members?.size && [...old.members].every(([key, was]) => isKept(members.get(key), was));
}

// Both writers use + and not join, which would copy each level's text once more at every level above it.
function writeMembers(members: Map<string, JsonNode>, old: JsonNode): string {
  let text = '';
  const write = (keyToken: string, member: JsonNode | undefined): void => {
    if (member) text += `${text && ','}${keyToken}:${member.text}`;
  };
  for (const [key, was] of old.members ?? []) write(was.keyToken, members.get(key));
  for (const [key, member] of members) if (!old.members?.has(key)) write(member.keyToken, member);
  return `{${text}}`;
}

function writeItems({ items = [] }: JsonNode): string {
  return `[${items.reduce((text, item) => (text ? `${text},${item.text}` : item.text), '')}]`;
}
