import { randomId } from './random-id.js';

// Node 20 has neither JSON.rawJSON nor a reviver's source text. So a large integer crosses JSON.parse and
// JSON.stringify as a string that starts with a random mark, which no text of the user's can foresee.

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const LONG_INTEGER = /^-?\d{16,}$/;

/** `JSON.parse`, except that an integer past 2^53 is a bigint. */
export function parseJson(text: string): unknown {
  const rounded: unknown = JSON.parse(text);
  if (!/\d{16}/.test(text)) return rounded;
  const mark = randomId();
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    LONG_INTEGER.test(token) && !Number.isSafeInteger(Number(token)) ? `"${mark}${token}"` : token,
  );
  if (marked.length === text.length) return rounded;
  return JSON.parse(marked, (_, value: unknown) =>
    typeof value === 'string' && value.startsWith(mark) ? BigInt(value.slice(mark.length)) : value,
  );
}

/** `JSON.stringify`, except that a bigint is written as its digits, and what has no JSON as `null`. */
export function stringifyJson(value: unknown): string {
  let mark: string | undefined;
  const text: string | undefined = JSON.stringify(value, function (this: Record<string, unknown>, key, each: unknown) {
    // Read from the holder, since many programs give BigInt a toJSON that makes a string.
    const original = typeof each === 'string' && typeof this[key] === 'bigint' ? this[key] : each;
    return typeof original === 'bigint' ? `${(mark ??= randomId())}${original}` : each;
  });
  if (text === undefined) return 'null';
  return mark ? text.replace(new RegExp(`"${mark}(-?\\d+)"`, 'g'), '$1') : text;
}
