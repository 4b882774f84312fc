import { parseDuration } from '#contracts/display';

export { writeDuration } from '#contracts/display';

/** What is wrong with what was typed. Its message is for the user. */
export class Mistyped extends Error {}

const GROUPED_DIGITS = /(?<![\d.,])[1-9]\d{0,2}(?:[, _]\d{3})+(?!\d)/g;
const SEPARATOR = /[,，、\r\n]/;
const LIST_ITEM = /[^\S\r\n]*("(?:[^"\\]|\\.)*")[^\S\r\n]*(?=[,，、\r\n]|$)|[^,，、\r\n]+/g;

/** With ASCII digits, and without the marks between thousands. */
function normalizeDigits(text: string): string {
  const ascii = text.normalize('NFKC').replaceAll('−', '-').replaceAll('。', '.').trim();
  return ascii.replace(GROUPED_DIGITS, (digits) => digits.replace(/\D/g, ''));
}

/** The number as JSON text, with every digit. */
export function readNumber(text: string, whole: boolean): string {
  const [, sign, digits, fraction = '', exponent = ''] =
    /^([+-]?)(\d*)(\.\d+)?(e[+-]?\d+)?$/i.exec(normalizeDigits(text)) ?? [];
  if (!digits && !fraction) throw new Mistyped(`"${text.trim()}" is not a number.`);
  const number = `${sign === '-' ? '-' : ''}${BigInt(digits || 0)}${fraction}${exponent}`;
  if (whole && !Number.isInteger(Number(number))) throw new Mistyped('Give a whole number.');
  return number;
}

/** In milliseconds, which is also what a bare number means. */
export function readDuration(text: string): number {
  const given = normalizeDigits(text);
  const ms = /^\d+$/.test(given) ? Number(given) : parseDuration(given);
  if (ms === undefined) throw new Mistyped(`"${text.trim()}" is not a time such as 500 ms, 30 s, 5 min, 2 h or 1 d.`);
  return ms;
}

/** An id stays text, so that no digit is lost. */
export function readId(text: string): string {
  const ascii = text.normalize('NFKC').trim();
  return /^-?\d+$/.test(ascii) ? ascii : text.trim();
}

/** Items lie between commas or line ends. One that holds a comma is in double quotes. */
export function readList(text: string): string[] {
  return [...text.matchAll(LIST_ITEM)]
    .filter(([item]) => item.trim())
    .map(([item, quoted]) => (quoted ? (JSON.parse(readJson(quoted)) as string) : item.trim()));
}

export function writeList(items: string[]): string {
  const isPlain = (item: string): boolean => /^[^"]/.test(item) && item === item.trim() && !SEPARATOR.test(item);
  return items.map((item) => (isPlain(item) ? item : JSON.stringify(item))).join(', ');
}

/** The same text, once it is known to be JSON. */
export function readJson(text: string): string {
  try {
    JSON.parse(text.trim());
    return text.trim();
  } catch (error) {
    throw new Mistyped(`This is not JSON: ${(error as Error).message}`);
  }
}
