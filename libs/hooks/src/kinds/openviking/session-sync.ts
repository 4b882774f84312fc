import { setTimeout as sleep } from 'node:timers/promises';
import type { Diagnostics } from '../../outcome.js';
import type { NewMessage, OpenVikingClient } from './client.js';
import { OpenVikingError } from './transport.js';

/** What one event asks of its session. With neither a message nor a commit, it is passed over. */
export interface SyncStep {
  eventId: string;
  message?: NewMessage;
  commits: boolean;
}

/** OpenViking will never take this message. */
export class RefusedMessage extends OpenVikingError {}

/** Carries out the steps of one attempt in order, and knows how far it got when one fails. */
export class SessionSync {
  /** How many steps, from the first, need nothing more. */
  done = 0;
  diagnostics: Diagnostics = {};
  #stored = new Set<string>();

  constructor(
    private readonly client: OpenVikingClient,
    private readonly sessionId: string,
    private readonly steps: readonly SyncStep[],
  ) {}

  async run(uncertain: boolean): Promise<void> {
    if (uncertain) {
      // Report what is already stored as delivered before sending more, so that a later failure does not count against
      // it.
      if (await this.#skipStored()) return;
      // Send the first step alone, in case a later one is what makes the server fail.
      await this.#advance(1);
    }
    while (this.done < this.steps.length) await this.#advance(this.steps.length);
  }

  async #skipStored(): Promise<boolean> {
    const ids = this.steps.filter(({ message }) => message).map(({ eventId }) => eventId);
    if (ids.length > 0) this.#stored = await findStoredEvents(this.client, this.sessionId, ids);
    for (const [index, { eventId, message }] of this.steps.entries()) {
      if (this.#stored.has(eventId)) this.done = index + 1;
      else if (message) break;
    }
    if (this.done > 0)
      this.diagnostics = { response: Buffer.from('OpenViking already had this; it was not sent again.') };
    return this.done > 0;
  }

  /** Makes the next commit, or adds the messages before it, up to the step `limit`. */
  async #advance(limit: number): Promise<void> {
    const commit = this.steps.findIndex(({ commits }, index) => commits && index >= this.done);
    if (commit !== this.done) return this.#add(commit === -1 ? limit : Math.min(commit, limit));
    this.diagnostics = await this.client.commit(this.sessionId);
    this.done++;
  }

  /** A refused request adds nothing, so halving it finds the message at fault and delivers those before it. */
  async #add(end: number): Promise<void> {
    const steps = this.steps.slice(this.done, end);
    const messages = steps.flatMap(({ eventId, message }) => (message && !this.#stored.has(eventId) ? [message] : []));
    try {
      if (messages.length > 0) this.diagnostics = await this.client.addMessages(this.sessionId, messages);
      this.done = end;
    } catch (error) {
      if (!refusesContent(error)) throw error;
      if (steps.length === 1) {
        // Missing account headers are a 400 as well. If so this throws, and the message is kept for a retry.
        await this.client.context(this.sessionId, 0);
        throw new RefusedMessage(error.message, error.details);
      }
      await this.#add(this.done + (steps.length >> 1));
      await this.#add(end);
    }
  }
}

function refusesContent(error: unknown): error is OpenVikingError {
  if (!(error instanceof OpenVikingError)) return false;
  // Since 0.5, a text with more secrets than the server will mask gets the status of a rate limit.
  return [400, 413, 422].includes(error.status ?? 0) || (error.status === 429 && /Content exceeds/.test(error.message));
}

/** Time for an earlier request that is still in flight to reach the session's lock. */
const SETTLE_MS = 500;

/** Which of these events the session has, after an attempt whose result is unknown. */
async function findStoredEvents(client: OpenVikingClient, sessionId: string, ids: string[]): Promise<Set<string>> {
  const stored = await searchHistory(client, sessionId, ids);
  if (stored.has(ids[0] as string)) return stored;
  // The server carries on with a request whose sender has gone.
  await sleep(Math.max(0, Math.min(SETTLE_MS, client.remainingMs / 4)));
  await client.awaitWrites(sessionId);
  return searchHistory(client, sessionId, ids);
}

/** Reads from the newest back, so that a commit in between moves nothing out of sight. */
async function searchHistory(client: OpenVikingClient, sessionId: string, ids: string[]): Promise<Set<string>> {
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
