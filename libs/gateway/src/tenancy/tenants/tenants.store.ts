import { Injectable } from '@nestjs/common';
import { isId, notFound } from '#contracts';
import { Database, type Rows } from '#platform';

@Injectable()
export class TenantsStore {
  constructor(private readonly database: Database) {}

  async firstId(): Promise<string | undefined> {
    return (await this.database.prisma.tenant.findFirst({ orderBy: { id: 'asc' } }))?.id;
  }

  lookUp(idOrExternalId: string): Promise<Rows.Tenant | null> {
    const where = isId('tnt', idOrExternalId) ? { id: idOrExternalId } : { externalId: idOrExternalId };
    return this.database.prisma.tenant.findUnique({ where });
  }

  async find(idOrExternalId: string): Promise<Rows.Tenant> {
    const row = await this.lookUp(idOrExternalId);
    if (!row) throw notFound('tenant', idOrExternalId);
    return row;
  }
}
