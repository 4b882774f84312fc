import { Injectable } from '@nestjs/common';
import {
  checkCommand,
  findNameClash,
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
import { pickChanged } from '../../tenancy/index.js';
import type { PlannedState } from '../planning/planned-state.js';
import { type CheckedEntry, StoreSection } from './section.js';

@Injectable()
export class CommandsSection extends StoreSection<StoredCommand> {
  static readonly key = 'commands';
  static readonly resource = 'command';
  static readonly shape = CreateCommandDto;
  readonly limit = MAX_COMMANDS;
  protected override readonly hideSecrets = hiddenCommand;

  constructor(
    commands: CommandsStore,
    private readonly services: KindServicesStore,
  ) {
    super(commands);
  }

  export(stored: StoredCommand): object {
    const { name, kind, config, ...rest } = hiddenCommand(stored.spec);
    const { secret: _, ...shown } = config;
    return { name, ...pickChanged(COMMAND_DEFAULTS, rest), kind, config: shown };
  }

  async check(
    entry: CreateCommandDto,
    state: PlannedState,
    stored?: StoredCommand,
  ): Promise<CheckedEntry<CommandSpec>> {
    const spec = commandFrom(entry, stored?.spec);
    await checkCommand(spec, { ...this.services.of(state.tenantId), ...state.lookups }, stored?.spec);
    return { spec, generatedSecret: entry.config.get('secret') ? undefined : spec.config.secret };
  }

  /** Names and aliases are compared only once all commands are planned, so that an alias can move between two. */
  override findConflicts(state: PlannedState): string[] {
    const specs = state.all<CommandSpec>('command').slice(0, MAX_COMMANDS);
    return specs.flatMap((spec, index) => {
      const clash = findNameClash(spec, specs.slice(0, index));
      return clash ? [`command ${JSON.stringify(spec.name)}: ${clash}`] : [];
    });
  }
}
