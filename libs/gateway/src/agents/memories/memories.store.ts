import { Injectable } from '@nestjs/common';
import { MEMORY_LIMITS, type MemoryEntry, type MemoryKind } from '#agent';
import { invalidField, isId, newId, notFound, Problem, timeOfId } from '#contracts';
import { fold } from '#contracts/display';
import { Database, type Rows, type Transaction, Vault } from '#platform';
import { MEMORY_LOCK, newestFirst } from '../../infra/index.js';
import { type ShownUser, UsersStore } from '../../tenancy/index.js';
import { type MemoryDto, type MemoryQuery, UserMemoriesQuery } from './memories.dto.js';

export interface MemoryOwner extends ShownUser {
  tenantId: string;
}

/** The run and step that saved an entry. A step that is repeated saves only one. */
export interface MemoryOrigin {
  runId: string;
  sessionKey: string;
  step: string;
}

export interface SearchableMemory extends MemoryDto {
  /** Null if the requested model has not embedded it yet. Empty if that model rejected its text. */
  vector: Int8Array | null;
}

/** `givenKey` is the key before redaction, which can make two keys look the same. */
type NewEntry = MemoryEntry & { givenKey?: string | null };

type Content = Pick<MemoryDto, 'userId' | 'key' | 'text'>;

const omit = { vector: true } as const;

/** An entry is never updated, so its vector cannot go stale: a changed fact is a new row. */
@Injectable()
export class MemoriesStore {
  constructor(
    private readonly database: Database,
    private readonly users: UsersStore,
    private readonly vault: Vault,
  ) {}

  /** The owner for a `userId` that an API caller gave. */
  ownerFor(tenantId: string, userId: string): MemoryOwner {
    return { tenantId, key: this.users.keyOf(tenantId, userId), shownId: userId };
  }

  /** Throws unless the id names one person. */
  checkUserId(tenantId: string, userId: string): void {
    if (userId.trim() === '') throw invalidField('userId', 'userId must not be blank');
    if (this.users.isMasked(tenantId, userId))
      throw invalidField('userId', "userId has been redacted, so it stands for many people; give the user's own id");
  }

  async list(tenantId: string, query: MemoryQuery): Promise<MemoryDto[]> {
    const { userId, kind } = query;
    const where = userId === undefined ? { tenantId } : this.ownerColumns(this.ownerFor(tenantId, userId));
    const rows = await this.database.prisma.memory.findMany({ ...newestFirst('mem', query, { ...where, kind }), omit });
    return rows.map((row) => this.decrypt(row));
  }

  async find(tenantId: string, id: string): Promise<MemoryDto> {
    const row = isId('mem', id) && (await this.database.prisma.memory.findFirst({ where: { tenantId, id }, omit }));
    if (!row) throw notFound('memory', id);
    return this.decrypt(row);
  }

  /** All of a user's entries, newest first, with the vectors that this model made. */
  async listForSearch(owner: MemoryOwner, vectorModel: string | null): Promise<SearchableMemory[]> {
    const { tenantId, userKey } = this.ownerColumns(owner);
    const rows = await this.database.prisma.$queryRawUnsafe<Rows.Memory[]>(
      `SELECT id, kind, content, session_key AS "sessionKey", run_id AS "runId",
           CASE WHEN vector_model = $3 THEN vector END AS vector
         FROM hookline.memories WHERE tenant_id = $1 AND user_key = $2 ORDER BY id DESC`,
      tenantId,
      userKey,
      vectorModel,
    );
    return rows.map((row) => ({
      ...this.decrypt(row),
      vector: row.vector && new Int8Array(Buffer.from(this.vault.decryptText(row.vector, row.id), 'base64')),
    }));
  }

  add(owner: MemoryOwner, entry: NewEntry, origin?: MemoryOrigin): Promise<MemoryDto> {
    checkEntry(entry);
    return this.database.transaction((transaction) => this.insert(transaction, owner, entry, origin));
  }

  /** Locks the run or the tenant, so that a concurrent erasure either deletes the entry or prevents it. */
  async insert(
    transaction: Transaction,
    owner: MemoryOwner,
    { kind, key, text, givenKey }: NewEntry,
    origin?: MemoryOrigin,
  ): Promise<MemoryDto> {
    const [parent, parentId] = origin ? ['run', origin.runId] : ['tenant', owner.tenantId];
    const locked = await transaction.query(`SELECT id FROM hookline.${parent}s WHERE id = $1 FOR KEY SHARE`, [
      parentId,
    ]);
    if (locked.length === 0) throw notFound(parent, parentId);
    const { memory } = transaction.prisma;
    const user = this.ownerColumns(owner);
    await transaction.query(`SELECT pg_advisory_xact_lock(${MEMORY_LOCK}, hashtext($1))::text`, [user.userKey]);
    const id = newId('mem');
    const step = origin ? `${origin.runId}:${origin.step}` : id;
    // Two entries with the same slot are the same entry: a profile fact with one key, or the save of one step.
    const slot = key === null ? step : this.digest(user.userKey, fold(givenKey ?? key).replace(/[\s_-]+/g, ' '));
    const earlier = await memory.findFirst({ where: { ...user, slot }, omit });
    if (earlier && key === null) return this.decrypt(earlier);
    if (earlier) await memory.deleteMany({ where: { id: earlier.id } });
    else await this.enforceLimit(transaction, owner, kind);
    const content = this.vault.encrypt({ userId: owner.shownId, key, text } satisfies Content, id);
    const data = { id, ...user, kind, slot, content, sessionKey: origin?.sessionKey, runId: origin?.runId };
    return this.decrypt(await memory.create({ data, omit }));
  }

  /** Skips an entry that is being deleted, or that another search is giving a vector. */
  async storeVectors(tenantId: string, model: string, entries: { id: string; vector: Int8Array }[]): Promise<void> {
    const encrypted = entries.map(({ id, vector }) =>
      this.vault.encryptText(Buffer.from(vector).toString('base64'), id),
    );
    await this.database.query(
      `UPDATE hookline.memories SET vector = ($4::bytea[])[array_position($3::text[], id)], vector_model = $2
       WHERE id = ANY (ARRAY(
         SELECT id FROM hookline.memories WHERE tenant_id = $1 AND id = ANY ($3::text[]) FOR UPDATE SKIP LOCKED))`,
      [tenantId, model, entries.map(({ id }) => id), encrypted],
    );
  }

  async remove(tenantId: string, id: string): Promise<void> {
    const removed = isId('mem', id) && (await this.database.prisma.memory.deleteMany({ where: { tenantId, id } }));
    if (!removed || removed.count === 0) throw notFound('memory', id);
  }

  async removeOfUser(tenantId: string, { userId, kind }: UserMemoriesQuery): Promise<void> {
    const user = this.ownerColumns(this.ownerFor(tenantId, userId));
    await this.database.prisma.memory.deleteMany({ where: { ...user, kind } });
  }

  private async enforceLimit({ prisma: { memory } }: Transaction, owner: MemoryOwner, kind: MemoryKind): Promise<void> {
    const { entries } = MEMORY_LIMITS[kind];
    const where = { ...this.ownerColumns(owner), kind };
    const oldest = await memory.findMany({ where, orderBy: { id: 'desc' }, skip: entries - 1, select: { id: true } });
    if (oldest.length === 0) return;
    if (kind !== 'knowledge')
      throw new Problem('limit_reached', `a user may have ${entries} entries of the kind "${kind}"; delete one first`);
    await memory.deleteMany({ where: { id: { in: oldest.map(({ id }) => id) } } });
  }

  private ownerColumns({ tenantId, key }: MemoryOwner): Pick<Rows.Memory, 'tenantId' | 'userKey'> {
    return { tenantId, userKey: key };
  }

  /** Profile keys are stored as hashes: they are often personal, and may hold characters that a text column cannot. */
  private digest(...parts: string[]): string {
    return this.vault.digest(JSON.stringify(['memory', ...parts])).toString('base64url', 0, 24);
  }

  private decrypt({ id, kind, content, sessionKey, runId }: Omit<Rows.Memory, 'vector'>): MemoryDto {
    const { userId, key, text } = this.vault.decrypt<Content>(content, id);
    return {
      id,
      userId,
      kind: kind as MemoryKind,
      key,
      text,
      sessionKey,
      runId,
      createdAt: timeOfId(id).toISOString(),
    };
  }
}

/** The rules that depend on an entry's kind. */
function checkEntry({ kind, key, text }: MemoryEntry): void {
  if (kind === 'profile' && key === null)
    throw invalidField('key', 'key is required in a profile: name the fact, such as "language"');
  if (kind !== 'profile' && key !== null)
    throw invalidField('key', 'key is only for the kind "profile"; leave it out, or change the kind');
  const { characters } = MEMORY_LIMITS[kind];
  if (Array.from(text).length > characters)
    throw invalidField('text', `text must be at most ${characters} characters in an entry of the kind "${kind}"`);
}
