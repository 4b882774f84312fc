import { createHash, timingSafeEqual } from 'node:crypto';

/** A constant-time comparison. Nothing matches a secret that is not set. */
export function matchesSecret(given: unknown, secret: string | undefined): boolean {
  return typeof given === 'string' && !!secret && timingSafeEqual(digest(given), digest(secret));
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
