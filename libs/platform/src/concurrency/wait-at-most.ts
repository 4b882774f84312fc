import { orTimeout } from '#contracts';

/** Waits for the work, but no longer than this. For clean-up whose other end may never answer. */
export async function waitAtMost(ms: number, work: Promise<unknown>): Promise<void> {
  await orTimeout(work, ms);
}
