import { InvalidArgumentError } from 'commander';

const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** In milliseconds. A bare number is seconds. */
export function duration(typed: string): number {
  const [, amount, unit = 's'] = /^(\d+(?:\.\d+)?) ?(ms|s|m|h|d)?$/.exec(typed.trim().toLowerCase()) ?? [];
  if (!amount) throw new InvalidArgumentError('Give a length of time such as 30s, 5m, 2h or 1d.');
  return Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS];
}

/** A length of time back from now becomes a time; the server judges anything else. */
export function moment(typed: string): string {
  if (!/^[\d.]+ ?[a-z]+$/i.test(typed.trim())) return typed.trim();
  return new Date(Math.max(0, Date.now() - duration(typed))).toISOString();
}

export function wholeNumber(min: number, max: number): (typed: string) => number {
  return (typed) => {
    if (/^\d+$/.test(typed.trim()) && Number(typed) >= min && Number(typed) <= max) return Number(typed);
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}
