import { Injectable } from '@nestjs/common';
import { MEMORY_LIMITS, type MemoryEntry, type MemoryKind } from '#agent';
import { invalidField, isId, newId, notFound, Problem, timeOfId } from '#contracts';
import { fold } from '#contracts/display';
import { Database, type Rows, type Transaction, Vault } from '#platform';
import { MEMORY_LOCK, newestFirst } from '../../infra/index.js';
import { type ShownUser, UsersStore } from '../../tenancy/index.js';
import { checkEntry } from './check-entry.js';
import type { MemoryDto, MemoryQuery } from './memories.dto.js';

export interface MemoryOwner extends ShownUser {
  tenantId: string;
}

/** Where an entry was learnt. One step of a run stores one entry. */
export interface MemoryOrigin {
  runId: string;
  sessionKey: string;
  step: string;
}

export interface SearchableMemory extends MemoryDto {
  /** Null: it has none from the model that was asked for. Empty: that model refused its text. */
  vector: Int8Array | null;
}

export type RedactMemory = <Entry extends { key?: string | null; text: string }>(entry: Entry) => Promise<Entry>;

/** `givenKey` is the key before redaction, which can make two keys look the same. */
type NewEntry = MemoryEntry & { givenKey?: string | null };

type Content = Pick<MemoryDto, 'userId' | 'key' | 'text'>;

const omit = { vector: true } as const;

/** An entry's text never changes, so neither does the meaning of its vector: a new fact is a new row. */
@Injectable()
export class MemoriesStore {
  constructor(
    private readonly database: Database,
    private readonly users: UsersStore,
    private readonly vault: Vault,
  ) {}

  /** The owner whom a caller names by their own id. */
  ownerNamed(tenantId: string, userId: string): MemoryOwner {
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
    const whose = userId === undefined ? { tenantId } : this.whose(this.ownerNamed(tenantId, userId));
    const rows = await this.database.prisma.memory.findMany({ ...newestFirst('mem', query, { ...whose, kind }), omit });
    return rows.map((row) => this.open(row));
  }

  async find(tenantId: string, id: string): Promise<MemoryDto> {
    const row = isId('mem', id) && (await this.database.prisma.memory.findFirst({ where: { tenantId, id }, omit }));
    if (!row) throw notFound('memory', id);
    return this.open(row);
  }

  /** All of a user's entries, newest first, with the vectors that this model made. */
  async ofUser(owner: MemoryOwner, vectorModel: string | null): Promise<SearchableMemory[]> {
    const { tenantId, userKey } = this.whose(owner);
    const rows = await this.database.prisma.$queryRawUnsafe<Rows.Memory[]>(
      `SELECT id, kind, content, session_key AS "sessionKey", run_id AS "runId",
           CASE WHEN vector_model = $3 THEN vector END AS vector
         FROM hookline.memories WHERE tenant_id = $1 AND user_key = $2 ORDER BY id DESC`,
      tenantId,
      userKey,
      vectorModel,
    );
    return rows.map((row) => ({
      ...this.open(row),
      vector: row.vector && new Int8Array(Buffer.from(this.vault.decryptText(row.vector, row.id), 'base64')),
    }));
  }

  add(owner: MemoryOwner, entry: NewEntry, origin?: MemoryOrigin): Promise<MemoryDto> {
    checkEntry(entry);
    return this.database.transaction((transaction) => this.insert(transaction, owner, entry, origin));
  }

  /** The run or the tenant is held meanwhile, so an erasure either finds the entry or has prevented it. */
  async insert(
    transaction: Transaction,
    owner: MemoryOwner,
    { kind, key, text, givenKey }: NewEntry,
    origin?: MemoryOrigin,
  ): Promise<MemoryDto> {
    const [thing, heldId] = origin ? ['run', origin.runId] : ['tenant', owner.tenantId];
    const held = await transaction.query(`SELECT id FROM hookline.${thing}s WHERE id = $1 FOR KEY SHARE`, [heldId]);
    if (held.length === 0) throw notFound(thing, heldId);
    const { memory } = transaction.prisma;
    const whose = this.whose(owner);
    await transaction.query(`SELECT pg_advisory_xact_lock(${MEMORY_LOCK}, hashtext($1))::text`, [whose.userKey]);
    const id = newId('mem');
    const step = origin ? `${origin.runId}:${origin.step}` : id;
    const slot = key === null ? step : this.digest(whose.userKey, fold(givenKey ?? key).replace(/[\s_-]+/g, ' '));
    const earlier = await memory.findFirst({ where: { ...whose, slot }, omit });
    if (earlier && key === null) return this.open(earlier);
    if (earlier) await memory.deleteMany({ where: { id: earlier.id } });
    else await this.makeRoom(transaction, owner, kind);
    const content = this.vault.encrypt({ userId: owner.shownId, key, text } satisfies Content, id);
    const data = { id, ...whose, kind, slot, content, sessionKey: origin?.sessionKey, runId: origin?.runId };
    return this.open(await memory.create({ data, omit }));
  }

  /** Passes over an entry that is being deleted, or given a vector by another search. */
  async storeVectors(tenantId: string, model: string, entries: { id: string; vector: Int8Array }[]): Promise<void> {
    const sealed = entries.map(({ id, vector }) => this.vault.encryptText(Buffer.from(vector).toString('base64'), id));
    await this.database.query(
      `UPDATE hookline.memories SET vector = ($4::bytea[])[array_position($3::text[], id)], vector_model = $2
       WHERE id = ANY (ARRAY(
         SELECT id FROM hookline.memories WHERE tenant_id = $1 AND id = ANY ($3::text[]) FOR UPDATE SKIP LOCKED))`,
      [tenantId, model, entries.map(({ id }) => id), sealed],
    );
  }

  async remove(tenantId: string, id: string): Promise<void> {
    const removed = isId('mem', id) && (await this.database.prisma.memory.deleteMany({ where: { tenantId, id } }));
    if (!removed || removed.count === 0) throw notFound('memory', id);
  }

  async removeOfUser(owner: MemoryOwner, kind?: MemoryKind): Promise<void> {
    await this.database.prisma.memory.deleteMany({ where: { ...this.whose(owner), kind } });
  }

  private async makeRoom({ prisma: { memory } }: Transaction, owner: MemoryOwner, kind: MemoryKind): Promise<void> {
    const { entries } = MEMORY_LIMITS[kind];
    const where = { ...this.whose(owner), kind };
    const oldest = await memory.findMany({ where, orderBy: { id: 'desc' }, skip: entries - 1, select: { id: true } });
    if (oldest.length === 0) return;
    if (kind !== 'knowledge')
      throw new Problem('limit_reached', `a user may have ${entries} entries of the kind "${kind}"; delete one first`);
    await memory.deleteMany({ where: { id: { in: oldest.map(({ id }) => id) } } });
  }

  private whose({ tenantId, key }: MemoryOwner): Pick<Rows.Memory, 'tenantId' | 'userKey'> {
    return { tenantId, userKey: key };
  }

  /** A profile's keys are often personal, and may hold what a text column cannot. */
  private digest(...parts: string[]): string {
    return this.vault.digest(JSON.stringify(['memory', ...parts])).toString('base64url', 0, 24);
  }

  private open({ id, kind, content, sessionKey, runId }: Omit<Rows.Memory, 'vector'>): MemoryDto {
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
