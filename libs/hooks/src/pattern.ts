// Compiles a tenant's RE2 pattern. The library cannot be paused, and writes out every repeat before the size of the
// result is known, so a pattern is weighed by its text first.

import { RE2JS } from 're2js';
import type { Program } from './redaction/program.js';

const MAX_INSTRUCTIONS = 5000;
/** Well above MAX_INSTRUCTIONS, since the weight overlooks what the compiler saves by merging alternatives. */
export const MAX_PATTERN_WEIGHT = 30_000;
/** For a pattern that is already saved. It may be older than the limit, and its hook must keep working. */
export const ANY_WEIGHT = Infinity;
const TOO_LARGE = 'it is too large; use fewer or smaller repeats and Unicode classes';

export interface CompiledPattern {
  program: Program;
  /** Texts that every match contains. */
  required: string[];
  /** A match can start only at the start of the text. */
  isAnchored: boolean;
}

interface Prefilter {
  str: string;
  type: number;
  subs: Prefilter[];
}
const [EXACT, ALL_OF] = [1, 2];
const BEGIN_TEXT = 4;

/** Throws if the pattern is malformed or too large. A search takes time in proportion to its instructions. */
export function compilePattern(source: string, maxWeight = MAX_PATTERN_WEIGHT): CompiledPattern {
  checkPatternWeight(source, maxWeight);
  const compiled = RE2JS.compile(source).re2();
  const program = compiled.prog as Program;
  if (program.inst.length > MAX_INSTRUCTIONS) throw new Error(TOO_LARGE);
  const prefilter = compiled.prefilter as Prefilter | null;
  const parts = prefilter?.type === ALL_OF ? prefilter.subs : [prefilter];
  const required = parts.flatMap((part) => (part?.type === EXACT ? [part.str] : []));
  return { program, required, isAnchored: (compiled.cond & BEGIN_TEXT) !== 0 };
}

/** Returns the weight, or throws if compiling the pattern would be too much work. */
export function checkPatternWeight(source: string, maxWeight = MAX_PATTERN_WEIGHT): number {
  const weight = weighPattern(source);
  if (weight > maxWeight) throw new Error(TOO_LARGE);
  return weight;
}

const CHARACTER = String.raw`\\x\{[\da-fA-F]*\}|\\x[\da-fA-F]{2}|\\[pP]\{\^?\w*\}|\\[pP]?[^]|[^\\]`;
const TOKENS = new RegExp(
  [
    String.raw`\\Q(?<quoted>[^]*?)(?:\\E|$)`,
    String.raw`\(\?[\w-]*\)`,
    String.raw`(?<open>\((?:\?[\w-]*:|\?P?<\w*>)?)`,
    String.raw`\{(?<min>0|[1-9]\d*)(?:,(?<max>0|[1-9]\d*)?)?\}`,
    String.raw`\[\^?(?<members>\]?(?:\[:\^?[a-z]+:\]|\\[^]|[^\\\]])*)\]?`,
    CHARACTER,
  ].join('|'),
  'gu',
);
const CLASS_MEMBERS = new RegExp(`(${CHARACTER})(?:-(${CHARACTER}))?`, 'gu');
const UNICODE_CLASS_WEIGHT = 60;
/** To ignore case, the library visits each character of a range, up to the last that has a case. */
const FOLDED_PER_INSTRUCTION = 50;
const LAST_CASED = 0x1e943;

/**
 * What a pattern costs to compile and to keep, in instructions: at least as many as it will have, and more for the
 * classes that are slow to build. Of a malformed pattern it says nothing useful.
 */
export function weighPattern(source: string): number {
  const ignoresCase = /\(\?[msU]*i/.test(source);
  const outer: number[] = [];
  // `last` is the part of the group's size that a repeat would multiply.
  let [size, last, classes] = [0, 0, 0];
  for (const match of source.matchAll(TOKENS)) {
    const [token] = match;
    const { quoted, open, min, max, members } = match.groups as Record<string, string | undefined>;
    if (open) {
      outer.push(size);
      size = open.endsWith(':') ? 1 : 3;
    } else if (token === ')') {
      last = size;
      size += outer.pop() ?? 0;
    } else if (min || '*+?'.includes(token)) {
      const copies = Math.max(1, Number(max ?? min ?? 1));
      const added = last * (copies - 1) + Math.max(0, copies - Number(min ?? 0)) + 1;
      size += added;
      last += added;
    } else if (quoted !== '' && !token.startsWith('(?')) {
      size += quoted?.length ?? (token === '|' ? 2 : 1);
      last = 1;
      if (!quoted) classes += weighClass(members ?? token, ignoresCase);
    }
    if (!(size <= Number.MAX_SAFE_INTEGER)) return Infinity;
  }
  return outer.reduce((sum, each) => sum + each, size + Math.ceil(classes) + 3);
}

function weighClass(members: string, ignoresCase: boolean): number {
  if (members.length === 1) return 0;
  let weight = 0;
  for (const [, first = '', last] of members.matchAll(CLASS_MEMBERS)) {
    for (const member of [first, last]) if (/^\\p/i.test(member ?? '')) weight += UNICODE_CLASS_WEIGHT;
    if (!ignoresCase || !last) continue;
    weight += Math.max(0, Math.min(codePointOf(last), LAST_CASED) - codePointOf(first)) / FOLDED_PER_INSTRUCTION;
  }
  return weight;
}

function codePointOf(character: string): number {
  const hex = /^\\x\{?([\da-f]+)/i.exec(character)?.[1];
  return hex ? Number.parseInt(hex, 16) : (character.codePointAt(0) as number);
}
