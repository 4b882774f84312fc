import { Problem } from '#contracts';

/** Retrying would fail in the same way. */
export function isPermanentProblem(error: unknown): error is Problem {
  return error instanceof Problem && error.retryAfterSeconds === undefined;
}

/** For optional work, such as a status reply to a channel that may have been deleted. */
export async function bestEffort(work: Promise<unknown>): Promise<void> {
  await work.catch((error: unknown) => {
    if (!isPermanentProblem(error)) throw error;
  });
}
