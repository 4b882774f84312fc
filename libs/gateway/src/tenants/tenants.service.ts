import { Inject, Injectable } from '@nestjs/common';
import { type Actor, invalidField, isId, newId, Problem } from '#contracts';
import { Database, isUniqueViolation, type Rows, type Settings, type Transaction } from '#platform';
import { ConfigChangesStore } from '../configuration/config-changes.store.js';
import { HistoryStore } from '../events/history.store.js';
import { type Page, pageOf, type PageQuery } from '../http/paging.js';
import { hashKey, KeysStore } from '../keys/keys.store.js';
import { SETTINGS } from '../server/tokens.js';
import type { CreateTenantDto, NewTenantDto, TenantDto, UpdateTenantDto } from './tenants.dto.js';
import { TenantsStore } from './tenants.store.js';

/** A large history is left to the workers after this long. */
const PURGE_IN_REQUEST_MS = 5000;

@Injectable()
export class TenantsService {
  constructor(
    private readonly database: Database,
    private readonly tenants: TenantsStore,
    private readonly keys: KeysStore,
    private readonly history: HistoryStore,
    private readonly changes: ConfigChangesStore,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  create(request: CreateTenantDto): Promise<NewTenantDto> {
    return guardExternalId(request, () =>
      this.database.transaction((transaction) => this.insert(transaction, request)),
    );
  }

  /** Gives back a key that still works, or makes a tenant in an installation that never had one. */
  async ensureFirst(knownKey: string | undefined): Promise<{ apiKey: string } | undefined> {
    if (knownKey && (await this.keys.ownerOf(hashKey(knownKey)))) return { apiKey: knownKey };
    return this.database.transaction(async (transaction) => {
      const { prisma } = transaction;
      const { count } = await prisma.installation.updateMany({
        where: { firstTenantMade: false },
        data: { firstTenantMade: true },
      });
      if (count === 0 || (await prisma.tenant.findFirst())) return undefined;
      return this.insert(transaction, { name: 'default' });
    });
  }

  async list(query: PageQuery): Promise<Page<TenantDto>> {
    return pageOf(await this.tenants.list(query), query, (row) => this.dto(row));
  }

  async find(name: string): Promise<TenantDto> {
    return this.dto(await this.tenants.find(name));
  }

  async update(actor: Actor, name: string, request: UpdateTenantDto): Promise<TenantDto> {
    const { id } = await this.tenants.find(name);
    return guardExternalId(request, () =>
      this.changes.change({ tenantId: id, actor }, async (transaction) => {
        const row = await transaction.prisma.tenant.update({ where: { id }, data: request });
        transaction.changed({
          resource: 'tenant',
          action: 'updated',
          id,
          name: row.name,
          fields: Object.keys(request),
        });
        return this.dto(row);
      }),
    );
  }

  async remove(actor: Actor, name: string): Promise<void> {
    const { id } = await this.tenants.find(name);
    await this.changes.change({ tenantId: id, actor }, async ({ prisma }) => {
      await prisma.tenant.delete({ where: { id } });
      await prisma.deletedTenant.create({ data: { id } });
    });
    const deadline = performance.now() + PURGE_IN_REQUEST_MS;
    while ((await this.history.purgeTenant(id)) && performance.now() < deadline);
  }

  private async insert(transaction: Transaction, request: CreateTenantDto): Promise<NewTenantDto> {
    const row = await transaction.prisma.tenant.create({ data: { ...request, id: newId('tnt') } });
    const { apiKey } = await this.keys.insertFirst(transaction, row.id);
    return { ...this.dto(row), apiKey };
  }

  private dto({
    id,
    name,
    externalId,
    hooksEnabled,
    retentionDays,
    eventsPerSecond,
    dailyTokenBudget,
    botOwners,
    botAdmins,
    createdAt,
  }: Rows.Tenant): TenantDto {
    return {
      id,
      name,
      externalId,
      hooksEnabled,
      retentionDays: retentionDays ?? this.settings.retentionDays,
      eventsPerSecond: eventsPerSecond ?? this.settings.limits.eventsPerSecond,
      dailyTokenBudget: dailyTokenBudget === null ? null : Number(dailyTokenBudget),
      botOwners,
      botAdmins,
      createdAt: createdAt.toISOString(),
    };
  }
}

async function guardExternalId<Result>({ externalId }: UpdateTenantDto, save: () => Promise<Result>): Promise<Result> {
  if (externalId && isId('tnt', externalId))
    throw invalidField('externalId', "externalId must not look like one of Hookline's own tenant ids");
  try {
    return await save();
  } catch (error) {
    if (!isUniqueViolation(error)) throw error;
    throw new Problem(
      'already_exists',
      `a tenant with the externalId ${JSON.stringify(externalId)} exists; use it, or choose another`,
    );
  }
}
