import { Problem } from '#contracts';

/** Trying again would be refused again. */
export function isRefusal(error: unknown): error is Problem {
  return error instanceof Problem && error.retryAfterSeconds === undefined;
}

/** For what a message can do without, such as a word to a channel that is gone. */
export async function ifPossible(work: Promise<unknown>): Promise<void> {
  await work.catch((error: unknown) => {
    if (!isRefusal(error)) throw error;
  });
}
