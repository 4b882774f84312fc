import { pathTo } from './path.js';
import { type Part, sameScalar, treeOf } from './tree.js';

type Pair = [step: string | number, before: Part | undefined, after: Part | undefined];

/** The first `max` paths at which two texts differ in meaning, in the order of the text. */
export function differences(before: string, after: string, root: string, max: number): string[] {
  if (before === after || max < 1) return [];
  const paths: string[] = [];
  const open: { pairs: Iterator<Pair>; step: string | number }[] = [];
  const compare = (a: Part | undefined, b: Part | undefined): void => {
    if (a?.members && b?.members) open.push({ pairs: memberPairs(a.members, b.members), step: '' });
    else if (a?.items && b?.items) open.push({ pairs: itemPairs(a.items, b.items), step: 0 });
    else if (!a || !b || !sameScalar(a, b)) paths.push(open.reduce((path, { step }) => pathTo(path, step), root));
  };
  compare(treeOf(before), treeOf(after));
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

/** A key that was renamed in its place shows only by its new name: the old one may be what was redacted. */
function* memberPairs(before: Map<string, Part>, after: Map<string, Part>): Generator<Pair> {
  const newMembers = after.entries();
  for (const [key, part] of before) {
    const [newKey, newPart] = newMembers.next().value ?? [key, part];
    const isAlike = newPart.kind === part.kind || (newPart.kind === 'string' && part.kind === 'number');
    const isRenamed = isAlike && !after.has(key) && !before.has(newKey);
    if (!isRenamed) yield [key, part, after.get(key)];
  }
  for (const [key, part] of after) if (!before.has(key)) yield [key, undefined, part];
}

function* itemPairs(before: Part[], after: Part[]): Generator<Pair> {
  for (let index = 0; index < Math.max(before.length, after.length); index++)
    yield [index, before[index], after[index]];
}
