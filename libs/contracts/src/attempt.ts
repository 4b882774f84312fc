/** Returns undefined if `work` throws. For a file, a process or a text that may be gone, or not what is expected. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
