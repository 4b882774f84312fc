import { IsBoolean, IsInt, IsNumber, Max, Min } from 'class-validator';
import { type Check, keywords, type Rule } from './rule.js';

export interface Range {
  min?: number;
  max?: number;
}

const NUMBER = /^[+-]?\d+(?:\.\d+)?$/;
const FLAGS = new Map([
  ['true', true],
  ['false', false],
]);

function numberRule(type: 'integer' | 'number', isType: Check, range: Range, bound: number): Rule {
  const { min = -bound, max = bound } = range;
  return {
    checks: [
      isType,
      { constraint: (options) => Min(min, options), message: `must be at least ${min}`, accepts: (n) => n >= min },
      { constraint: (options) => Max(max, options), message: `must be at most ${max}`, accepts: (n) => n <= max },
    ],
    read: (input) => (input.kind === 'number' ? Number(input.text) : input.value),
    fromQuery: (text) => (NUMBER.test(text.trim()) ? Number(text) : text),
    schema: (strict) =>
      strict && type === 'integer'
        ? { type, minimum: min, maximum: max }
        : keywords({ type, minimum: range.min, maximum: range.max }),
  };
}

export function integerRule(range: Range = {}): Rule {
  const isInteger: Check = { constraint: IsInt, message: 'must be a whole number', accepts: Number.isInteger };
  return numberRule('integer', isInteger, range, Number.MAX_SAFE_INTEGER);
}

export function decimalRule(range: Range = {}): Rule {
  const isNumber: Check = {
    constraint: (options) => IsNumber({}, options),
    message: 'must be a number',
    accepts: Number.isFinite,
  };
  return numberRule('number', isNumber, range, Number.MAX_VALUE);
}

export function flagRule(): Rule {
  return {
    checks: [
      { constraint: IsBoolean, message: 'must be true or false', accepts: (value) => typeof value === 'boolean' },
    ],
    fromQuery: (text) => FLAGS.get(text.toLowerCase()) ?? text,
    schema: () => ({ type: 'boolean' }),
  };
}
