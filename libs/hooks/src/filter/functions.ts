import { celEnv, type CelError, celFunc, celMethod, CelScalar, listType, mapType } from '@bufbuild/cel';
import { strings } from '@bufbuild/cel/ext';
import { attempt } from '#contracts';
import type { Pausable } from '../pace.js';
import { weighPattern } from '../pattern.js';
import { charge, COPIED_PER_STEP, Evaluation, evaluationError, MAX_STEPS, RESERVED_STEPS } from './cost-meter.js';
import { Regex } from './regex.js';

const { BOOL, DOUBLE, DYN, INT, STRING } = CelScalar;
const LIST = listType(DYN);

const MAX_COMPUTED_PATTERN = 256;

const ARITHMETIC: Record<string, (left: number, right: number) => number> = {
  '_+_': (left, right) => left + right,
  '_-_': (left, right) => left - right,
  '_*_': (left, right) => left * right,
  '_/_': (left, right) => left / right,
  '_%_': (left, right) => left % right,
};

const ORDER: Record<string, (left: number | bigint, right: number | bigint) => boolean> = {
  '_<_': (left, right) => left < right,
  '_<=_': (left, right) => left <= right,
  '_>_': (left, right) => left > right,
  '_>=_': (left, right) => left >= right,
};

// JSON has one kind of number, so a filter must work alike whether a field holds 2 or 2.5.
const numbers = [
  ...Object.entries(ARITHMETIC).flatMap(([name, apply]) => [
    celFunc(name, [INT, DOUBLE], DOUBLE, (left, right) => apply(Number(left), right)),
    celFunc(name, [DOUBLE, INT], DOUBLE, (left, right) => apply(left, Number(right))),
    celFunc(name, [DOUBLE, DOUBLE], DOUBLE, apply),
  ]),
  ...Object.entries(ORDER).flatMap(([name, compare]) => [
    celFunc(name, [INT, DOUBLE], BOOL, compare),
    celFunc(name, [DOUBLE, INT], BOOL, compare),
  ]),
  celFunc('_/_', [INT, INT], DYN, (left, right) => {
    if (right === 0n) throw evaluationError('division by zero');
    return left % right === 0n ? left / right : Number(left) / Number(right);
  }),
];

/** `literal` is the pattern compiled, if the filter spells it out. */
export function* matches(text: string, pattern: string, literal?: Regex): Pausable<boolean | CelError> {
  charge(1);
  const regex = literal ?? compileComputed(pattern);
  return regex instanceof Regex ? yield* regex.test(text) : regex;
}

function compileComputed(pattern: string): Regex | CelError {
  if (pattern.length > MAX_COMPUTED_PATTERN) {
    return evaluationError(`a pattern that is not a literal can be at most ${MAX_COMPUTED_PATTERN} characters`);
  }
  // Compiling cannot be cut short, and takes longer than a filter's reserve allows.
  if (Evaluation.current.maxSteps <= RESERVED_STEPS) charge(Infinity);
  charge(200 + Math.min(weighPattern(pattern) * 10, MAX_STEPS / 4));
  return attempt(() => new Regex(pattern)) ?? evaluationError('"matches" was given an invalid pattern');
}

function replace(text: string, old: string, replacement: string, limit = -1n): string {
  const parts = old === '' ? [''].concat(text.split(''), '') : text.split(old);
  charge(((parts.length - 1) * (4 + replacement.length)) / COPIED_PER_STEP);
  const kept = limit < 0n ? [] : parts.splice(Number(limit) + 1);
  return [parts.join(replacement), ...(kept.length > 0 ? [kept.join(old)] : [])].join(old);
}

const CASE_BIT = 0x20;

/** Changes the case of the 26 letters from `first`. A RegExp would make a call for each run of them. */
function flipCase(text: string, first: string): string {
  const [bytes, from] = [Buffer.from(text, 'utf16le'), first.charCodeAt(0)];
  for (let at = 0; at < bytes.length; at += 2) {
    const low = bytes[at] as number;
    if (low >= from && low < from + 26 && bytes[at + 1] === 0) bytes[at] = low ^ CASE_BIT;
  }
  return bytes.toString('utf16le');
}

const BEYOND_ASCII = /[\u0080-\uffff]/;

// The library's own versions of these take quadratic time, and its `in` overlooks nulls.
const replacements = [
  celFunc('_+_', [LIST, LIST], LIST, (left, right) => {
    charge((left.size + right.size) / 4);
    return [...left, ...right];
  }),
  celFunc('@in', [STRING, mapType(DYN, DYN)], BOOL, (key, map) => map.get(key) !== undefined),
  // Only declared here. A call with two strings is made by evaluate.ts, so that it can be paused.
  celFunc('matches', [STRING, STRING], BOOL, () => false),
  celMethod('replace', STRING, [STRING, STRING], STRING, function (old, replacement) {
    return replace(this, old, replacement);
  }),
  celMethod('replace', STRING, [STRING, STRING, INT], STRING, function (old, replacement, limit) {
    return replace(this, old, replacement, limit);
  }),
  celMethod('lowerAscii', STRING, [], STRING, function () {
    return BEYOND_ASCII.test(this) ? flipCase(this, 'A') : this.toLowerCase();
  }),
  celMethod('upperAscii', STRING, [], STRING, function () {
    return BEYOND_ASCII.test(this) ? flipCase(this, 'a') : this.toUpperCase();
  }),
];

/** Every function and operator that a filter may call. */
export const FUNCTIONS = celEnv({ funcs: [...strings, ...numbers, ...replacements] }).funcs;

/** `_+_` as people write it: `+`. */
export function displayName(name: string): string {
  return name.replaceAll(/^[_@]|_$/g, '');
}
