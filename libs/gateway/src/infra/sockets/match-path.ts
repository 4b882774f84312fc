import { attempt, Problem } from '#contracts';

function segmentsOf(path: string): string[] {
  return path.split('/').filter(Boolean);
}

function decode(segment: string): string {
  const text = attempt(() => decodeURIComponent(segment));
  if (text !== undefined && !text.includes('\0')) return text;
  throw new Problem('invalid_request', 'the address is not valid percent-encoded text; write a "%" itself as %25');
}

/** The values of the pattern's `:names`, or undefined. Doubled and trailing slashes count for nothing, as in REST. */
export function matchPath(pattern: string, path: string): Record<string, string> | undefined {
  const wanted = segmentsOf(pattern);
  const given = segmentsOf(path);
  const fits = (part: string, index: number): boolean => part.startsWith(':') || part === given[index];
  if (wanted.length !== given.length || !wanted.every(fits)) return undefined;
  return Object.fromEntries(
    wanted.flatMap((part, index) => (part.startsWith(':') ? [[part.slice(1), decode(given[index] as string)]] : [])),
  );
}
