import { Injectable } from '@nestjs/common';
import { type CommandEntry, normalizeCommandName, type PermissionLevel } from '#chat';
import { isId, newId, notFound } from '#contracts';
import { Database, type Reader, type Rows, Vault } from '#platform';
import { newestFirst, type PageQuery } from '../../infra/index.js';
import { changedFields, type ConfigTransaction } from '../../tenancy/index.js';
import type { CommandConfig, CommandSpec } from './command-spec.js';

export const MAX_COMMANDS = 200;

export interface StoredCommand {
  id: string;
  row: Rows.Command;
  spec: CommandSpec;
}

export type CommandSummary = CommandEntry & { id: string; aliases: string[]; enabled: boolean };
type Columns = Omit<Rows.Command, 'id' | 'tenantId' | 'createdAt' | 'updatedAt'>;

@Injectable()
export class CommandsStore {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
  ) {}

  async list(tenantId: string, query: PageQuery): Promise<StoredCommand[]> {
    const rows = await this.database.prisma.command.findMany(newestFirst('cmd', query, { tenantId }));
    return rows.map((row) => this.fromRow(row));
  }

  /** Oldest first. */
  async all(tenantId: string, { prisma }: Reader = this.database): Promise<StoredCommand[]> {
    const rows = await prisma.command.findMany({ where: { tenantId }, orderBy: { id: 'asc' } });
    return rows.map((row) => this.fromRow(row));
  }

  /** Sorted by name. */
  async listWithoutConfigs(tenantId: string, { prisma }: Reader = this.database): Promise<CommandSummary[]> {
    const rows = await prisma.command.findMany({
      where: { tenantId },
      omit: { config: true },
      orderBy: { key: 'asc' },
    });
    return rows.map((row) => ({ ...row, level: row.level as PermissionLevel }));
  }

  async find(tenantId: string, idOrName: string, { prisma }: Reader = this.database): Promise<StoredCommand> {
    const named = isId('cmd', idOrName) ? { id: idOrName } : { key: normalizeCommandName(idOrName) };
    const row = await prisma.command.findFirst({ where: { tenantId, ...named } });
    if (!row) throw notFound('command', idOrName);
    return this.fromRow(row);
  }

  /** Here and in `update`, the caller must have checked the command's names against the other commands. */
  async insert(transaction: ConfigTransaction, tenantId: string, spec: CommandSpec): Promise<StoredCommand> {
    const id = newId('cmd');
    const row = await transaction.prisma.command.create({ data: { id, tenantId, ...this.toColumns(id, spec) } });
    transaction.changed({ resource: 'command', action: 'created', id, name: spec.name });
    return this.fromRow(row);
  }

  async update(transaction: ConfigTransaction, stored: StoredCommand, spec: CommandSpec): Promise<StoredCommand> {
    const fields = changedFields(stored.spec, spec);
    if (fields.length === 0) return stored;
    const { id } = stored;
    const row = await transaction.prisma.command.update({
      where: { id },
      data: { ...this.toColumns(id, spec), updatedAt: new Date() },
    });
    transaction.changed({ resource: 'command', action: 'updated', id, name: spec.name, fields });
    return this.fromRow(row);
  }

  async remove(transaction: ConfigTransaction, { id, spec }: StoredCommand): Promise<void> {
    await transaction.prisma.command.delete({ where: { id } });
    transaction.changed({ resource: 'command', action: 'deleted', id, name: spec.name });
  }

  private toColumns(id: string, { config, ...spec }: CommandSpec): Columns {
    const { connection = null, agent = null } = config;
    return { ...spec, key: normalizeCommandName(spec.name), connection, agent, config: this.vault.encrypt(config, id) };
  }

  private fromRow(row: Rows.Command): StoredCommand {
    const { id, name, aliases, description, usage, enabled, kind } = row;
    const config = this.vault.decrypt<CommandConfig>(row.config, id);
    return {
      id,
      row,
      spec: { name, aliases, description, usage, level: row.level as PermissionLevel, enabled, kind, config },
    };
  }
}
