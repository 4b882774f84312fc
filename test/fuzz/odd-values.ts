import type { Dice } from './dice.js';

/** JSON text that no JavaScript value would be written as. */
export class Raw {
  constructor(readonly text: string) {}
}

export function jsonText(value: unknown): string {
  if (value instanceof Raw) return value.text;
  if (Array.isArray(value)) return `[${value.map(jsonText).join(',')}]`;
  if (!isRecord(value)) return JSON.stringify(value ?? null);
  const members = Object.entries(value).filter(([, each]) => each !== undefined);
  return `{${members.map(([key, each]) => `${JSON.stringify(key)}:${jsonText(each)}`).join(',')}}`;
}

export function isRecord(value: unknown): value is Record<string, any> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Raw);
}

// None of these is an address, alone or joined to another.
export const ODD_TEXTS = [
  ['', ' ', '\0', 'a\0b', '\ud83d', 'a\udc00', '😀', '张三', 'İß', '\ufeff', '\u202e', 'a\r\nb', '\u2028'],
  ['%', '%00', '%ff', '_', '\\', "'", '"', '*', '..', '${a}', '{{a}}', '$&', '(', '{', ','],
  ['__proto__', 'constructor', 'toString', 'null', 'NaN', 'true', '[hidden]'],
].flat();

export const ODD_NUMBERS = [
  ['0', '-0', '-1', '1', '0.5', '1e2', '1e-400', '1e400', '-1e400', '32768', '2147483647', '2147483648'],
  ['-2147483649', '9007199254740991', '9007199254740993', '9223372036854775807', '9223372036854775808'],
  ['9'.repeat(400)],
].flat();

export const ODD_TIMES = [
  ['0000-01-01T00:00:00Z', '0001-01-01T00:00:00Z', '0001-01-01T00:00:00+23:59', '0099-01-01', '1969-12-31T23:59:59Z'],
  ['9999-12-31T23:59:59.999Z', '9999-12-31T23:59:59-23:59', '+275760-09-13T00:00:00Z', '2026-02-30', '2300-01-01'],
].flat();

const nested = (open: string, close: string, depth: number) => `${open.repeat(depth)}1${close.repeat(depth)}`;

const ODD_JSON = [
  ['null', 'true', 'false', '[]', '{}', '[null]', '[[]]', '[{}]', '[""]', '{"":""}', '{"a":1,"a":2}', '{"a":1e400}'],
  ['{"__proto__":{"a":1}}', '{"constructor":"a","toString":1}', '{"\\u0000":"\\u0000"}', '{"\\ud83d":"\\ud83d"}'],
  ['["\\u0000"]', '["\\ud83d"]', `[${'"a",'.repeat(2000)}"a"]`],
  [30, 62, 200, 20_000].flatMap((depth) => [nested('[', ']', depth), nested('{"a":', '}', depth)]),
].flat();

export function oddValue(dice: Dice): unknown {
  return dice.pick([
    () => dice.pick(ODD_TEXTS),
    () => dice.pick(ODD_TEXTS).repeat(dice.pick([60, 250, 3000])),
    () => dice.pick(ODD_TIMES),
    () => new Raw(dice.pick(ODD_NUMBERS)),
    () => new Raw(dice.pick(ODD_JSON)),
    () => new Raw(dice.pick(ODD_JSON)),
  ])();
}

/** A copy in which one value, at any depth, is odd or gone. */
export function withOddValue(value: unknown, dice: Dice): unknown {
  if (typeof value !== 'object' || value === null || value instanceof Raw || dice.oneIn(8)) return oddValue(dice);
  const copy: any = Array.isArray(value) ? [...value] : { ...value };
  const key = dice.pick(Object.keys(copy)) ?? 0;
  copy[key] = dice.oneIn(8) ? undefined : withOddValue(copy[key], dice);
  return copy;
}
