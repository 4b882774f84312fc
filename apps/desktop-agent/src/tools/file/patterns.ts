import { ToolFailure } from '../tool.js';

const MAX_PROGRAM = 1000;
export const MAX_REGEX_LINE = 10_000;

/** Where in the text the first match starts, or -1. */
export type Finder = (text: string) => number;

export function literalFinder(sought: string, caseSensitive: boolean): Finder {
  const lower = sought.toLowerCase();
  return caseSensitive ? (text) => text.indexOf(sought) : (text) => text.toLowerCase().indexOf(lower);
}

/** Uses a linear-time engine, and limits the size of both the pattern and the line. */
export async function regexFinder(source: string, caseSensitive: boolean): Promise<Finder> {
  const { RE2JS } = await import('re2js');
  try {
    const pattern = RE2JS.compile(source, caseSensitive ? 0 : RE2JS.CASE_INSENSITIVE);
    if (pattern.programSize() > MAX_PROGRAM) throw new Error('it is too large; use smaller repeat counts');
    return (text) => {
      const matcher = pattern.matcher(text.slice(0, MAX_REGEX_LINE));
      return matcher.find() ? matcher.start() : -1;
    };
  } catch (error) {
    throw new ToolFailure('invalid_input', `the pattern cannot be used: ${(error as Error).message}`);
  }
}

const WILDCARDS: Record<string, string> = { '**/': '(?:.*/)?', '**': '.*', '*': '[^/]*', '?': '[^/]' };

/** Matches paths that use "/". A glob with no "/" matches the file's name alone. */
export function globFinder(glob: string): Promise<Finder> {
  return regexFinder(`${glob.includes('/') ? '^' : '(?:^|/)'}${translate(glob.replace(/^\.?\//, ''))}$`, false);
}

function translate(glob: string): string {
  return glob.replaceAll(/\*\*\/?|\{[^{}]*\}|[$()*+.?[\\\]^{|}]/g, (token) => {
    if (token.length === 1 || !token.startsWith('{')) return WILDCARDS[token] ?? `\\${token}`;
    return `(?:${token.slice(1, -1).split(',').map(translate).join('|')})`;
  });
}
