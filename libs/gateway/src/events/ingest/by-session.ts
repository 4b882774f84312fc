import type { Passage } from './passage.js';

const SESSIONS_AT_ONCE = 16;

/** Runs a step for each event of a batch: a session's events in order, and several sessions side by side. */
export async function bySession(passages: Passage[], step: (passage: Passage) => Promise<void>): Promise<void> {
  if (passages.length === 1) return step(passages[0] as Passage);
  const lines = new Map<unknown, Passage[]>();
  for (const passage of passages) {
    const key = passage.arrival.event.sessionKey ?? passage;
    const line = lines.get(key);
    if (line) line.push(passage);
    else lines.set(key, [passage]);
  }
  const remaining = lines.values();
  const work = async (): Promise<void> => {
    for (const line of remaining) for (const passage of line) await step(passage);
  };
  await Promise.all(Array.from({ length: Math.min(SESSIONS_AT_ONCE, lines.size) }, work));
}
