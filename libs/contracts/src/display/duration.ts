const UNITS = [
  ['d', 86_400_000, /^(d|days?)$/],
  ['h', 3_600_000, /^(h|hrs?|hours?)$/],
  ['min', 60_000, /^(m|mins?|minutes?)$/],
  ['s', 1000, /^(s|secs?|seconds?)$/],
  ['ms', 1, /^(ms|milliseconds?)$/],
] as const;

/** The milliseconds in a text such as "1 h 30 min". Undefined unless each number has a unit. */
export function parseDuration(text: string): number | undefined {
  let total = 0;
  const rest = text
    .toLowerCase()
    .replace(/(\d+(?:\.\d+)?|\.\d+)\s*([a-z]+)\s*/gy, (part, count: string, unit: string) => {
      const size = UNITS.find(([, , names]) => names.test(unit))?.[1];
      total += Number(count) * (size ?? 0);
      return size ? '' : part;
    });
  return rest || !text ? undefined : Math.round(total);
}

/** In the largest unit that loses nothing. */
export function writeDuration(ms: number): string {
  const [unit, size] = UNITS.find(([, each]) => ms >= each && ms % each === 0) ?? UNITS[4];
  return `${ms / size} ${unit}`;
}
