import { hash, randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { newId, notFound, Problem } from '#contracts';
import { Database, type Rows, type Transaction } from '#platform';
import type { ConfigTransaction } from '../configuration/config-changes.store.js';
import { newestFirst, type PageQuery } from '../http/paging.js';

/** Keys are long and random, so a fast hash is enough. */
export function hashKey(apiKey: string): string {
  return hash('sha256', apiKey);
}

@Injectable()
export class KeysStore {
  constructor(private readonly database: Database) {}

  async ownerOf(keyHash: string): Promise<string | undefined> {
    return (await this.database.prisma.apiKey.findUnique({ where: { hash: keyHash } }))?.tenantId;
  }

  list(tenantId: string, query: PageQuery): Promise<Rows.ApiKey[]> {
    return this.database.prisma.apiKey.findMany(newestFirst('key', query, { tenantId }));
  }

  async find(
    tenantId: string,
    id: string,
    { prisma }: Pick<Transaction, 'prisma'> = this.database,
  ): Promise<Rows.ApiKey> {
    const row = await prisma.apiKey.findFirst({ where: { tenantId, id } });
    if (!row) throw notFound('key', id);
    return row;
  }

  /** Adds a key to a tenant that has fewer than `limit`. */
  async createWithin(
    limit: number,
    transaction: ConfigTransaction,
    tenantId: string,
    key: { name: string; scopes: readonly string[] },
  ): Promise<{ row: Rows.ApiKey; apiKey: string }> {
    if ((await transaction.prisma.apiKey.count({ where: { tenantId } })) >= limit) {
      throw new Problem('limit_reached', `a tenant may have ${limit} keys; revoke one first`);
    }
    const made = await this.create(transaction, tenantId, key);
    transaction.changed({ resource: 'key', action: 'created', id: made.row.id, name: made.row.name });
    return made;
  }

  async create(
    { prisma }: Transaction,
    tenantId: string,
    { name, scopes }: { name: string; scopes: readonly string[] },
  ): Promise<{ row: Rows.ApiKey; apiKey: string }> {
    const apiKey = `hl_${randomBytes(24).toString('hex')}`;
    const data = {
      id: newId('key'),
      tenantId,
      name,
      scopes: [...scopes],
      hash: hashKey(apiKey),
      hint: apiKey.slice(-4),
    };
    return { row: await prisma.apiKey.create({ data }), apiKey };
  }
}
