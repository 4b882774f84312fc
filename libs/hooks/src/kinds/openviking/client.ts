import type { Json } from '#contracts';
import type { Evidence } from '../../outcome.js';
import { OpenVikingError, unlessMissing } from './openviking-error.js';
import { type OpenVikingOptions, Transport } from './transport.js';

export const MAX_MESSAGES = 100;

/** Far more than a batch can hold, and the budget is spent on the newest messages first. */
const CONTEXT_TOKENS = 4_000_000;
const HISTORY_BYTES = 32 * 1024 * 1024;
const MAX_QUERY_LENGTH = 2000;

export interface ToolPart {
  type: 'tool';
  tool_id: string;
  tool_name: string;
  tool_input?: Json;
  tool_output: string;
  tool_status: 'running' | 'completed' | 'error';
}

export type NewMessage = { role: string; created_at: string; peer_id?: string; source_message_ids: string[] } & (
  | { content: string }
  | { parts: ToolPart[] }
);

export interface StoredMessage {
  source_message_ids?: string[] | null;
}

export interface Memory {
  uri: string;
  text: string;
  score: number;
}

interface Found {
  entries?: (Memory & { origin?: string })[];
  stats?: { retrieval_errors?: string[] };
}

/** The calls that Hookline makes to OpenViking 0.4. Make one for each task: they share its `timeoutMs`. */
export class OpenVikingClient {
  readonly #transport: Transport;

  constructor(options: OpenVikingOptions) {
    this.#transport = new Transport(options);
  }

  get remainingMs(): number {
    return this.#transport.remainingMs;
  }

  /** Throws unless the server takes this connection's key and account. */
  async checkAccess(): Promise<Evidence> {
    return (await this.#transport.call({ method: 'GET', path: '/system/status' })).evidence();
  }

  /** Adds all of them or none, and makes the session if it is new. */
  async addMessages(sessionId: string, messages: NewMessage[]): Promise<Evidence> {
    const path = `/sessions/${sessionId}/messages/batch`;
    return (await this.#transport.call({ method: 'POST', path, body: { messages } })).evidence();
  }

  /** Archives the session's messages and starts extracting memories. With none, it does nothing. */
  async commit(sessionId: string): Promise<Evidence> {
    try {
      const path = `/sessions/${sessionId}/commit`;
      return (await this.#transport.call({ method: 'POST', path, body: {}, repeatable: true })).evidence();
    } catch (error) {
      // A wrong path is a 404 too, but does not speak of a session.
      const noSession = error instanceof OpenVikingError && error.status === 404 && /session/i.test(error.message);
      if (noSession) return error.details.evidence ?? {};
      throw error;
    }
  }

  /** The messages that no finished commit has taken, and the number of archives. Undefined: no such session. */
  async context(
    sessionId: string,
    tokens = CONTEXT_TOKENS,
  ): Promise<{ messages: StoredMessage[]; archives: number } | undefined> {
    const context = await this.#read<{ messages?: StoredMessage[]; stats?: { totalArchives?: number } }>(
      `/sessions/${sessionId}/context?token_budget=${tokens}`,
    );
    return context && { messages: listIn(context.messages), archives: Number(context.stats?.totalArchives) || 0 };
  }

  /** Archives are numbered from 1. */
  async archive(sessionId: string, number: number): Promise<StoredMessage[]> {
    const name = `archive_${String(number).padStart(3, '0')}`;
    const archive = await this.#read<{ messages?: StoredMessage[] }>(`/sessions/${sessionId}/archives/${name}`);
    if (archive) return listIn(archive.messages);
    // That route hides an archive whose extraction failed or is still running, but its file can be read.
    const uri = `viking://session/${sessionId}/history/${name}/messages.jsonl`;
    const file = (await this.#read<string>(`/content/read?uri=${encodeURIComponent(uri)}`)) ?? '';
    try {
      return listIn(JSON.parse(`[${file.split('\n').filter(Boolean).join(',')}]`));
    } catch {
      throw new OpenVikingError(`OpenViking's ${name} of this session cannot be read`);
    }
  }

  /**
   * Returns once the write that holds the session's lock has ended. Clearing its default tags, which Hookline never
   * sets, is the one call that takes that lock and changes nothing.
   */
  async awaitWrites(sessionId: string): Promise<void> {
    const body = { memory_extraction_config: { events: { tags: [] } } };
    await this.#transport
      .call({ method: 'PATCH', path: `/sessions/${sessionId}/config`, body, repeatable: true })
      .catch(unlessMissing);
  }

  /** One speaker's memories that bear on the query, the best first. */
  async recall(peerId: string, query: string, limit = 10): Promise<Memory[]> {
    const { result } = await this.#transport.call<Found>({
      method: 'POST',
      path: '/search/search',
      headers: { 'x-openviking-actor-peer': peerId },
      body: {
        query: query.slice(0, MAX_QUERY_LENGTH),
        mode: 'context',
        peer_scope: 'actor',
        context_type: 'memory',
        query_expansion: 'off',
        limit: limit * 2,
        max_tokens: 4000,
      },
      repeatable: true,
    });
    const entries = listIn(result.entries);
    if (entries.length === 0 && result.stats?.retrieval_errors?.length)
      throw new OpenVikingError('OpenViking could not search its memories; its log has the cause');
    // Even this scope includes the key owner's memories, which is where those of unnamed speakers end up.
    return entries
      .filter(({ uri, origin }) => (origin ? origin === 'actor_peer' : String(uri).includes(`/peers/${peerId}/`)))
      .filter(({ text }) => typeof text === 'string' && text.trim() !== '')
      .slice(0, limit)
      .map(({ uri, text, score }) => ({ uri, text, score }));
  }

  async #read<Result>(path: string): Promise<Result | undefined> {
    const call = this.#transport.call<Result>({ method: 'GET', path, maxBytes: HISTORY_BYTES });
    return (await call.catch(unlessMissing))?.result;
  }
}

function listIn<Item>(list: Item[] | undefined): Item[] {
  if (Array.isArray(list) && list.every((item) => typeof item === 'object' && item !== null)) return list;
  throw new OpenVikingError('the answer lacks a list that OpenViking 0.4 gives; check the version of the server');
}
