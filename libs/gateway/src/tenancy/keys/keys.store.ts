import { hash, randomBytes } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import { newId, notFound, Problem } from '#contracts';
import { Database, type Reader, type Rows, type Settings, type Transaction } from '#platform';
import { newestFirst, type PageQuery, SETTINGS } from '../../infra/index.js';
import type { ConfigTransaction } from '../configuration/config-changes.store.js';
import { changedFields } from '../configuration/resources.js';
import type { CreateKeyDto, UpdateKeyDto } from './keys.dto.js';

/** Keys are long and random, so a fast hash is enough. */
export function hashKey(apiKey: string): string {
  return hash('sha256', apiKey);
}

/** A key that has just been made, and the only copy of its text. */
export interface CreatedKey {
  row: Rows.ApiKey;
  apiKey: string;
}

@Injectable()
export class KeysStore {
  constructor(
    private readonly database: Database,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  async ownerOf(keyHash: string): Promise<string | undefined> {
    return (await this.database.prisma.apiKey.findUnique({ where: { hash: keyHash } }))?.tenantId;
  }

  list(tenantId: string, query: PageQuery): Promise<Rows.ApiKey[]> {
    return this.database.prisma.apiKey.findMany(newestFirst('key', query, { tenantId }));
  }

  async find(tenantId: string, id: string, { prisma }: Reader = this.database): Promise<Rows.ApiKey> {
    const row = await prisma.apiKey.findFirst({ where: { tenantId, id } });
    if (!row) throw notFound('key', id);
    return row;
  }

  async insert(transaction: ConfigTransaction, tenantId: string, key: CreateKeyDto): Promise<CreatedKey> {
    const limit = this.settings.limits.keysPerTenant;
    if ((await transaction.prisma.apiKey.count({ where: { tenantId } })) >= limit) {
      throw new Problem('limit_reached', `a tenant may have ${limit} keys; revoke one first`);
    }
    const created = await this.create(transaction, tenantId, key);
    transaction.changed({ resource: 'key', action: 'created', id: created.row.id, name: created.row.name });
    return created;
  }

  async update(transaction: ConfigTransaction, stored: Rows.ApiKey, request: UpdateKeyDto): Promise<Rows.ApiKey> {
    const { id } = stored;
    const comparable = ({ name, scopes }: Pick<Rows.ApiKey, 'name' | 'scopes'>): object => ({
      name,
      scopes: scopes.toSorted(),
    });
    const fields = changedFields(comparable(stored), comparable({ ...stored, ...request }));
    if (fields.length === 0) return stored;
    const row = await transaction.prisma.apiKey.update({ where: { id }, data: { ...request, updatedAt: new Date() } });
    transaction.changed({ resource: 'key', action: 'updated', id, name: row.name, fields });
    return row;
  }

  /** Returns the ids of the devices that were deleted with the key. */
  async remove(transaction: ConfigTransaction, { id, name }: Rows.ApiKey): Promise<string[]> {
    const devices = await transaction.prisma.device.findMany({ where: { keyId: id }, select: { id: true } });
    await transaction.prisma.apiKey.delete({ where: { id } });
    transaction.changed({ resource: 'key', action: 'deleted', id, name });
    return devices.map((device) => device.id);
  }

  /** Checks no limit and raises no notice, so by itself it is only for a new tenant's first key. */
  async create({ prisma }: Transaction, tenantId: string, { name, scopes }: CreateKeyDto): Promise<CreatedKey> {
    const apiKey = `hl_${randomBytes(24).toString('hex')}`;
    const data = { id: newId('key'), tenantId, name, scopes, hash: hashKey(apiKey), hint: apiKey.slice(-4) };
    return { row: await prisma.apiKey.create({ data }), apiKey };
  }
}
