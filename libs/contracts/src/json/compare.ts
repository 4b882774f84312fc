import { sameNumber } from './numbers.js';
import { appendPath } from './path.js';
import { decodeString, endOfString, endOfValue, type JsonKind, kindAt, skipSpace, walk } from './scan.js';

/** The end of a shorter container is found by scanning it again. */
const LONG_CONTAINER = 256;

interface Source {
  text: string;
  /** Where each long container ends, by its start, so that a deep one is not scanned again at every level. */
  ends: Map<number, number>;
}

/** One value of a JSON text. Its children are made when first asked for, so parts that are equal as text cost nothing. */
class JsonNode {
  readonly kind: JsonKind;
  text: string;
  /** It has the text of the value that it was compared with. */
  isRestored = false;
  #members?: Map<string, JsonNode>;
  #items?: JsonNode[];

  constructor(
    private readonly source: Source,
    private readonly start: number,
    private readonly end: number,
    /** Its key as written, when it is a member. */
    readonly keyToken: string,
  ) {
    this.kind = kindAt(source.text, start);
    this.text = source.text.slice(start, end);
  }

  get members(): Map<string, JsonNode> | undefined {
    if (this.kind !== 'object' || this.#members) return this.#members;
    this.#members = new Map();
    for (const member of this.#children()) this.#members.set(decodeString(member.keyToken), member);
    return this.#members;
  }

  get items(): JsonNode[] | undefined {
    return this.kind === 'array' ? (this.#items ??= this.#children()) : undefined;
  }

  #children(): JsonNode[] {
    const { text, ends } = this.source;
    const children: JsonNode[] = [];
    for (let at = skipSpace(text, this.start + 1); at < this.end - 1;) {
      const keyToken = this.kind === 'object' ? text.slice(at, endOfString(text, at)) : '';
      const start = keyToken ? skipSpace(text, skipSpace(text, at + keyToken.length) + 1) : at;
      const end = ends.get(start) ?? endOfValue(text, start);
      children.push(new JsonNode(this.source, start, end, keyToken));
      at = skipSpace(text, skipSpace(text, end) + 1);
    }
    return children;
  }
}

function parseTree(text: string): JsonNode {
  const ends = new Map<number, number>();
  const starts: number[] = [];
  walk(text, {
    open: (_, start) => starts.push(start),
    close(end) {
      const start = starts.pop() as number;
      if (end - start > LONG_CONTAINER) ends.set(start, end);
    },
    key() {},
    scalar() {},
  });
  return new JsonNode({ text, ends }, 0, text.length, '');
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
    if (a?.text === b?.text) return;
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
    const isContainer = part.kind === 'object' || part.kind === 'array';
    if (isContainer && part.kind === old.kind && part.text !== old.text) containers.push([part, old]);
    else if (sameScalar(part, old) || isRoundTrip(part, old)) restore(part, old);
  };

  pair(root, parseTree(original));
  // The list grows as it is read, so it ends up with parents before their children.
  for (const [part, old] of containers) {
    part.members?.forEach((member, key) => pair(member, old.members?.get(key)));
    part.items?.forEach((item, index) => pair(item, old.items?.[index]));
  }
  for (const [part, old] of containers.reverse()) {
    if (sameChildren(part, old)) restore(part, old);
    else part.text = part.members ? writeMembers(part.members, old) : writeItems(part);
  }
  return root.text;
}

function restore(part: JsonNode, old: JsonNode): void {
  part.text = old.text;
  part.isRestored = true;
}

function isRoundTrip(part: JsonNode, old: JsonNode): boolean {
  return old.kind === 'number' && part.text === JSON.stringify(Number(old.text));
}

/** Only a child that has a counterpart can have been restored. */
function sameChildren({ members, items = [] }: JsonNode, old: JsonNode): boolean {
  const children = members ? [...members.values()] : items;
  return children.length === (old.members?.size ?? old.items?.length) && children.every((child) => child.isRestored);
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
