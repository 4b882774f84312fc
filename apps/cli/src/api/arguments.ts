import { InvalidArgumentError } from 'commander';
import { parseDuration } from '#contracts/display';

/** In milliseconds. A bare number is seconds. */
export function duration(typed: string): number {
  const given = typed.trim();
  const ms = parseDuration(/^[\d.]+$/.test(given) ? `${given}s` : given);
  if (ms === undefined) throw new InvalidArgumentError('Give a length of time such as 30s, 5m, 2h or 1d.');
  return ms;
}

/** A length of time back from now becomes a time; the server judges anything else. */
export function moment(typed: string): string {
  // 20261201T0900Z also has that shape.
  if (/^\d{8}T/i.test(typed.trim()) || !/^(?:[\d.]+ ?[a-z]+ ?)+$/i.test(typed.trim())) return typed.trim();
  return new Date(Math.max(0, Date.now() - duration(typed))).toISOString();
}

export function wholeNumber(min: number, max: number): (typed: string) => number {
  return (typed) => {
    if (/^\d+$/.test(typed.trim()) && Number(typed) >= min && Number(typed) <= max) return Number(typed);
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}
