import { randomInt } from 'node:crypto';

// After the prefix come 10 characters of time in milliseconds, 8 random ones, and 8 of a counter with a random start.
const ALPHABET = '0123456789abcdefghjkmnpqrstvwxyz';
const PAIRS = Array.from({ length: 1024 }, (_, bits) => ALPHABET.charAt(bits >> 5) + ALPHABET.charAt(bits & 31));
const BODY = /^[0-7][0-9a-hjkmnp-tv-z]{25}$/;
const LENGTH = 26;
const TIME_LENGTH = 10;
const MAX_TIME = 2 ** 48 - 1;

let lastTime = -1;
let head = '';
let counter = 0;

function encode(value: number, length: number): string {
  let text = '';
  for (let rest = value, left = length; left > 0; left -= 2) {
    const higher = Math.floor(rest / 1024);
    text = `${PAIRS[rest - higher * 1024]}${text}`;
    rest = higher;
  }
  return text;
}

function withUnderscore(prefix: string): string {
  return prefix.endsWith('_') ? prefix : `${prefix}_`;
}

/** `newId('evt')` is `evt_` and 26 characters. Ids sort by time, and always rise within a process. */
export function newId(prefix: string): string {
  const now = Date.now();
  // While the clock stands still or goes back, the counter alone keeps the order.
  if (now > lastTime) {
    lastTime = now;
    head = encode(now, TIME_LENGTH) + encode(randomInt(2 ** 40), 8);
    counter = randomInt(2 ** 39);
  }
  return withUnderscore(prefix) + head + encode(counter++, 8);
}

/** The lowest id of an instant: a bound for a range of time. */
export function firstIdAt(prefix: string, ms: number): string {
  return (
    withUnderscore(prefix) + encode(Math.min(Math.max(Math.floor(ms), 0), MAX_TIME), TIME_LENGTH).padEnd(LENGTH, '0')
  );
}

export function timeOfId(id: string): Date {
  let ms = 0;
  for (const character of id.slice(-LENGTH, TIME_LENGTH - LENGTH)) ms = ms * 32 + ALPHABET.indexOf(character);
  return new Date(ms);
}

/** Matches the ids that `isId` accepts. It has no anchors, so that it can be part of a larger pattern. */
export function idPattern(prefix: string): RegExp {
  return new RegExp(withUnderscore(prefix) + BODY.source.slice(1, -1));
}

export function isId(prefix: string, text: string): boolean {
  const opening = withUnderscore(prefix);
  return text.startsWith(opening) && BODY.test(text.slice(opening.length));
}
