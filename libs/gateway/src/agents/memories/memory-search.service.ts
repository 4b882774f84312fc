import { Inject, Injectable } from '@nestjs/common';
import {
  cutText,
  fuse,
  MAX_MEMORY_QUERY_LENGTH,
  MEMORY_KINDS,
  MEMORY_LIMITS,
  type MemoryKind,
  rankByMeaning,
  rankByWords,
  wordingOf,
} from '#agent';
import { type Connection, messageOf } from '#contracts';
import { wordsMatcher } from '#contracts/display';
import { type KindServices, OpenVikingClient, OpenVikingError, recallSpeaker, speakersIn } from '#hooks';
import { ModelError } from '#llm';
import type { Log } from '#platform';
import { KindServicesStore } from '../../delivery/index.js';
import { LOG } from '../../infra/index.js';
import { ConfigCacheStore, RedactionService, type Speaker } from '../../tenancy/index.js';
import type { AgentSpec } from '../agents/agents.dto.js';
import { AgentsStore } from '../agents/agents.store.js';
import { Embedder } from './embedder.js';
import {
  DEFAULT_SEARCH_LIMIT,
  type FoundMemoriesDto,
  type FoundMemoryDto,
  type SearchMemoriesDto,
} from './memories.dto.js';
import { MemoriesStore, type MemoryOwner, type RedactMemory, type SearchableMemory } from './memories.store.js';
import { MemoryRedactionService } from './memory-redaction.service.js';

export interface MemorySearch {
  owner: MemoryOwner;
  /** Who asks, for the filters of redacting rules. */
  speaker?: Speaker;
  /** Whose memory connection to use. */
  agent?: { id: string; spec: AgentSpec };
  query: string;
  kinds?: readonly MemoryKind[];
  limit: number;
  /** A person is typing the query, so entries that hold its words in part count too. */
  partialWords?: boolean;
  signal?: AbortSignal;
}

export interface MemoryFindings extends FoundMemoriesDto {
  /** The whole of it, whatever the query. */
  profile: FoundMemoryDto[];
}

/** What a memory connection added. With no ranking, it took no part. */
interface Contribution {
  ranking?: FoundMemoryDto[];
  profile?: FoundMemoryDto[];
  failure?: unknown;
}

/** How long one search waits for its memory connection. */
const TIMEOUT_MS = 5000;
/** OpenViking's profile is one text, where ours is many facts. */
const RECALLED_LENGTHS = { profile: 8000, memory: MEMORY_LIMITS.memory.characters };
const VECTORS_PER_CALL = 32;
const VECTORS_PER_SEARCH = 256;

/** Ranks one user's entries by words, and also by meaning when a memory connection answers. */
@Injectable()
export class MemorySearchService {
  constructor(
    private readonly memories: MemoriesStore,
    private readonly agents: AgentsStore,
    private readonly memoryRedaction: MemoryRedactionService,
    private readonly services: KindServicesStore,
    private readonly configs: ConfigCacheStore,
    private readonly redaction: RedactionService,
    @Inject(LOG) private readonly log: Log,
  ) {}

  async answer(tenantId: string, request: SearchMemoriesDto): Promise<FoundMemoriesDto> {
    const { userId, query, kind, limit = DEFAULT_SEARCH_LIMIT } = request;
    const agent = request.agent ? await this.agents.referredTo(tenantId, request.agent, 'agent') : undefined;
    this.memories.checkUserId(tenantId, userId);
    const owner = this.memories.ownerNamed(tenantId, userId);
    const search = { owner, agent, query, kinds: kind && [kind], limit, partialWords: true };
    const { items, method, warnings } = await this.search(search);
    return { items, method, warnings };
  }

  async search(search: MemorySearch): Promise<MemoryFindings> {
    const { owner, agent, kinds = MEMORY_KINDS, limit, signal } = search;
    const redact = await this.memoryRedaction.of(owner.tenantId, search.speaker);
    // Redacted before it is cut, since no pattern finds half of a match.
    const query = (await redact({ text: search.query })).text.trim().slice(0, MAX_MEMORY_QUERY_LENGTH).toWellFormed();
    const services = this.services.of(owner.tenantId);
    const { memoryConnection: name, embeddingModel: model } = agent?.spec ?? {};
    const connection = name ? await services.connection(name) : undefined;
    const embedder =
      agent && model && query && connection?.kind === 'openai'
        ? new Embedder({ services, connection, model, agentId: agent.id, timeoutMs: TIMEOUT_MS, signal })
        : undefined;
    // An entry may be older than a rule.
    const all = await Promise.all((await this.memories.ofUser(owner, embedder?.identity ?? null)).map(redact));
    const entries = all.filter(({ kind }) => kinds.includes(kind));

    let added: Contribution = {};
    if (embedder) added = await this.byMeaning(owner.tenantId, embedder, query, entries);
    else if (connection?.kind === 'openviking' && kinds.some((kind) => kind in RECALLED_LENGTHS))
      added = await fromOpenViking({ ...search, query, kinds }, connection, services, entries, redact);
    const { ranking, profile = [], failure } = added;
    const ranked = fuse([ranking ?? [], await rankByWords(query, entries)]);
    const holdsQuery = wordsMatcher(query);
    const partial = search.partialWords && query ? entries.filter((entry) => holdsQuery(wordingOf(entry))) : [];
    return {
      items: [...new Set([...ranked, ...partial])].slice(0, limit).map(found),
      method: ranking ? 'semantic' : 'lexical',
      warnings: failure === undefined ? [] : [await this.report(search, failure)],
      profile: [...all.filter(({ kind }) => kind === 'profile').map(found), ...profile],
    };
  }

  /** Gives the warning. The service's own words may quote a memory, so the log has only the sort of failure. */
  private async report({ owner: { tenantId }, agent, signal }: MemorySearch, failure: unknown): Promise<string> {
    const statusCode = failure instanceof ModelError || failure instanceof OpenVikingError ? failure.status : undefined;
    const kind = failure instanceof ModelError ? failure.kind : undefined;
    if (!signal?.aborted)
      this.log.warn({ tenantId, agentId: agent?.id, kind, statusCode }, 'a memory connection failed');
    return this.redaction.unattached(await this.configs.required(tenantId), messageOf(failure), 'record');
  }

  private async byMeaning(
    tenantId: string,
    embedder: Embedder,
    query: string,
    entries: SearchableMemory[],
  ): Promise<Contribution> {
    if (entries.length === 0) return { ranking: [] };
    let wanted: Int8Array | undefined;
    let failure: unknown;
    try {
      wanted = await embedder.embedOne(query);
      await this.fillIn(tenantId, embedder, entries, wanted.length);
    } catch (error) {
      failure = error;
    }
    return { ranking: wanted && rankByMeaning(wanted, entries), failure };
  }

  /** Gives vectors to entries that lack one. One of another size is from a model that was swapped under its name. */
  private async fillIn(tenantId: string, embedder: Embedder, entries: SearchableMemory[], size: number): Promise<void> {
    const lacking = entries
      .filter(({ vector }) => !vector || (vector.length > 0 && vector.length !== size))
      .slice(0, VECTORS_PER_SEARCH);
    while (lacking.length > 0) {
      for await (const vectors of embedder.embedEach(lacking.slice(0, VECTORS_PER_CALL).map(wordingOf))) {
        const filled = vectors.map((vector) => Object.assign(lacking.shift() as SearchableMemory, { vector }));
        await this.memories.storeVectors(tenantId, embedder.identity, filled);
      }
    }
  }
}

async function fromOpenViking(
  { owner: { key, shownId }, agent, query, kinds, limit, signal }: MemorySearch & { kinds: readonly MemoryKind[] },
  connection: Connection,
  { egress, users }: KindServices,
  entries: FoundMemoryDto[],
  redact: RedactMemory,
): Promise<Contribution> {
  const user = await users.asStored(users.keyOf(shownId) === key ? { key, id: shownId } : { key });
  const speaker = (await speakersIn(users, connection, agent?.spec.speakerPrefix))(user);
  try {
    const client = new OpenVikingClient({ connection, egress, timeoutMs: TIMEOUT_MS, signal });
    const recalled = new Map<string, FoundMemoryDto>();
    for (const { kind, text: original } of await recallSpeaker(
      client,
      speaker,
      kinds.includes('memory') ? query : '',
      limit,
    )) {
      const text = (await redact({ text: original })).text.trim();
      const outside = { id: null, kind, key: null, text: cutText(text, RECALLED_LENGTHS[kind]), createdAt: null };
      const local = kind === 'memory' ? entries.find((entry) => entry.text === text) : undefined;
      recalled.set(`${kind} ${text}`, local ?? outside);
    }
    return {
      ranking: [...recalled.values()].filter(({ kind }) => kinds.includes(kind)),
      profile: [...recalled.values()].filter(({ id, kind }) => id === null && kind === 'profile'),
    };
  } catch (error) {
    return { failure: error };
  }
}

function found({ id, kind, key, text, createdAt }: FoundMemoryDto): FoundMemoryDto {
  return { id, kind, key, text, createdAt };
}
