import { LRUCache } from 'lru-cache';
import { type Connection, isOlderVersion, type Json, parseUntyped } from '#contracts';
import type { Diagnostics } from '../../outcome.js';
import { ignoreNotFound, OpenVikingError, type OpenVikingOptions, Transport } from './transport.js';

export const MAX_MESSAGES = 100;
/** For calls that must change nothing. No session has this id, since all of ours end in a hash. */
const NO_SESSION = 'hookline-test';

/** Far more than a batch can hold, and the budget is spent on the newest messages first. */
const CONTEXT_TOKENS = 4_000_000;
const HISTORY_BYTES = 32 * 1024 * 1024;
/** The server keeps up to 50 kB of each memory with its vector. */
const SEARCH_BYTES = 8 * 1024 * 1024;

/** How long to cache the server's answers. It can be reinstalled behind the same connection. */
const CACHE_MS = 60_000;
const homes = new WeakMap<Connection, { uri: string; until: number }>();
/** By session id: the connection through which it is known to exist. */
const openSessions = new LRUCache<string, Connection>({ max: 10_000, ttl: CACHE_MS });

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

export interface Hit {
  uri: string;
  /** For a memory, this is its whole text. */
  abstract?: unknown;
}

/** The calls that Hookline makes to OpenViking. Make one for each task: they share its `timeoutMs`. */
export class OpenVikingClient {
  readonly #transport: Transport;
  readonly #connection: Connection;

  constructor(options: OpenVikingOptions) {
    this.#transport = new Transport(options);
    this.#connection = options.connection;
  }

  get remainingMs(): number {
    return this.#transport.remainingMs;
  }

  /** Throws unless the server takes this connection's key and account. */
  async checkAccess(): Promise<Diagnostics> {
    const { diagnostics } = await this.#transport.call({ method: 'GET', path: '/system/status' });
    // The root key may read the status, but no session.
    await this.context(NO_SESSION, 0);
    return diagnostics();
  }

  /** The release that the server says it is. Undefined if it does not say, as behind a proxy that hides `/health`. */
  async version(): Promise<string | undefined> {
    const { version } = (await this.#transport.health()) ?? {};
    return typeof version === 'string' ? /^\d{1,4}\.\d{1,4}\.\d{1,4}/.exec(version)?.[0] : undefined;
  }

  /** The folder of the OpenViking user whom the connection stands for. The short forms fail on a server with no keys. */
  async home(): Promise<string> {
    const known = homes.get(this.#connection);
    if (known && known.until > performance.now()) return known.uri;
    const { result } = await this.#transport.call<{ user?: unknown }>({ method: 'GET', path: '/system/status' });
    if (typeof result.user !== 'string') throw missingFieldError('the user');
    const uri = `viking://user/${result.user}`;
    homes.set(this.#connection, { uri, until: performance.now() + CACHE_MS });
    return uri;
  }

  /**
   * Makes the session, if it is new, as one whose memories all go to its speakers. In any other, the model that extracts
   * them may take a speaker for "the current user", and file their profile under the key's owner.
   */
  async openForSpeakers(sessionId: string): Promise<void> {
    if (openSessions.get(sessionId) === this.#connection) return;
    const body = { session_id: sessionId, memory_policy: { self: { enabled: false }, peer: { enabled: true } } };
    try {
      await this.#transport.call({ method: 'POST', path: '/sessions', body, repeatable: true });
    } catch (error) {
      const status = (error instanceof OpenVikingError && error.status) || 0;
      if (status < 400 || status === 429 || status >= 500) throw error;
      // 409: it exists. After any other refusal, the write that follows finds out what is at fault.
      if (status !== 409) return;
    }
    openSessions.set(sessionId, this.#connection);
  }

  /** Adds all of them or none, and makes the session if it is new. */
  async addMessages(sessionId: string, messages: NewMessage[]): Promise<Diagnostics> {
    const path = `/sessions/${sessionId}/messages/batch`;
    return (await this.#transport.call({ method: 'POST', path, body: { messages } })).diagnostics();
  }

  /** Archives the session's messages and starts extracting memories. With none, it does nothing. */
  async commit(sessionId: string): Promise<Diagnostics> {
    try {
      const path = `/sessions/${sessionId}/commit`;
      return (await this.#transport.call({ method: 'POST', path, body: {}, repeatable: true })).diagnostics();
    } catch (error) {
      if (isNoSession(error)) return error.details.diagnostics ?? {};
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
    return context && { messages: requireList(context.messages), archives: Number(context.stats?.totalArchives) || 0 };
  }

  /** Archives are numbered from 1. */
  async archive(sessionId: string, number: number): Promise<StoredMessage[]> {
    const name = `archive_${String(number).padStart(3, '0')}`;
    const archive = await this.#read<{ messages?: StoredMessage[] }>(`/sessions/${sessionId}/archives/${name}`);
    if (archive) return requireList(archive.messages);
    // That route hides an archive whose extraction failed or is still running, but its file can be read.
    // `raw`, since 0.5 refuses to mask the secrets in a file of over 16 MiB.
    const uri = `${await this.home()}/sessions/${sessionId}/history/${name}/messages.jsonl`;
    const file = (await this.#read<string>(`/content/read?raw=true&uri=${encodeURIComponent(uri)}`)) ?? '';
    try {
      // Line by line, since the limit on a JSON text's values is meant for one message.
      const lines = file.split('\n').filter(Boolean);
      return requireList(lines.map((line) => parseUntyped(line) as StoredMessage));
    } catch {
      throw new OpenVikingError(`OpenViking's ${name} of this session cannot be read`);
    }
  }

  /**
   * Returns once the write that holds the session's lock has ended. Clearing its default tags, which Hookline never
   * sets, is the one call that takes that lock and changes nothing. False: the server has no such call.
   */
  async awaitWrites(sessionId: string): Promise<boolean> {
    const body = { memory_extraction_config: { events: { tags: [] } } };
    try {
      await this.#transport.call({ method: 'PATCH', path: `/sessions/${sessionId}/config`, body, repeatable: true });
      return true;
    } catch (error) {
      if (error instanceof OpenVikingError && error.status === 404) return isNoSession(error);
      throw error;
    }
  }

  /** The memories in a folder that bear on the query, the best first. */
  async find(folder: string, query: string, limit: number): Promise<Hit[]> {
    // Level 2 is files. The others are folders' tables of contents.
    const body = { query, target_uri: folder, level: 2, limit };
    const request = { method: 'POST', path: '/search/find', body, repeatable: true, maxBytes: SEARCH_BYTES } as const;
    return requireList((await this.#transport.call<{ memories?: Hit[] }>(request)).result.memories);
  }

  /** Undefined: no such file. */
  async file(uri: string): Promise<string | undefined> {
    const text = await this.#read<unknown>(`/content/read?uri=${encodeURIComponent(uri)}`, SEARCH_BYTES);
    return typeof text === 'string' ? text : undefined;
  }

  async #read<Result>(path: string, maxBytes = HISTORY_BYTES): Promise<Result | undefined> {
    const call = this.#transport.call<Result>({ method: 'GET', path, maxBytes });
    return (await call.catch(ignoreNotFound))?.result;
  }
}

function requireList<Item>(list: Item[] | undefined): Item[] {
  if (Array.isArray(list) && list.every((item) => typeof item === 'object' && item !== null)) return list;
  throw missingFieldError('a list');
}

function missingFieldError(what: string): OpenVikingError {
  return new OpenVikingError(
    `the answer lacks ${what} that OpenViking gives; test the connection to check its version`,
  );
}

/** A wrong path is a 404 too, but does not speak of a session. */
function isNoSession(error: unknown): error is OpenVikingError {
  return error instanceof OpenVikingError && error.status === 404 && /session/i.test(error.message);
}

/** The first release with all that syncing exactly once relies on: `source_message_ids`, and the session config route. */
const MIN_VERSION = '0.4.14';
const UPGRADE_ADVICE = `Hookline needs ${MIN_VERSION} or later; upgrade it with pip install --upgrade openviking`;
/** What a build from source calls itself when it cannot see its tag. */
const UNTAGGED = /^0\.0\./;

/** The server's version if it gives one, and what is wrong if it is too old. Changes nothing on the server. */
export async function checkOpenVikingVersion(client: OpenVikingClient): Promise<{ version?: string; fault?: string }> {
  const version = await client.version();
  if (version === undefined || UNTAGGED.test(version)) {
    const hasRoute = await client.awaitWrites(NO_SESSION);
    return hasRoute ? {} : { fault: `this OpenViking is too old: ${UPGRADE_ADVICE}` };
  }
  const tooOld = isOlderVersion(version, MIN_VERSION);
  return tooOld ? { version, fault: `OpenViking ${version} is too old: ${UPGRADE_ADVICE}` } : { version };
}
