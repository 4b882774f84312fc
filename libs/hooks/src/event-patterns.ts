import {
  BUILT_IN_TYPES,
  isNotice,
  isTypeName,
  MAX_TYPE_LENGTH,
  closestMatch,
  NOTICE_TYPES,
  quoteName,
} from '#contracts';

const KNOWN_TYPES: readonly string[] = [...BUILT_IN_TYPES, ...NOTICE_TYPES];
const KNOWN_PREFIXES = [...new Set(KNOWN_TYPES.flatMap(prefixPatterns))];

/** The options of a text field that `checkEventPattern` checks. */
export const EVENT_PATTERN = { max: MAX_TYPE_LENGTH, statedPattern: /\*|(?:[\w-]+\.)+(?:\*|[\w-]+)/ };

/** An error message if the pattern is invalid. */
export function checkEventPattern(pattern: string): string | undefined {
  if (pattern === '*' || isTypeName(pattern.replace(/\.\*$/, '.x'))) return undefined;
  if (pattern.length > MAX_TYPE_LENGTH) return `a pattern must be at most ${MAX_TYPE_LENGTH} characters`;
  return `${quoteName(pattern)} is not an event pattern; use a type such as "message.receive", a prefix such as "message.*", or "*"`;
}

export function compileEventPatterns(patterns: readonly string[]): (type: string) => boolean {
  const exact = new Set(patterns);
  const everything = exact.has('*');
  const prefixes = patterns.filter((pattern) => pattern.endsWith('.*')).map((pattern) => pattern.slice(0, -1));
  return (type) =>
    (everything && !isNotice(type)) || exact.has(type) || prefixes.some((prefix) => type.startsWith(prefix));
}

/** Every pattern that matches a type, from the narrowest to the widest. */
export function eventPatternsMatching(type: string): string[] {
  return [type, ...prefixPatterns(type), ...(isNotice(type) ? [] : ['*'])];
}

function prefixPatterns(type: string): string[] {
  const patterns: string[] = [];
  for (let dot = type.lastIndexOf('.'); dot > 0; dot = type.lastIndexOf('.', dot - 1)) {
    patterns.push(`${type.slice(0, dot)}.*`);
  }
  return patterns;
}

/** A warning for each pattern that looks like a typo. They are not errors, since any custom type is allowed. */
export function eventPatternWarnings(patterns: readonly string[]): string[] {
  return [...new Set(patterns)].flatMap((pattern) => warningFor(pattern) ?? []);
}

function warningFor(pattern: string): string | undefined {
  if (pattern === '*' || KNOWN_TYPES.includes(pattern) || KNOWN_PREFIXES.includes(pattern)) return undefined;
  const isPrefix = pattern.endsWith('.*');
  const fault = `${quoteName(pattern)} ${isPrefix ? 'matches no' : 'is not a'} built-in type`;
  const meant = likelyMeant(pattern, isPrefix);
  if (meant) return `${fault}; did you mean "${meant}"?`;
  // Nobody else can raise a notice, so this cannot be a custom type.
  return isNotice(pattern.toLowerCase()) ? `${fault}; use "hookline.*" for every notice` : undefined;
}

function likelyMeant(pattern: string, isPrefix: boolean): string | undefined {
  const stem = isPrefix ? pattern.slice(0, -2) : pattern;
  if (KNOWN_TYPES.includes(stem)) return stem;
  if (KNOWN_PREFIXES.includes(`${stem}.*`)) return `${stem}.*`;
  // Compare segment by segment, or the long shared prefix would make "message.read" look like a typo of "message.send".
  const segments = pattern.split('.');
  const close = (isPrefix ? KNOWN_PREFIXES : KNOWN_TYPES).filter((known) => {
    const parts = known.split('.');
    return (
      parts.length === segments.length &&
      segments.every((segment, at) => segment === parts[at] || closestMatch(segment, parts.slice(at, at + 1)))
    );
  });
  return closestMatch(pattern, close) ?? close[0];
}
