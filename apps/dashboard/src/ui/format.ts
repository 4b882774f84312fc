import type { Schemas } from '#sdk';

const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
  ['s', 1000],
] as const;
const JUST_NOW_MS = 5000;

export function formatCount(count: number): string {
  return count.toLocaleString('en', count < 100_000 ? {} : { notation: 'compact', maximumFractionDigits: 1 });
}

export function pluralize(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

export function formatDuration(ms: number): string {
  const [unit, size] = UNITS.find(([, each]) => ms >= each) ?? ['ms', 1];
  return `${(ms / size).toLocaleString('en', { maximumFractionDigits: ms / size < 10 ? 1 : 0 })} ${unit}`;
}

export function formatRunDuration({ createdAt, finishedAt }: Schemas['RunSummary']): string | null {
  return finishedAt && formatDuration(Math.max(0, Date.parse(finishedAt) - Date.parse(createdAt)));
}

export function formatRelative(time: string, now: number): string {
  const ms = Math.abs(Date.parse(time) - now);
  if (ms < JUST_NOW_MS) return 'just now';
  const [unit, size] = UNITS.find(([, each]) => ms >= each) ?? UNITS[3];
  const span = `${Math.floor(ms / size)} ${unit}`;
  return Date.parse(time) < now ? `${span} ago` : `in ${span}`;
}

export function formatTime(time: string): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
}

/** Capitalises an API message, unless it starts with a field name such as `sessionKey`. */
export function sentenceCase(text: string): string {
  return /^[a-z]+[ :,]/.test(text) ? text.charAt(0).toUpperCase() + text.slice(1) : text;
}

/** Undefined if the text is not JSON. */
export function tryParseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
