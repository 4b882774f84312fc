import { Injectable } from '@nestjs/common';
import { invalidField, nearest, newId, notFound } from '#contracts';
import { Database, type Reader, type Rows, Vault } from '#platform';
import { newestFirst, type PageQuery } from '../../infra/index.js';
import {
  changedFields,
  checkCanAdd,
  checkNameIsFree,
  checkUnused,
  type ConfigTransaction,
  whereNamed,
} from '../../tenancy/index.js';
import { AGENT_DEFAULTS, type AgentSpec } from './agents.dto.js';

export const MAX_AGENTS = 200;

export interface StoredAgent {
  id: string;
  row: Rows.Agent;
  spec: AgentSpec;
}

@Injectable()
export class AgentsStore {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
  ) {}

  async list(tenantId: string, query: PageQuery): Promise<StoredAgent[]> {
    return (await this.database.prisma.agent.findMany(newestFirst('agt', query, { tenantId }))).map((row) =>
      this.open(row),
    );
  }

  /** Oldest first. */
  async all(tenantId: string, { prisma }: Reader = this.database): Promise<StoredAgent[]> {
    return (await prisma.agent.findMany({ where: { tenantId }, orderBy: { id: 'asc' } })).map((row) => this.open(row));
  }

  async find(tenantId: string, idOrName: string, { prisma }: Reader = this.database): Promise<StoredAgent> {
    const row = await prisma.agent.findFirst({ where: { tenantId, ...whereNamed('agt', idOrName) } });
    if (!row) throw notFound('agent', idOrName);
    return this.open(row);
  }

  async has(tenantId: string, name: string): Promise<boolean> {
    return (await this.database.prisma.agent.count({ where: { tenantId, name } })) > 0;
  }

  /** For a request's field that names an agent. */
  async referredTo(
    tenantId: string,
    name: string,
    path: string,
    { prisma }: Reader = this.database,
  ): Promise<StoredAgent> {
    const { agent } = prisma;
    const row = await agent.findFirst({ where: { tenantId, ...whereNamed('agt', name) } });
    if (row) return this.open(row);
    const known = await agent.findMany({ where: { tenantId }, select: { name: true } });
    const near = nearest(
      name,
      known.map((each) => each.name),
    );
    const hint = near ? `did you mean ${JSON.stringify(near)}?` : 'make it first, with POST /v1/agents';
    throw invalidField(path, `${path} ${JSON.stringify(name)} does not exist; ${hint}`);
  }

  async insert(transaction: ConfigTransaction, tenantId: string, spec: AgentSpec): Promise<StoredAgent> {
    await checkCanAdd(transaction.prisma.agent, { noun: 'agent', tenantId, name: spec.name, limit: MAX_AGENTS });
    const id = newId('agt');
    const row = await transaction.prisma.agent.create({ data: { id, tenantId, ...this.columns(id, spec) } });
    transaction.changed({ resource: 'agent', action: 'created', id, name: spec.name });
    return this.open(row);
  }

  async update(transaction: ConfigTransaction, stored: StoredAgent, spec: AgentSpec): Promise<StoredAgent> {
    const { id, tenantId } = stored.row;
    const fields = changedFields(stored.spec, spec);
    if (fields.length === 0) return stored;
    if (fields.includes('name')) {
      await checkNameIsFree(transaction.prisma.agent, { noun: 'agent', tenantId, name: spec.name });
      await checkUnused(transaction, this.vault, tenantId, {
        resource: 'agent',
        name: stored.row.name,
        newName: spec.name,
      });
    }
    const row = await transaction.prisma.agent.update({
      where: { id },
      data: { ...this.columns(id, spec), updatedAt: new Date() },
    });
    transaction.changed({ resource: 'agent', action: 'updated', id, name: spec.name, fields });
    return this.open(row);
  }

  /** Its runs carry their own copy of its settings, and go on. */
  async remove(transaction: ConfigTransaction, { id, row }: StoredAgent): Promise<void> {
    await checkUnused(transaction, this.vault, row.tenantId, { resource: 'agent', name: row.name });
    await transaction.prisma.agent.delete({ where: { id } });
    transaction.changed({ resource: 'agent', action: 'deleted', id, name: row.name });
  }

  private columns(
    id: string,
    { name, connection, ...settings }: AgentSpec,
  ): Pick<Rows.Agent, 'name' | 'connection' | 'settings'> {
    return { name, connection, settings: this.vault.encrypt(settings, id) };
  }

  private open(row: Rows.Agent): StoredAgent {
    const { id, name, connection } = row;
    const settings = this.vault.decrypt<Omit<AgentSpec, 'name' | 'connection'>>(row.settings, id);
    return { id, row, spec: { name, connection, ...AGENT_DEFAULTS, ...settings } };
  }
}
