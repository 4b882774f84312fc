import { Injectable } from '@nestjs/common';
import { Json, Problem } from '#contracts';
import { Vault } from '#platform';
import { KindServicesStore } from '../../delivery/index.js';
import { type Page, pageOf, type PageQuery } from '../../infra/index.js';
import {
  type Caller,
  checkCanAdd,
  checkReferencesExist,
  checkUnused,
  checkVersion,
  ConfigCacheStore,
  ConfigChangesStore,
  type ConfigTransaction,
  lostCommandNames,
} from '../../tenancy/index.js';
import {
  changedCommand,
  checkCommand,
  findNameClash,
  commandFrom,
  type CommandSpec,
  hiddenCommand,
  removesSecret,
} from './command-spec.js';
import type { CommandDto, CreateCommandDto, UpdateCommandDto } from './commands.dto.js';
import { CommandsStore, MAX_COMMANDS, type StoredCommand } from './commands.store.js';

@Injectable()
export class CommandsService {
  constructor(
    private readonly commands: CommandsStore,
    private readonly changes: ConfigChangesStore,
    private readonly configs: ConfigCacheStore,
    private readonly services: KindServicesStore,
    private readonly vault: Vault,
  ) {}

  async create(caller: Caller, request: CreateCommandDto): Promise<CommandDto> {
    const { tenantId } = caller;
    const spec = commandFrom(request);
    await this.check(tenantId, spec);
    const command = await this.changes.change(caller, async (transaction) => {
      await checkCanAdd(transaction.prisma.command, {
        noun: 'command',
        tenantId,
        name: spec.name,
        limit: MAX_COMMANDS,
      });
      await this.checkAgainstOthers(transaction, tenantId, spec);
      return this.commands.insert(transaction, tenantId, spec);
    });
    return { ...toCommandDto(command), secret: spec.config.secret };
  }

  async list({ tenantId }: Caller, query: PageQuery): Promise<Page<CommandDto>> {
    return pageOf(await this.commands.list(tenantId, query), query, toCommandDto);
  }

  async find({ tenantId }: Caller, id: string): Promise<CommandDto> {
    return toCommandDto(await this.commands.find(tenantId, id));
  }

  /**
   * Validation may run a script, so it is done before the transaction, and repeated if the command changed meanwhile.
   */
  async update(caller: Caller, id: string, request: UpdateCommandDto): Promise<CommandDto> {
    const { tenantId } = caller;
    for (;;) {
      const seen = await this.commands.find(tenantId, id);
      const spec = changedCommand(seen.spec, request);
      await this.check(tenantId, spec, seen.spec);
      const updated = await this.changes.change(caller, async (transaction) => {
        const stored = await this.commands.find(tenantId, seen.id, transaction);
        checkVersion(caller, 'command', stored.row);
        if (!Json.of(stored.spec).equals(Json.of(seen.spec))) return undefined;
        await this.checkAgainstOthers(transaction, tenantId, spec, stored.id);
        await this.checkNamesUnused(transaction, stored, spec);
        return this.commands.update(transaction, stored, spec);
      });
      if (updated)
        return { ...toCommandDto(updated), secret: removesSecret(request.config) ? spec.config.secret : undefined };
    }
  }

  remove(caller: Caller, id: string): Promise<void> {
    return this.changes.change(caller, async (transaction) => {
      const stored = await this.commands.find(caller.tenantId, id, transaction);
      await this.checkNamesUnused(transaction, stored);
      await this.commands.remove(transaction, stored);
    });
  }

  private async check(tenantId: string, spec: CommandSpec, stored?: CommandSpec): Promise<void> {
    await this.configs.current(tenantId);
    await checkCommand(spec, this.services.of(tenantId), stored);
  }

  /** The checks that depend on the rest of the configuration. They run in the transaction, where that cannot change. */
  private async checkAgainstOthers(
    transaction: ConfigTransaction,
    tenantId: string,
    spec: CommandSpec,
    ownId?: string,
  ): Promise<void> {
    const others = (await this.commands.listWithoutConfigs(tenantId, transaction)).filter(({ id }) => id !== ownId);
    const clash = findNameClash(spec, others);
    if (clash) throw new Problem('already_exists', clash);
    await checkReferencesExist(transaction, tenantId, spec.config);
  }

  private async checkNamesUnused(
    transaction: ConfigTransaction,
    { row, spec }: StoredCommand,
    after?: CommandSpec,
  ): Promise<void> {
    for (const change of lostCommandNames(spec, after))
      await checkUnused(transaction, this.vault, row.tenantId, change);
  }
}

function toCommandDto({ id, row, spec }: StoredCommand): CommandDto {
  const { config, ...shown } = hiddenCommand(spec);
  return {
    id,
    ...shown,
    config: Json.of(config),
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
  };
}
