/** Kept low, so that the top of one ranking beats an item that is far down in two. */
const RANK_OFFSET = 2;

/** The items that score above the floor. Ties keep their order. */
export function sortByScore<Item>(items: Item[], scores: number[], floor: number): Item[] {
  return items
    .map((item, index) => ({ item, score: scores[index] as number }))
    .filter(({ score }) => score > floor)
    .toSorted((a, b) => b.score - a.score)
    .map(({ item }) => item);
}

/** Merges rankings whose scores cannot be compared, by reciprocal rank. The earlier ranking wins a tie. */
export function fuse<Item>(rankings: Item[][]): Item[] {
  const scores = new Map<Item, number>();
  for (const ranking of rankings)
    for (const [rank, item] of ranking.entries()) scores.set(item, (scores.get(item) ?? 0) + 1 / (rank + RANK_OFFSET));
  return sortByScore([...scores.keys()], [...scores.values()], 0);
}
