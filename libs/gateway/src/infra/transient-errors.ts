import { Problem } from '#contracts';
import { isDatabaseUnavailable } from '#platform';

/** The database is away or a queue is full. */
export function isTransient(error: unknown): boolean {
  return error instanceof Problem ? error.status === 429 || error.status === 503 : isDatabaseUnavailable(error);
}
