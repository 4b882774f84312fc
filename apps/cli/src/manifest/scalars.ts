import type { Expectation } from './expectation.js';

const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;
const GROUPED_DIGITS = /^\d+(?:_\d+)+$/;
const TRUE = /^(?:true|yes|on)$/i;
const FALSE = /^(?:false|no|off)$/i;

/** The JSON for a value written as `text`, which YAML alone would read as a `parsedAs`. */
export function scalarJson(text: string, parsedAs: string, expected: Expectation): string {
  const quoted = JSON.stringify(text);
  if (expected.allows('string')) return quoted;
  const word = text.trim();
  if (expected.allows('boolean')) return TRUE.test(word) || FALSE.test(word) ? String(TRUE.test(word)) : quoted;
  if (expected.allows('integer') || expected.allows('number')) {
    const digits = GROUPED_DIGITS.test(word) ? word.replaceAll('_', '') : word;
    return numberIn(digits.replace(/^\+/, '').replace(/^(-?)0+(?=\d)/, '$1')) ?? quoted;
  }
  if (parsedAs === 'boolean') return String(TRUE.test(word));
  // In free-form data, 007, +4420 and 0x1F stay text: as numbers they would lose what was written.
  return (parsedAs === 'number' ? numberIn(word) : undefined) ?? quoted;
}

function numberIn(text: string): string | undefined {
  const number = text.replace(/^(-?)\./, (_, sign: string) => `${sign}0.`);
  return JSON_NUMBER.test(number) ? number : undefined;
}
