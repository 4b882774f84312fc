import type { IngestContext } from './ingest-context.js';

const SESSIONS_AT_ONCE = 16;

/** Runs a step for each event of a batch: a session's events in order, and several sessions side by side. */
export async function bySession(
  contexts: IngestContext[],
  step: (context: IngestContext) => Promise<void>,
): Promise<void> {
  if (contexts.length === 1) return step(contexts[0] as IngestContext);
  const lines = new Map<unknown, IngestContext[]>();
  for (const context of contexts) {
    const key = context.validated.event.sessionKey ?? context;
    const line = lines.get(key);
    if (line) line.push(context);
    else lines.set(key, [context]);
  }
  const remaining = lines.values();
  const work = async (): Promise<void> => {
    for (const line of remaining) for (const context of line) await step(context);
  };
  await Promise.all(Array.from({ length: Math.min(SESSIONS_AT_ONCE, lines.size) }, work));
}
