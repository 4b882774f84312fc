import { Inject, Injectable } from '@nestjs/common';
import { type HttpToolSpec, isToolListed } from '#agent';
import { Json, newId, notFound } from '#contracts';
import { Database, type Reader, type Rows, type Settings, Vault } from '#platform';
import { newestFirst, type PageQuery, SETTINGS } from '../../infra/index.js';
import {
  changedFields,
  checkCanAdd,
  checkNameIsFree,
  checkUnused,
  type ConfigTransaction,
  TenantConfig,
  whereIdOrName,
} from '../../tenancy/index.js';
import type { AgentSpec } from '../agents/agents.dto.js';
import { ConfigScopedCache } from '../agents/config-scoped-cache.js';

export interface StoredTool {
  id: string;
  row: Rows.Tool;
  spec: HttpToolSpec;
}

/** The schema is kept as its text, so that the order of its properties survives. */
type StoredSettings = Omit<HttpToolSpec, 'name' | 'inputSchema'> & { inputSchema: string };

@Injectable()
export class ToolsStore {
  private readonly cache = new ConfigScopedCache<StoredTool[]>((tools) =>
    tools.reduce((bytes, { row }) => bytes + 2 * row.settings.length, 0),
  );

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  async list(tenantId: string, query: PageQuery): Promise<StoredTool[]> {
    const rows = await this.database.prisma.tool.findMany(newestFirst('tool', query, { tenantId }));
    return rows.map((row) => this.decrypt(row));
  }

  /** Oldest first. */
  async all(tenantId: string, { prisma }: Reader = this.database): Promise<StoredTool[]> {
    const rows = await prisma.tool.findMany({ where: { tenantId }, orderBy: { id: 'asc' } });
    return rows.map((row) => this.decrypt(row));
  }

  async names(tenantId: string): Promise<string[]> {
    const rows = await this.database.prisma.tool.findMany({ where: { tenantId }, select: { name: true } });
    return rows.map(({ name }) => name);
  }

  /** The tools that match the patterns of an agent's `tools`. */
  async findMatching(config: TenantConfig, patterns: string[]): Promise<HttpToolSpec[]> {
    const tools = await this.cache.get(config, patterns.join(), () => this.readMatching(config.tenantId, patterns));
    return tools.map(({ spec }) => spec);
  }

  async find(tenantId: string, idOrName: string, { prisma }: Reader = this.database): Promise<StoredTool> {
    const row = await prisma.tool.findFirst({ where: { tenantId, ...whereIdOrName('tool', idOrName) } });
    if (!row) throw notFound('tool', idOrName);
    return this.decrypt(row);
  }

  async insert(transaction: ConfigTransaction, tenantId: string, spec: HttpToolSpec): Promise<StoredTool> {
    const limit = this.settings.limits.toolsPerTenant;
    await checkCanAdd(transaction.prisma.tool, { noun: 'tool', tenantId, name: spec.name, limit });
    const id = newId('tool');
    const row = await transaction.prisma.tool.create({ data: { id, tenantId, ...this.toColumns(id, spec) } });
    transaction.changed({ resource: 'tool', action: 'created', id, name: spec.name });
    return this.decrypt(row);
  }

  async update(transaction: ConfigTransaction, stored: StoredTool, spec: HttpToolSpec): Promise<StoredTool> {
    const { id } = stored;
    const fields = changedFields(stored.spec, spec);
    if (fields.length === 0) return stored;
    if (fields.includes('name')) {
      const { tenantId, name } = stored.row;
      await checkNameIsFree(transaction.prisma.tool, { noun: 'tool', tenantId, name: spec.name });
      await this.renameInAgents(transaction, stored.row, spec.name);
      await checkUnused(transaction, this.vault, tenantId, { resource: 'tool', name, newName: spec.name });
    }
    const data = { ...this.toColumns(id, spec), updatedAt: new Date() };
    const row = await transaction.prisma.tool.update({ where: { id }, data });
    transaction.changed({ resource: 'tool', action: 'updated', id, name: spec.name, fields });
    return this.decrypt(row);
  }

  async remove(transaction: ConfigTransaction, { id, row }: StoredTool): Promise<void> {
    await this.renameInAgents(transaction, row);
    await transaction.prisma.tool.delete({ where: { id } });
    transaction.changed({ resource: 'tool', action: 'deleted', id, name: row.name });
  }

  private async readMatching(tenantId: string, patterns: string[]): Promise<StoredTool[]> {
    const names = patterns.some((pattern) => pattern.includes('*'))
      ? (await this.names(tenantId)).filter((name) => isToolListed(name, patterns))
      : patterns;
    if (names.length === 0) return [];
    const rows = await this.database.prisma.tool.findMany({ where: { tenantId, name: { in: names } } });
    return rows.map((row) => this.decrypt(row));
  }

  /** Renames a tool in the `tools` of the agents that list it. Without a new name, removes it from them. */
  private async renameInAgents(
    transaction: ConfigTransaction,
    { tenantId, name }: { tenantId: string; name: string },
    newName?: string,
  ): Promise<void> {
    const { agent } = transaction.prisma;
    for (const row of await agent.findMany({ where: { tenantId } })) {
      const { id } = row;
      const settings = this.vault.decrypt<Partial<AgentSpec>>(row.settings, id);
      if (!settings.tools?.includes(name)) continue;
      const tools = [...new Set(settings.tools.flatMap((each) => (each === name ? (newName ?? []) : each)))];
      const data = { settings: this.vault.encrypt({ ...settings, tools }, id), updatedAt: new Date() };
      await agent.update({ where: { id }, data, select: { id: true } });
      transaction.changed({ resource: 'agent', action: 'updated', id, name: row.name, fields: ['tools'] });
    }
  }

  private toColumns(id: string, { name, inputSchema, ...rest }: HttpToolSpec): Pick<Rows.Tool, 'name' | 'settings'> {
    return {
      name,
      settings: this.vault.encrypt({ ...rest, inputSchema: inputSchema.text } satisfies StoredSettings, id),
    };
  }

  private decrypt(row: Rows.Tool): StoredTool {
    const settings = this.vault.decrypt<StoredSettings>(row.settings, row.id);
    return { id: row.id, row, spec: { name: row.name, ...settings, inputSchema: Json.trusted(settings.inputSchema) } };
  }
}
