import { type Part, sameScalar, treeOf } from './tree.js';

/** `changed`, with the spelling of `original` wherever only JSON.parse and JSON.stringify touched it. */
export function restoreSpelling(changed: string, original: string): string {
  if (changed === original) return original;
  const root = treeOf(changed);
  const containers: [Part, Part][] = [];
  const pair = (part: Part, old: Part | undefined): void => {
    if (!old) return;
    if ((part.members && old.members) || (part.items && old.items)) containers.push([part, old]);
    else if (sameScalar(part, old) || isRoundTrip(part, old)) part.text = old.text;
  };

  pair(root, treeOf(original));
  // The list grows as it is read, so it ends up with parents before their children.
  for (const [part, old] of containers) {
    part.members?.forEach((member, key) => pair(member, old.members?.get(key)));
    part.items?.forEach((item, index) => pair(item, old.items?.[index]));
  }
  const restored = new Set<Part>();
  const isKept = (part: Part | undefined, old: Part | undefined): boolean =>
    part !== undefined && (part.members || part.items ? restored.has(part) : part.text === old?.text);
  for (const [part, old] of containers.reverse()) {
    if (sameChildren(part, old, isKept)) {
      restored.add(part);
      part.text = old.text;
    } else part.text = part.members ? writeMembers(part.members, old) : writeItems(part);
  }
  return root.text;
}

function isRoundTrip(part: Part, old: Part): boolean {
  return old.kind === 'number' && part.text === JSON.stringify(Number(old.text));
}

function sameChildren(part: Part, old: Part, isKept: (part?: Part, old?: Part) => boolean): boolean {
  const { members, items = [] } = part;
  if (!members) return items.length === old.items?.length && items.every((item, at) => isKept(item, old.items?.[at]));
  return members.size === old.members?.size && [...old.members].every(([key, was]) => isKept(members.get(key), was));
}

// Both writers use + and not join, which would copy each level's text once more at every level above it.
function writeMembers(members: Map<string, Part>, old: Part): string {
  let text = '';
  const write = (keyToken: string, member: Part | undefined): void => {
    if (member) text += `${text && ','}${keyToken}:${member.text}`;
  };
  for (const [key, was] of old.members ?? []) write(was.keyToken, members.get(key));
  for (const [key, member] of members) if (!old.members?.has(key)) write(member.keyToken, member);
  return `{${text}}`;
}

function writeItems({ items = [] }: Part): string {
  return `[${items.reduce((text, item) => (text ? `${text},${item.text}` : item.text), '')}]`;
}
