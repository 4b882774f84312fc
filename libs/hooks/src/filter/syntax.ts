import { parse } from '@bufbuild/cel';
import { invalidField, type Problem } from '#contracts';

export type Expr = ReturnType<typeof parse>['expr'];
export type Node<Case> = Extract<Expr['exprKind'], { case: Case }>['value'];

export const MAX_FILTER_LENGTH = 4096;

const HINTS: [RegExp, string][] = [
  [/[“”‘’]/, 'use straight quotes'],
  [/["']/, 'a quote is not closed'],
  [/^=|[^=!<>]=(?!=)|[=!]==/, 'compare with == or !='],
  [/\b(?:and|or|not)\b|(?<!&)&(?!&)|(?<!\|)\|(?!\|)/i, 'use &&, || and !'],
];

export function refuse(reason: string): Problem {
  return invalidField('filter', `filter ${reason}`);
}

export function tooDeep(): Problem {
  return refuse('is nested too deeply; simplify it');
}

export function parseFilter(source: string): Expr {
  if (source.length > MAX_FILTER_LENGTH) throw refuse(`must be at most ${MAX_FILTER_LENGTH} characters`);
  if (source.trim() === '') throw refuse('is empty; write a condition, or leave the filter out');
  try {
    // The parser accepts a comment only if a line break ends it.
    return parse(`${source.replace(/^\uFEFF/, ' ')}\n`).expr;
  } catch (error) {
    if (error instanceof RangeError) throw tooDeep();
    const { location } = error as { location?: { start: { offset: number } } };
    throw syntaxError(source, Math.min(location?.start.offset ?? 0, source.length));
  }
}

function syntaxError(source: string, offset: number): Problem {
  const lines = source.slice(0, offset).split('\n');
  const place = `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
  const rest = source.slice(offset).trim();
  if (!rest) return refuse(`has a syntax error at ${place}: it ends too early`);
  // The parser stops at the operator before the operand that it could not read, so the cause may be further on.
  const outsideText = rest.replaceAll(/"[^"\n]*"|'[^'\n]*'/g, '');
  const hint = HINTS.find(([pattern]) => pattern.test(outsideText))?.[1];
  const shown = JSON.stringify(rest.slice(0, 30));
  return refuse(`has a syntax error at ${place}: cannot read what starts at ${shown}${hint ? `; ${hint}` : ''}`);
}
