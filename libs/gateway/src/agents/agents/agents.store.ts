import { Injectable } from '@nestjs/common';
import { closestMatch, invalidField, newId, notFound } from '#contracts';
import { Database, type Reader, type Rows, type Transaction, Vault } from '#platform';
import { Housekeeping, newestFirst, type PageQuery } from '../../infra/index.js';
import {
  changedFields,
  checkCanAdd,
  checkNameIsFree,
  checkUnused,
  type ConfigTransaction,
  TenantConfig,
  whereIdOrName,
} from '../../tenancy/index.js';
import { AGENT_DEFAULTS, type AgentSpec } from './agents.dto.js';
import { ConfigScopedCache } from './config-scoped-cache.js';

export const MAX_AGENTS = 200;
const RENAME_BATCH = 1000;

export interface StoredAgent {
  id: string;
  row: Rows.Agent;
  spec: AgentSpec;
}

@Injectable()
export class AgentsStore {
  private readonly cache = new ConfigScopedCache<StoredAgent>(({ row }) => 2 * row.settings.length);

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
  ) {}

  async list(tenantId: string, query: PageQuery): Promise<StoredAgent[]> {
    const rows = await this.database.prisma.agent.findMany(newestFirst('agt', query, { tenantId }));
    return rows.map((row) => this.decrypt(row));
  }

  /** Oldest first. */
  async all(tenantId: string, { prisma }: Reader = this.database): Promise<StoredAgent[]> {
    const rows = await prisma.agent.findMany({ where: { tenantId }, orderBy: { id: 'asc' } });
    return rows.map((row) => this.decrypt(row));
  }

  async find(tenantId: string, idOrName: string, { prisma }: Reader = this.database): Promise<StoredAgent> {
    const row = await prisma.agent.findFirst({ where: { tenantId, ...whereIdOrName('agt', idOrName) } });
    if (!row) throw notFound('agent', idOrName);
    return this.decrypt(row);
  }

  async has(tenantId: string, name: string): Promise<boolean> {
    return (await this.database.prisma.agent.count({ where: { tenantId, name } })) > 0;
  }

  /** Finds the agent that a request's field names. If there is none, throws an error about the field at `path`. */
  async findReferenced(
    tenantId: string,
    name: string,
    path: string,
    { prisma }: Reader = this.database,
  ): Promise<StoredAgent> {
    const row = await prisma.agent.findFirst({ where: { tenantId, ...whereIdOrName('agt', name) } });
    if (row) return this.decrypt(row);
    const known = (await prisma.agent.findMany({ where: { tenantId }, select: { name: true } })).map(
      (each) => each.name,
    );
    const closest = closestMatch(name, known);
    const hint = closest ? `did you mean ${JSON.stringify(closest)}?` : 'make it first, with POST /v1/agents';
    throw invalidField(path, `${path} ${JSON.stringify(name)} does not exist; ${hint}`);
  }

  /** As `findReferenced` for the field `agent`, from the cache. */
  findForRun(config: TenantConfig, name: string): Promise<StoredAgent> {
    return this.cache.get(config, name, () => this.findReferenced(config.tenantId, name, 'agent'));
  }

  async nameOf(id: string): Promise<string | undefined> {
    return (await this.database.prisma.agent.findUnique({ where: { id }, select: { name: true } }))?.name;
  }

  async insert(transaction: ConfigTransaction, tenantId: string, spec: AgentSpec): Promise<StoredAgent> {
    await checkCanAdd(transaction.prisma.agent, { noun: 'agent', tenantId, name: spec.name, limit: MAX_AGENTS });
    const id = newId('agt');
    const row = await transaction.prisma.agent.create({ data: { id, tenantId, ...this.toColumns(id, spec) } });
    transaction.changed({ resource: 'agent', action: 'created', id, name: spec.name });
    return this.decrypt(row);
  }

  async update(transaction: ConfigTransaction, stored: StoredAgent, spec: AgentSpec): Promise<StoredAgent> {
    const { id, tenantId, name } = stored.row;
    const fields = changedFields(stored.spec, spec);
    if (fields.length === 0) return stored;
    if (fields.includes('name')) {
      await checkNameIsFree(transaction.prisma.agent, { noun: 'agent', tenantId, name: spec.name });
      await checkUnused(transaction, this.vault, tenantId, { resource: 'agent', name, newName: spec.name });
    }
    const row = await transaction.prisma.agent.update({
      where: { id },
      data: { ...this.toColumns(id, spec), updatedAt: new Date() },
    });
    transaction.changed({ resource: 'agent', action: 'updated', id, name: spec.name, fields });
    return this.decrypt(row);
  }

  /** Its runs continue, since each has its own copy of the agent's settings. */
  async remove(transaction: ConfigTransaction, { id, row }: StoredAgent): Promise<void> {
    await checkUnused(transaction, this.vault, row.tenantId, { resource: 'agent', name: row.name });
    await transaction.prisma.agent.delete({ where: { id } });
    transaction.changed({ resource: 'agent', action: 'deleted', id, name: row.name });
  }

  /**
   * Records that the agent's runs are still to get its new name. They do not get it in the rename's own commit: that
   * would hold up the tenant's events, and could deadlock with a run that ends, which locks its row before the
   * tenant's. Call this in the change of configuration: its lock keeps runs from being inserted under the old name.
   */
  async recordRename(transaction: Transaction, tenantId: string, name: string, newName: string): Promise<void> {
    await transaction.query(
      `INSERT INTO hookline.agent_renames (tenant_id, seq, name, new_name)
       VALUES ($1, nextval(pg_get_serial_sequence('hookline.runs', 'seq')), $2, $3)`,
      [tenantId, name, newName],
    );
  }

  async finishRenames(tenantId: string): Promise<void> {
    while (await this.renameBatch(tenantId));
  }

  /** Finishes renames that a crash interrupted. Returns true if there may be more to do. */
  @Housekeeping("finish renaming agents' runs", { duty: 0.25 })
  async renameNextBatch(): Promise<boolean> {
    const rename = await this.database.prisma.agentRename.findFirst();
    return rename !== null && this.renameBatch(rename.tenantId);
  }

  /** Works on the oldest rename first, since a later one may reuse one of its names. */
  private renameBatch(tenantId: string): Promise<boolean> {
    return this.database.transaction(async (transaction) => {
      const [rename] = await transaction.query<Omit<Rows.AgentRename, 'tenantId'>>(
        `SELECT seq, name, new_name AS "newName" FROM hookline.agent_renames
         WHERE tenant_id = $1 ORDER BY seq LIMIT 1 FOR UPDATE`,
        [tenantId],
      );
      if (!rename) return false;
      const { seq, name, newName } = rename;
      const moved = await transaction.query(
        `UPDATE hookline.runs SET agent = $3 WHERE id = ANY (ARRAY(
           SELECT id FROM hookline.runs WHERE tenant_id = $1 AND agent = $2 AND seq < $4
           ORDER BY id LIMIT ${RENAME_BATCH} FOR NO KEY UPDATE))
         RETURNING 1`,
        [tenantId, name, newName, seq],
      );
      if (moved.length < RENAME_BATCH) await transaction.prisma.agentRename.deleteMany({ where: { tenantId, seq } });
      return true;
    });
  }

  private toColumns(
    id: string,
    { name, connection, ...settings }: AgentSpec,
  ): Pick<Rows.Agent, 'name' | 'connection' | 'settings'> {
    return { name, connection, settings: this.vault.encrypt(settings, id) };
  }

  private decrypt(row: Rows.Agent): StoredAgent {
    const { id, name, connection } = row;
    const settings = this.vault.decrypt<Omit<AgentSpec, 'name' | 'connection'>>(row.settings, id);
    return { id, row, spec: { name, connection, ...AGENT_DEFAULTS, ...settings } };
  }
}
