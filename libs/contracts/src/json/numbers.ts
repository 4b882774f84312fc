import { decodeString, endOfLiteral, endOfString, kindAt, QUOTE, walk } from './scan.js';

/** A number as its significant digits (with any sign; empty for zero) times ten to a power. */
interface Decimal {
  digits: string;
  /** The exponent as written. It may have any length, so it stays text until it is needed. */
  exponent: string;
  shift: number;
}

/** A number with more trailing zeros than this, such as `1e999999999`, is read as Infinity and not as a huge bigint. */
const MAX_EXPANDED_ZEROS = 1000;

function parseDecimal(token: string): Decimal {
  const [mantissa = '', exponent = '0'] = token.split(/e/i);
  const [whole = '', fraction = ''] = mantissa.split('.');
  const all = whole + fraction;
  const first = all.search(/[1-9]/);
  if (first === -1) return { digits: '', exponent: '0', shift: 0 };
  let end = all.length;
  while (all[end - 1] === '0') end--;
  const sign = token.startsWith('-') ? '-' : '';
  return { digits: sign + all.slice(first, end), exponent, shift: all.length - end - fraction.length };
}

/** Whether two number tokens have the same decimal value, with no rounding. */
export function sameNumber(left: string, right: string): boolean {
  if (left === right) return true;
  if (Number(left) !== Number(right)) return false;
  const a = parseDecimal(left);
  const b = parseDecimal(right);
  return a.digits === b.digits && BigInt(a.exponent) + BigInt(a.shift) === BigInt(b.exponent) + BigInt(b.shift);
}

/** A number, or a bigint for an integer that a double would round. */
export function readNumber(token: string): number | bigint {
  const number = Number(token);
  if (Math.abs(number) <= Number.MAX_SAFE_INTEGER) return number;
  if (!/[.e]/i.test(token)) return BigInt(token);
  if (Number.isFinite(number) && sameNumber(token, String(number))) return number;
  const { digits, exponent, shift } = parseDecimal(token);
  const zeros = Number(exponent) + shift;
  return zeros >= 0 && zeros <= MAX_EXPANDED_ZEROS ? BigInt(digits) * 10n ** BigInt(zeros) : number;
}

/** Whether some number is past 2^53, where JSON.parse may round an integer. */
export function hasLargeNumber(text: string): boolean {
  if (text.charCodeAt(0) === QUOTE) return false;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = endOfString(text, at) - 1;
    else if (code >= 0x30 && code <= 0x39) {
      const end = endOfLiteral(text, at);
      if (isLarge(text, at, end)) return true;
      at = end - 1;
    }
  }
  return false;
}

function isLarge(text: string, start: number, end: number): boolean {
  let suspect = end - start > 15;
  for (let at = start + 1; at < end && !suspect; at++) suspect = text.charCodeAt(at) > 0x39;
  return suspect && Number(text.slice(start, end)) > Number.MAX_SAFE_INTEGER;
}

type Container = unknown[] | Record<string, unknown>;

/** What JSON.parse gives, except that large integers are bigints. */
export function parseWithBigInts(text: string): unknown {
  const root: unknown[] = [];
  const open: Container[] = [];
  let parent: Container = root;
  let key = '';
  const add = (value: unknown): void => {
    if (Array.isArray(parent)) parent.push(value);
    else if (key !== '__proto__') parent[key] = value;
    else Object.defineProperty(parent, key, { value, enumerable: true, writable: true, configurable: true });
  };
  walk(text, {
    open(kind) {
      const container = kind === 'object' ? {} : [];
      add(container);
      open.push(parent);
      parent = container;
    },
    close() {
      parent = open.pop() ?? root;
    },
    key(token) {
      key = decodeString(token);
    },
    scalar(start, end) {
      const token = text.slice(start, end);
      add(kindAt(text, start) === 'number' ? readNumber(token) : JSON.parse(token));
    },
  });
  return root[0];
}
