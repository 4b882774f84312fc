import { Injectable } from '@nestjs/common';
import type { Transaction } from '#platform';
import {
  checkCommand,
  clashOf,
  COMMAND_DEFAULTS,
  commandFrom,
  type CommandSpec,
  CommandsStore,
  CreateCommandDto,
  hiddenCommand,
  MAX_COMMANDS,
  type StoredCommand,
} from '../../chat/index.js';
import { KindServicesStore } from '../../delivery/index.js';
import { changedPart, type ConfigTransaction } from '../../tenancy/index.js';
import type { Outlook } from '../outlook.js';
import type { Checked, Created, Section, View, Writes } from '../section.js';
import { servicesIn } from './config-references.js';
import { checkSameKind } from './same-kind.js';

interface Wanted {
  spec: CommandSpec;
  /** A secret that the manifest gave is not repeated, since plans end up in build logs. */
  madeSecret?: string;
}

@Injectable()
export class CommandsSection implements Section<CreateCommandDto, StoredCommand, Wanted> {
  static readonly key = 'commands';
  static readonly resource = 'command';
  static readonly shape = CreateCommandDto;
  readonly limit = MAX_COMMANDS;

  constructor(
    private readonly commands: CommandsStore,
    private readonly services: KindServicesStore,
  ) {}

  load(transaction: Transaction, tenantId: string): Promise<StoredCommand[]> {
    return this.commands.all(tenantId, transaction);
  }

  nameOf(stored: StoredCommand): string {
    return stored.spec.name;
  }

  view(stored: StoredCommand): View {
    return { clear: stored.spec, shown: hiddenCommand(stored.spec) };
  }

  export(stored: StoredCommand): object {
    const { name, kind, config, ...rest } = hiddenCommand(stored.spec);
    const { secret: _, ...shown } = config;
    return { name, ...changedPart(COMMAND_DEFAULTS, rest), kind, config: shown };
  }

  async check(entry: CreateCommandDto, stored: StoredCommand | undefined, outlook: Outlook): Promise<Checked<Wanted>> {
    checkSameKind(entry, stored?.spec);
    const spec = commandFrom(entry, stored?.spec);
    await checkCommand(spec, servicesIn(outlook, this.services), stored?.spec);
    const madeSecret = entry.config.get('secret') ? undefined : spec.config.secret;
    return { wanted: { spec, madeSecret }, view: { clear: spec, shown: hiddenCommand(spec) } };
  }

  /** Only now is it known which commands stay, so an alias may move from one to another. */
  conflicts(outlook: Outlook): string[] {
    const specs = outlook
      .all('command')
      .slice(0, MAX_COMMANDS)
      .map(([, clear]) => clear as CommandSpec);
    return specs.flatMap((spec, index) => {
      const clash = clashOf(spec, specs.slice(0, index));
      return clash ? [`command ${JSON.stringify(spec.name)}: ${clash}`] : [];
    });
  }

  async write(
    transaction: ConfigTransaction,
    tenantId: string,
    writes: Writes<StoredCommand, Wanted>,
  ): Promise<Created[]> {
    const created: Created[] = [];
    for (const stored of writes.remove) await this.commands.remove(transaction, stored);
    for (const { stored, wanted } of writes.update) await this.commands.update(transaction, stored, wanted.spec);
    for (const { spec, madeSecret } of writes.create)
      created.push({ id: (await this.commands.insert(transaction, tenantId, spec)).id, secret: madeSecret });
    return created;
  }
}
