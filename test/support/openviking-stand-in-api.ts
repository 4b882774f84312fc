// What an OpenViking 0.4 server does with the calls that Hookline makes, refusals included.

const STATUSES = {
  INVALID_ARGUMENT: 400,
  UNAUTHENTICATED: 401,
  PERMISSION_DENIED: 403,
  NOT_FOUND: 404,
  INTERNAL: 500,
  UNAVAILABLE: 503,
};

export class Refusal extends Error {
  readonly code: keyof typeof STATUSES;
  readonly status: number;

  constructor(code: keyof typeof STATUSES, message: string) {
    super(message);
    this.code = code;
    this.status = STATUSES[code];
  }
}

export interface Message {
  role: string;
  parts: any[];
  created_at: string;
  peer_id?: string;
  source_message_ids?: string[];
}

export interface Session {
  live: Message[];
  archives: { messages: Message[]; extraction: 'pending' | 'completed' | 'failed' }[];
}

export interface ApiRequest {
  method: string;
  /** After /api/v1. */
  path: string;
  query: URLSearchParams;
  headers: Record<string, string | string[] | undefined>;
  body: any;
}

const LIST_FIELDS = ['query', 'target_uri', 'context_type', 'session_id', 'limit', 'score_threshold', 'mode'];
const CONTEXT_FIELDS = ['query_expansion', 'max_tokens', 'peer_scope', 'purpose', 'detail', 'quotas'];

function demand(condition: unknown, message: string): asserts condition {
  if (!condition) throw new Refusal('INVALID_ARGUMENT', message);
}

function checkPeer(peer: unknown) {
  const fits = typeof peer === 'string' && /^[\w.@-]+$/.test(peer) && !/^\.\.?$|@.*@/.test(peer) && peer.length < 256;
  demand(peer === undefined || fits, 'peer_id is not valid');
}

function readMessage({ role, content, parts, created_at, peer_id, source_message_ids }: any): Message {
  demand(typeof role === 'string', 'role is required');
  demand(parts ? Array.isArray(parts) : typeof content === 'string', 'a message needs content or parts');
  demand(created_at === undefined || !Number.isNaN(Date.parse(created_at)), 'created_at is not a time');
  checkPeer(peer_id);
  for (const { type, tool_input: input = {}, tool_output: output = '' } of parts ?? []) {
    demand(type !== 'tool' || (input.constructor === Object && typeof output === 'string'), 'a tool part is not valid');
  }
  const message = { role, parts: parts ?? [{ type: 'text', text: content }], peer_id, source_message_ids };
  if (!message.parts.every((part) => (part.text ?? part.tool_output).isWellFormed()))
    throw new Refusal('INTERNAL', 'the text cannot be written as UTF-8');
  return { ...message, created_at: created_at ?? new Date().toISOString() };
}

export class OpenVikingApi {
  readonly sessions = new Map<string, Session>();
  /** With no peer, a memory belongs to the key's owner. */
  readonly memories: { peer?: string; text: string }[] = [];
  /** How the next commits' extraction ends. */
  extraction: Session['archives'][number]['extraction'] = 'completed';
  /** The server's own commit, once a session has this many live messages. */
  autoCommitAt = Infinity;

  answer({ method, path, query, headers, body }: ApiRequest): unknown {
    const route = `${method} ${path}`;
    if (route === 'GET /system/status') return { initialized: true, user: 'default' };
    if (route === 'POST /search/search') return this.search(body, headers['x-openviking-actor-peer']);
    if (route === 'GET /content/read') return this.read(query.get('uri') ?? '');
    const [, id = '', action = ''] = /^\/sessions\/([^/]+)\/(.+)$/.exec(decodeURIComponent(path)) ?? [];
    demand(!/[:\\]/.test(id) && id.length < 256, 'the session id is not valid');
    if (method === 'POST' && action === 'messages/batch') return this.add(id, body.messages);
    if (method === 'POST' && action === 'commit') return this.commit(this.session(id));
    if (method === 'GET' && action === 'context') return this.context(id, Number(query.get('token_budget') ?? 128_000));
    if (method === 'GET' && action.startsWith('archives/')) {
      const archive = this.archive(id, action);
      if (archive?.extraction !== 'completed') throw new Refusal('NOT_FOUND', 'no such archive');
      return { messages: archive.messages };
    }
    if (method === 'PATCH' && action === 'config') {
      demand(Array.isArray(body.memory_extraction_config?.events?.tags), 'the config is not valid');
      return this.session(id) && { session_id: id };
    }
    throw new Refusal('NOT_FOUND', 'Not Found');
  }

  private session(id: string) {
    const session = this.sessions.get(id);
    if (!session) throw new Refusal('NOT_FOUND', `Session not found: ${id}`);
    return session;
  }

  private archive(id: string, name: string) {
    return this.session(id).archives[Number(/archive_(\d{3,})$/.exec(name)?.[1]) - 1];
  }

  private add(id: string, requested: unknown) {
    demand(Array.isArray(requested) && requested.length <= 100, 'messages must be a list of at most 100');
    const messages = requested.map(readMessage);
    const session = this.sessions.get(id) ?? { live: [], archives: [] };
    this.sessions.set(id, session);
    session.live.push(...messages);
    if (session.live.length >= this.autoCommitAt) this.commit(session);
    return { session_id: id, message_count: session.live.length, added: messages.length };
  }

  private commit(session: Session) {
    if (session.live.length === 0) return { status: 'skipped', archived: false, reason: 'no_messages' };
    const messages = session.live.splice(0);
    session.archives.push({ messages, extraction: this.extraction });
    for (const { role, peer_id: peer, parts } of this.extraction === 'completed' ? messages : [])
      if (role === 'user') this.memories.push({ peer, text: parts[0].text });
    return { status: 'accepted', archived: true, task_id: crypto.randomUUID() };
  }

  private context(id: string, budget: number) {
    const { live, archives } = this.session(id);
    const pending = archives.slice(archives.findLastIndex(({ extraction }) => extraction !== 'pending') + 1);
    const newestFirst = [...pending.flatMap(({ messages }) => messages), ...live].toReversed();
    let tokens = 0;
    const fitting = newestFirst.filter(({ parts }) => (tokens += JSON.stringify(parts).length / 4) <= budget);
    return { messages: fitting.toReversed(), stats: { totalArchives: archives.length } };
  }

  private read(uri: string) {
    const [, id, name] = /^viking:\/\/session\/([^/]+)\/history\/(\w+)\/messages\.jsonl$/.exec(uri) ?? [];
    const archive = id && name && this.archive(id, name);
    if (!archive) throw new Refusal('NOT_FOUND', `File not found: ${uri}`);
    return archive.messages.map((message) => `${JSON.stringify(message)}\n`).join('');
  }

  private search(body: any, actor: unknown) {
    const known = body.mode === 'context' ? [...LIST_FIELDS, ...CONTEXT_FIELDS] : LIST_FIELDS;
    for (const field of Object.keys(body)) demand(known.includes(field), `${field} is not permitted`);
    demand(body.query?.trim(), 'the query is empty');
    checkPeer(actor);
    const words: string[] = body.query.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
    const entries = this.memories
      .filter(({ peer }) => body.peer_scope !== 'actor' || !actor || !peer || peer === actor)
      .filter(({ text }) => words.some((word) => text.toLowerCase().includes(word)))
      .slice(0, body.limit ?? 10)
      .map(({ peer, text }, index) => ({
        uri: `viking://user/default/${peer ? `peers/${peer}/` : ''}memories/events/${index}.md`,
        origin: peer ? (peer === actor ? 'actor_peer' : 'other_peer') : 'self',
        score: 0.5,
        text,
      }));
    return { entries, rendered: entries.map(({ text }) => text).join('\n'), stats: {} };
  }
}
