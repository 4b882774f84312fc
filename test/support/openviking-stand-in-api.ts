// What OpenViking does with the calls that Hookline makes, refusals included. openviking-contract.ts holds it to that.

import { lessonsOf, type Lesson, wordsOf } from './openviking-extraction.js';

const STATUSES = {
  INVALID_ARGUMENT: 400,
  INVALID_URI: 400,
  UNAUTHENTICATED: 401,
  PERMISSION_DENIED: 403,
  NOT_FOUND: 404,
  ALREADY_EXISTS: 409,
  RESOURCE_EXHAUSTED: 429,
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
  /** Its memory policy lets nothing be filed under the key's owner. */
  peersOnly?: boolean;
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

/** Whom a request is from. With no keys, everyone is root. */
export interface Caller {
  user: string;
  root: boolean;
}

export interface Memory {
  /** With no peer, it belongs to the key's owner. */
  peer?: string;
  kind?: Lesson['kind'];
  text: string;
}

const FIND_FIELDS = ['query', 'target_uri', 'context_type', 'limit', 'score_threshold', 'level'];
const MAX_SECRETS = 10_000;
/** The server takes these as peers, but cannot write their folders. */
const UNWRITABLE_PEER =
  /\.$|^(?:con|prn|aux|nul|com[1-9]|lpt[1-9])(?:\.|$)|^\.(?:path\.ovlock|abstract\.md|overview\.md)$/i;

function demand(condition: unknown, message: string): asserts condition {
  if (!condition) throw new Refusal('INVALID_ARGUMENT', message);
}

function checkPeer(peer: unknown) {
  const fits = typeof peer === 'string' && /^[\w.@-]+$/.test(peer) && !/^\.\.?$|@.*@/.test(peer) && peer.length < 256;
  demand(peer === undefined || fits, 'peer_id is not valid');
}

/** The server masks a password where it is given, and wherever it comes again. */
function repeatsOfSecret(text: string) {
  const secret = /password: (\S+)/.exec(text)?.[1];
  return secret ? text.split(` ${secret}`).length - text.split(`password: ${secret}`).length : 0;
}

function readMessage({ role, content, parts, created_at, peer_id, source_message_ids }: any): Message {
  demand(typeof role === 'string', 'role is required');
  demand(parts ? Array.isArray(parts) : typeof content === 'string', 'a message needs content or parts');
  checkPeer(peer_id);
  for (const { type, tool_input: input = {}, tool_output: output = '' } of parts ?? []) {
    if (type === 'tool' && !(input.constructor === Object && typeof output === 'string'))
      throw new Refusal('INTERNAL', 'Internal server error');
  }
  const message = { role, parts: parts ?? [{ type: 'text', text: content }], peer_id, source_message_ids };
  const texts: string[] = message.parts.map((part) => part.text ?? part.tool_output);
  demand(
    texts.every((text) => text.isWellFormed()),
    'the text cannot be written as UTF-8',
  );
  if (texts.some((text) => repeatsOfSecret(text) > MAX_SECRETS))
    throw new Refusal('RESOURCE_EXHAUSTED', 'Content exceeds the Privacy sanitizer replacement limit');
  return { ...message, created_at: created_at ?? new Date().toISOString() };
}

export class OpenVikingApi {
  readonly sessions = new Map<string, Session>();
  readonly memories: Memory[] = [];
  /** Its embedding model refuses its key. */
  embeddingsRefused = false;
  /** How the next commits' extraction ends. */
  extraction: Session['archives'][number]['extraction'] = 'completed';
  /** The server's own commit, once a session has this many live messages. */
  autoCommitAt = Infinity;

  answer({ method, path, query, body }: ApiRequest, caller: Caller): unknown {
    const route = `${method} ${path}`;
    if (route === 'GET /system/status') return { initialized: true, user: caller.user };
    if (route === 'POST /system/wait') return {};
    if (route === 'POST /search/find') return this.find(body, caller);
    if (route === 'GET /content/read') return this.read(query.get('uri') ?? '', caller);
    if (route === 'POST /sessions') return this.create(body);
    const [, id = '', action = ''] = /^\/sessions\/([^/]+)\/(.+)$/.exec(decodeURIComponent(path)) ?? [];
    if (/^\w:|\\/.test(id)) throw new Refusal('PERMISSION_DENIED', 'Unsafe URI');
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

  private create({ session_id: id, memory_policy: policy }: any) {
    if (this.sessions.has(id)) throw new Refusal('ALREADY_EXISTS', `Session '${id}' already exists`);
    for (const field of Object.keys(policy ?? {})) demand(['self', 'peer'].includes(field), `${field} is no policy`);
    this.sessions.set(id, { peersOnly: policy?.self?.enabled === false, live: [], archives: [] });
    return { session_id: id };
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
    const unwritable = messages.some(({ peer_id: peer = '' }) => UNWRITABLE_PEER.test(peer));
    const extraction = unwritable ? 'failed' : this.extraction;
    session.archives.push({ messages, extraction });
    if (extraction === 'completed') this.extract(messages, session);
    return { status: 'accepted', archived: true, task_id: crypto.randomUUID() };
  }

  private extract(messages: Message[], { peersOnly }: Session) {
    const said = messages.flatMap(({ role, peer_id: peer, parts }) =>
      role === 'user' ? { peer, text: parts[0].text } : [],
    );
    const speakers = [...new Set(said.map(({ peer }) => peer))].filter((peer) => peer || !peersOnly);
    const log = said.map(({ peer, text }) => `**${peer}**: ${text}`).join('\n');
    for (const { kind, text, about } of lessonsOf(said)) {
      if (kind === 'event') {
        const file = `# Summary\n${text}\n# 2026-01-02 (Friday) ChatLog:\n${log}`;
        this.memories.push(...speakers.map((peer) => ({ peer, kind, text: file })));
      } else if (about || !peersOnly) this.memories.push({ peer: about, kind, text });
      else if (speakers.length === 1) this.memories.push({ peer: speakers[0], kind, text });
    }
  }

  private context(id: string, budget: number) {
    const { live, archives } = this.session(id);
    const pending = archives.slice(archives.findLastIndex(({ extraction }) => extraction !== 'pending') + 1);
    const newestFirst = [...pending.flatMap(({ messages }) => messages), ...live].toReversed();
    let tokens = 0;
    const fitting = newestFirst.filter(({ parts }) => (tokens += JSON.stringify(parts).length / 4) <= budget);
    const failedArchives = Number(archives.at(-1 - pending.length)?.extraction === 'failed');
    return { messages: fitting.toReversed(), stats: { totalArchives: archives.length, failedArchives } };
  }

  /** The memories by URI. A later profile replaces an earlier one. */
  private files({ user }: Caller) {
    return new Map(
      this.memories.map(({ peer, kind = 'preference', text }, index) => {
        const name = kind === 'profile' ? 'profile.md' : `${kind}s/${index}.md`;
        return [`viking://user/${user}/${peer ? `peers/${peer}/` : ''}memories/${name}`, text];
      }),
    );
  }

  private resolve(uri: string, { user, root }: Caller) {
    if (root && uri.startsWith('viking://session/'))
      throw new Refusal('INVALID_URI', 'Legacy session URI is not canonical');
    const resolved = uri.replace('viking://session/', `viking://user/${user}/sessions/`);
    if (!root && !`${resolved}/`.startsWith(`viking://user/${user}/`))
      throw new Refusal('PERMISSION_DENIED', 'Access denied');
    return resolved;
  }

  private read(given: string, caller: Caller) {
    const uri = this.resolve(given, caller);
    const [, user, id = '', archive] =
      /^viking:\/\/user\/([^/]+)\/sessions\/([^/]+)\/(?:history\/(\w+)\/)?messages\.jsonl$/.exec(uri) ?? [];
    const session = user === caller.user ? this.sessions.get(id) : undefined;
    const messages = session && (archive ? this.archive(id, archive)?.messages : session.live);
    const text = messages?.map((message) => `${JSON.stringify(message)}\n`).join('') ?? this.files(caller).get(uri);
    if (text === undefined) throw new Refusal('NOT_FOUND', `File not found: ${uri}`);
    return text;
  }

  private find(body: any, caller: Caller) {
    for (const field of Object.keys(body)) demand(FIND_FIELDS.includes(field), `${field} is not permitted`);
    demand(body.query?.trim(), 'the query is empty');
    const folder = this.resolve(body.target_uri ?? `viking://user/${caller.user}`, caller);
    if (this.embeddingsRefused) throw new Refusal('UNAUTHENTICATED', 'Upstream model authentication failed (HTTP 401)');
    // There is no floor: a memory that shares nothing with the query is found too, after the others.
    const words = wordsOf(body.query);
    const hits = [...this.files(caller)]
      .filter(([uri]) => uri.startsWith(`${folder}/`))
      .map(([uri, abstract]) => {
        const shared = words.filter((word) => abstract.toLowerCase().includes(word));
        return {
          context_type: 'memory',
          uri,
          level: 2,
          score: 0.5 + shared.length / (2 * words.length || 1),
          abstract,
        };
      })
      .toSorted((a, b) => b.score - a.score);
    const contents = {
      ...hits[0],
      uri: `${folder}/preferences/.overview.md`,
      level: 1,
      abstract: '# Preferences Overview',
    };
    const memories = [...(hits.length > 0 && body.level !== 2 ? [contents] : []), ...hits].slice(0, body.limit ?? 10);
    return { memories, resources: [], skills: [], total: memories.length };
  }
}
