/** Distinct colours that show on light and dark. None is amber, which the window picker uses. */
const PALETTE = [0x6366f1, 0x10b981, 0xec4899, 0x0ea5e9, 0xef4444, 0x84cc16, 0xa855f7, 0x14b8a6];

/** A window keeps its colour while it is shared, and a new one gets the least used colour. */
export function frameColours(windowIds: readonly string[], before: ReadonlyMap<string, number>): Map<string, number> {
  const colours = new Map([...before].filter(([id]) => windowIds.includes(id)));
  const uses = (colour: number): number => [...colours.values()].filter((each) => each === colour).length;
  for (const id of windowIds) if (!colours.has(id)) colours.set(id, PALETTE.toSorted((a, b) => uses(a) - uses(b))[0]!);
  return colours;
}

export function cssColour(colour: number | undefined): string | undefined {
  return colour === undefined ? undefined : `#${colour.toString(16).padStart(6, '0')}`;
}
