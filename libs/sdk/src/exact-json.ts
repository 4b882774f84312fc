import { isInteger, parse, type ParseOptions } from 'lossless-json';
import { randomId } from './random-id.js';

const LARGE_INTEGERS_AS_BIGINTS: ParseOptions = {
  parseNumber: (text) => (isInteger(text) && !Number.isSafeInteger(Number(text)) ? BigInt(text) : Number(text)),
  // The last one wins, as in JSON.parse.
  onDuplicateKey: ({ newValue }) => newValue,
};

/** `JSON.parse`, except that an integer past 2^53 is a bigint. */
export function parseJson(text: string): unknown {
  // The built-in parser is much faster, and its value is exact unless a number starts with 16 digits or more.
  const value: unknown = JSON.parse(text);
  return /(?:^|[\s:,[])-?\d{16}/.test(text) ? parse(text, null, LARGE_INTEGERS_AS_BIGINTS) : value;
}

/**
 * `JSON.stringify`, except that a bigint is written as its digits, and a value that has no JSON as `null`.
 *
 * The `stringify` of lossless-json does not detect cycles, and a guarded tool may return any object. So each bigint
 * goes through `JSON.stringify` as a string with a random prefix, which is then removed together with the quotes.
 */
export function stringifyJson(value: unknown): string {
  let prefix: string | undefined;
  const text: string | undefined = JSON.stringify(value, function (this: Record<string, unknown>, key, each: unknown) {
    // Read from the holder, since many programs give BigInt a toJSON that makes a string.
    const original = typeof each === 'string' && typeof this[key] === 'bigint' ? this[key] : each;
    return typeof original === 'bigint' ? `${(prefix ??= randomId())}${original}` : each;
  });
  if (text === undefined) return 'null';
  return prefix ? text.replace(new RegExp(`"${prefix}(-?\\d+)"`, 'g'), '$1') : text;
}
