import type { Json } from './json/json.js';

/** A session's user. A number and its digits as text are the same user. */
export function userIdOf(metadata: Json): string | null {
  const value = metadata.get('userId')?.value;
  if (typeof value !== 'string' && typeof value !== 'number' && typeof value !== 'bigint') return null;
  const userId = String(value);
  return userId.trim() === '' ? null : userId;
}
