import { celEnv, celFunc, celMethod, CelScalar, listType, mapType } from '@bufbuild/cel';
import { strings } from '@bufbuild/cel/ext';
import { charge, COPIED_PER_STEP, Evaluation, evaluationError, MAX_STEPS, RESERVED_STEPS } from './cost-meter.js';
import { Regex } from './regex.js';

const { BOOL, DOUBLE, DYN, INT, STRING } = CelScalar;
const LIST = listType(DYN);

const STEPS_PER_MS = 2500;
/** A search whose worst case is below this runs without a timeout, which would need a watchdog thread. */
const UNTIMED_STEPS = 25_000;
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

function matches(text: string, pattern: string): boolean {
  const regex = Evaluation.current.regexes.get(pattern) ?? computedRegex(pattern);
  const worstSteps = (text.length * regex.size) / 4;
  const left = Evaluation.current.maxSteps - Evaluation.current.steps;
  // Even a search that is cut short takes a millisecond, which is more than a filter's reserve.
  if (worstSteps > left && Evaluation.current.maxSteps <= RESERVED_STEPS) charge(Infinity);
  const started = performance.now();
  const [found, ms] =
    worstSteps <= UNTIMED_STEPS
      ? [regex.test(text), performance.now() - started]
      : timedSearch(regex, text, 1 + left / STEPS_PER_MS);
  // Charge the measured time, which is usually far below the worst case. Capping it at the worst case keeps a pause of
  // the process from failing a small search.
  charge(found === undefined ? Infinity : Math.min(worstSteps, ms * STEPS_PER_MS));
  return found === true;
}

/** Measures CPU time, and tries again if it got too little, so that a busy machine does not change the result. */
function timedSearch(regex: Regex, text: string, allowedMs: number): [found: boolean | undefined, ms: number] {
  for (let timeoutMs = allowedMs; ; timeoutMs *= 4) {
    const [began, before] = [performance.now(), process.cpuUsage()];
    const found = regex.testWithin(text, timeoutMs);
    const { user, system } = process.cpuUsage(before);
    const ms = Math.min(performance.now() - began, (user + system) / 1000);
    const starved = ms < allowedMs * 0.75 && timeoutMs < allowedMs * 16;
    if (found !== undefined || !starved) return [found, ms];
  }
}

function computedRegex(pattern: string): Regex {
  if (pattern.length > MAX_COMPUTED_PATTERN) {
    throw evaluationError(`a pattern that is not a literal can be at most ${MAX_COMPUTED_PATTERN} characters`);
  }
  // Compiling cannot be cut short, and its cost is known only afterwards.
  if (Evaluation.current.maxSteps <= RESERVED_STEPS) charge(Infinity);
  try {
    const regex = new Regex(pattern);
    charge(200 + regex.size * 10);
    return regex;
  } catch {
    charge(MAX_STEPS / 4);
    throw evaluationError('"matches" was given an invalid pattern');
  }
}

function replace(text: string, old: string, replacement: string, limit = -1n): string {
  let left = limit < 0n ? Infinity : Number(limit);
  return text.replaceAll(old, () => {
    charge((4 + replacement.length) / COPIED_PER_STEP);
    return left-- > 0 ? replacement : old;
  });
}

// The library's own versions of these take quadratic time or compile on every call, and its `in` overlooks nulls.
const replacements = [
  celFunc('_+_', [LIST, LIST], LIST, (left, right) => {
    charge((left.size + right.size) / 4);
    return [...left, ...right];
  }),
  celFunc('@in', [STRING, mapType(DYN, DYN)], BOOL, (key, map) => map.get(key) !== undefined),
  celFunc('matches', [STRING, STRING], BOOL, matches),
  celMethod('matches', STRING, [STRING], BOOL, function (pattern) {
    return matches(this, pattern);
  }),
  celMethod('replace', STRING, [STRING, STRING], STRING, function (old, replacement) {
    return replace(this, old, replacement);
  }),
  celMethod('replace', STRING, [STRING, STRING, INT], STRING, function (old, replacement, limit) {
    return replace(this, old, replacement, limit);
  }),
  celMethod('lowerAscii', STRING, [], STRING, function () {
    return this.replaceAll(/[^\u0080-\uffff]+/g, (ascii) => ascii.toLowerCase());
  }),
  celMethod('upperAscii', STRING, [], STRING, function () {
    return this.replaceAll(/[^\u0080-\uffff]+/g, (ascii) => ascii.toUpperCase());
  }),
];

/** Every function and operator that a filter may call. */
export const FUNCTIONS = celEnv({ funcs: [...strings, ...numbers, ...replacements] }).funcs;

/** `_+_` as people write it: `+`. */
export function displayName(name: string): string {
  return name.replaceAll(/^[_@]|_$/g, '');
}
