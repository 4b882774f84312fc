import { hash } from 'node:crypto';

/** A stream of choices fixed by its name, so that one user's draws do not shift another's. */
export function randomFrom(name: string) {
  let draws = 0;
  const fraction = () => hash('sha256', `${name}:${draws++}`, 'buffer').readUInt32BE() / 2 ** 32;
  const between = (min: number, max: number) => min + Math.floor(fraction() * (max - min + 1));
  return {
    between,
    chance: (probability: number) => fraction() < probability,
    pick: <Item>(items: readonly Item[]) => items[between(0, items.length - 1)]!,
    shuffle: <Item>(items: readonly Item[]) =>
      items
        .map((item) => ({ item, rank: fraction() }))
        .toSorted((a, b) => a.rank - b.rank)
        .map(({ item }) => item),
  };
}

export type Random = ReturnType<typeof randomFrom>;
