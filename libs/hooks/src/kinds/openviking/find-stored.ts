import { setTimeout as sleep } from 'node:timers/promises';
import type { OpenVikingClient } from './client.js';

/** For a request that has yet to reach the session's lock. */
const SETTLE_MS = 500;

/** Which of these events the session has, after an attempt whose result is unknown. */
export async function findStored(client: OpenVikingClient, sessionId: string, ids: string[]): Promise<Set<string>> {
  const stored = await search(client, sessionId, ids);
  if (stored.has(ids[0] as string)) return stored;
  // The server carries on with a request whose sender has gone.
  await sleep(Math.max(0, Math.min(SETTLE_MS, client.remainingMs / 4)));
  await client.awaitWrites(sessionId);
  return search(client, sessionId, ids);
}

/** Reads from the newest back, so that a commit in between moves nothing out of sight. */
async function search(client: OpenVikingClient, sessionId: string, ids: string[]): Promise<Set<string>> {
  const stored = new Set<string>();
  const oldest = ids.toSorted()[0] as string;
  let { messages = [], archives = 0 } = (await client.context(sessionId)) ?? {};
  for (;;) {
    const sources = messages.flatMap((message) => message.source_message_ids ?? []);
    for (const id of sources) if (ids.includes(id)) stored.add(id);
    // Event ids sort by time, so nothing that is wanted lies before an older one.
    const first = sources.find((id) => String(id).startsWith('evt_'));
    if (stored.size === ids.length || archives <= 0 || (first !== undefined && first < oldest)) return stored;
    messages = await client.archive(sessionId, archives--);
  }
}
