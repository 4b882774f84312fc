import { parseDuration } from '#contracts/display';

export { writeDuration } from '#contracts/display';

/** Invalid input. The message is shown to the user. */
export class InvalidInputError extends Error {}

const GROUPED_DIGITS = /(?<![\d.,])[1-9]\d{0,2}(?:[, _]\d{3})+(?!\d)/g;
const SEPARATOR = /[,，、\r\n]/;
const LIST_ITEM = /[^\S\r\n]*("(?:[^"\\]|\\.)*")[^\S\r\n]*(?=[,，、\r\n]|$)|[^,，、\r\n]+/g;

/** Converts to ASCII digits, and removes thousands separators. */
function normalizeDigits(text: string): string {
  const ascii = text.normalize('NFKC').replaceAll('−', '-').replaceAll('。', '.').trim();
  return ascii.replace(GROUPED_DIGITS, (digits) => digits.replace(/\D/g, ''));
}

/** Returns JSON text, so that no digit is lost. */
export function readNumber(text: string, whole: boolean): string {
  const [, sign, digits, fraction = '', exponent = ''] =
    /^([+-]?)(\d*)(\.\d+)?(e[+-]?\d+)?$/i.exec(normalizeDigits(text)) ?? [];
  if (!digits && !fraction) throw new InvalidInputError(`"${text.trim()}" is not a number.`);
  const number = `${sign === '-' ? '-' : ''}${BigInt(digits || 0)}${fraction}${exponent}`;
  if (whole && !Number.isInteger(Number(number))) throw new InvalidInputError('Give a whole number.');
  return number;
}

/** Returns milliseconds, which is also the unit of a bare number. */
export function readDuration(text: string): number {
  const given = normalizeDigits(text);
  const ms = /^\d+$/.test(given) ? Number(given) : parseDuration(given);
  if (ms === undefined)
    throw new InvalidInputError(`"${text.trim()}" is not a time such as 500 ms, 30 s, 5 min, 2 h or 1 d.`);
  return ms;
}

/** An id stays text, so that no digit is lost. */
export function readId(text: string): string {
  const ascii = text.normalize('NFKC').trim();
  return /^-?\d+$/.test(ascii) ? ascii : text.trim();
}

/** Items are separated by commas or line breaks. An item that contains a comma goes in double quotes. */
export function readList(text: string): string[] {
  return [...text.matchAll(LIST_ITEM)]
    .filter(([item]) => item.trim())
    .map(([item, quoted]) => (quoted ? (JSON.parse(readJson(quoted)) as string) : item.trim()));
}

export function writeList(items: string[]): string {
  const isPlain = (item: string): boolean => /^[^"]/.test(item) && item === item.trim() && !SEPARATOR.test(item);
  return items.map((item) => (isPlain(item) ? item : JSON.stringify(item))).join(', ');
}

/** Validates JSON text, and returns it trimmed. */
export function readJson(text: string): string {
  try {
    JSON.parse(text.trim());
    return text.trim();
  } catch (error) {
    throw new InvalidInputError(`This is not JSON: ${(error as Error).message}`);
  }
}
