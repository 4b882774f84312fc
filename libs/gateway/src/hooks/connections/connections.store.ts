import { Inject, Injectable } from '@nestjs/common';
import { type Connection, newId, notFound } from '#contracts';
import { Database, type Reader, type Rows, type Settings, Vault } from '#platform';
import { newestFirst, type PageQuery, SETTINGS } from '../../infra/index.js';
import {
  changedFields,
  checkCanAdd,
  checkNameIsFree,
  checkUnused,
  type ConfigTransaction,
  decryptConnection,
  whereIdOrName,
} from '../../tenancy/index.js';

export interface StoredConnection {
  id: string;
  row: Rows.Connection;
  spec: Connection;
}

@Injectable()
export class ConnectionsStore {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  async list(tenantId: string, query: PageQuery): Promise<StoredConnection[]> {
    const rows = await this.database.prisma.connection.findMany(newestFirst('con', query, { tenantId }));
    return rows.map((row) => this.open(row));
  }

  /** Oldest first. */
  async all(tenantId: string, { prisma }: Reader = this.database): Promise<StoredConnection[]> {
    const rows = await prisma.connection.findMany({ where: { tenantId }, orderBy: { id: 'asc' } });
    return rows.map((row) => this.open(row));
  }

  async find(tenantId: string, idOrName: string, { prisma }: Reader = this.database): Promise<StoredConnection> {
    const row = await prisma.connection.findFirst({ where: { tenantId, ...whereIdOrName('con', idOrName) } });
    if (!row) throw notFound('connection', idOrName);
    return this.open(row);
  }

  async insert(transaction: ConfigTransaction, tenantId: string, spec: Connection): Promise<StoredConnection> {
    const limit = this.settings.limits.connectionsPerTenant;
    await checkCanAdd(transaction.prisma.connection, { noun: 'connection', tenantId, name: spec.name, limit });
    const id = newId('con');
    const row = await transaction.prisma.connection.create({ data: { id, tenantId, ...this.columns(id, spec) } });
    transaction.changed({ resource: 'connection', action: 'created', id, name: row.name });
    return this.open(row);
  }

  async update(transaction: ConfigTransaction, stored: StoredConnection, spec: Connection): Promise<StoredConnection> {
    const { id, tenantId } = stored.row;
    const fields = changedFields(stored.spec, spec);
    if (fields.length === 0) return stored;
    if (fields.includes('name')) {
      await checkNameIsFree(transaction.prisma.connection, { noun: 'connection', tenantId, name: spec.name });
      const { name, kind } = stored.row;
      await checkUnused(transaction, this.vault, tenantId, { resource: 'connection', name, kind, newName: spec.name });
    }
    const data = { ...this.columns(id, spec), updatedAt: new Date() };
    const row = await transaction.prisma.connection.update({ where: { id }, data });
    transaction.changed({ resource: 'connection', action: 'updated', id, name: row.name, fields });
    return this.open(row);
  }

  async remove(transaction: ConfigTransaction, stored: StoredConnection): Promise<void> {
    const { tenantId, name, kind } = stored.row;
    await checkUnused(transaction, this.vault, tenantId, { resource: 'connection', name, kind });
    await transaction.prisma.connection.delete({ where: { id: stored.id } });
    transaction.changed({ resource: 'connection', action: 'deleted', id: stored.id, name: stored.row.name });
  }

  private columns(
    id: string,
    { name, kind, ...access }: Connection,
  ): Pick<Rows.Connection, 'name' | 'kind' | 'access'> {
    return { name, kind, access: this.vault.encrypt(access, id) };
  }

  private open(row: Rows.Connection): StoredConnection {
    return { id: row.id, row, spec: decryptConnection(row, this.vault) };
  }
}
