import { Injectable } from '@nestjs/common';
import { isId, notFound } from '#contracts';
import { Database, type Rows } from '#platform';
import { newestFirst, type PageQuery } from '../../infra/index.js';

@Injectable()
export class TenantsStore {
  constructor(private readonly database: Database) {}

  list(query: PageQuery): Promise<Rows.Tenant[]> {
    return this.database.prisma.tenant.findMany(newestFirst('tnt', query, {}));
  }

  async firstId(): Promise<string | undefined> {
    return (await this.database.prisma.tenant.findFirst({ orderBy: { id: 'asc' } }))?.id;
  }

  async idOf(idOrExternalId: string): Promise<string | undefined> {
    return (await this.lookUp(idOrExternalId))?.id;
  }

  async find(idOrExternalId: string): Promise<Rows.Tenant> {
    const row = await this.lookUp(idOrExternalId);
    if (!row) throw notFound('tenant', idOrExternalId);
    return row;
  }

  private lookUp(name: string): Promise<Rows.Tenant | null> {
    return this.database.prisma.tenant.findUnique({ where: isId('tnt', name) ? { id: name } : { externalId: name } });
  }
}
