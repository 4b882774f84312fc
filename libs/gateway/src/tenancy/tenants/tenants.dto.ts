import { Flag, Identifier, Integer, item, List, optionalShape, Text, Time } from '#contracts';
import { NAME_FIELD } from '../configuration/resources.js';

const USER_IDS = { of: item.identifier({ max: 200 }), max: 1000 };

/** What a tenant may set for itself. */
export class UpdateSettingsDto {
  @Flag({
    description: 'False turns all hooks off: events are stored and allowed, and waiting deliveries wait.',
    default: true,
  })
  hooksEnabled?: boolean;

  @Integer({
    description:
      "How many days history is kept. The admin's value is a ceiling. Null: the default, which is the ceiling if there is one.",
    min: 1,
    max: 36_500,
    optional: true,
    nullable: true,
  })
  retentionDays?: number | null;

  @Integer({
    description:
      "How many tokens its hooks may use each day in UTC, input and output together. The admin's value is a ceiling. Null: the ceiling, or no limit.",
    min: 0,
    max: 1e15,
    optional: true,
    nullable: true,
  })
  dailyTokenBudget?: number | null;

  @List({ description: 'The `userId`s that have the level `owner` in posted messages.', ...USER_IDS, optional: true })
  botOwners?: string[];

  @List({ description: 'The `userId`s that have the level `admin` in posted messages.', ...USER_IDS, optional: true })
  botAdmins?: string[];
}

export class CreateTenantDto extends UpdateSettingsDto {
  @Text({ description: 'For people to read.', ...NAME_FIELD, example: 'Acme' })
  name!: string;

  @Identifier({ description: 'Your own id for it. Unique.', max: 200, optional: true, nullable: true })
  externalId?: string | null;

  @Integer({
    description: "How many events a second each api process takes from it. Null: the installation's default.",
    min: 1,
    max: 1e9,
    optional: true,
    nullable: true,
  })
  eventsPerSecond?: number | null;

  @Flag({
    description:
      'Lets its hooks, tools, commands, connections and channels reach loopback. It counts only in a local start with HOOKLINE_ALLOW_NETWORKS unset.',
    default: false,
  })
  allowLoopback?: boolean;
}

export class UpdateTenantDto extends optionalShape(CreateTenantDto) {}

export class TenantDto {
  @Text({ description: 'Starts with `tnt_`.' })
  id!: string;

  @Text({ description: 'For people to read.' })
  name!: string;

  @Text({ description: 'Your own id for it.', nullable: true })
  externalId!: string | null;

  @Flag({ description: 'False while all its hooks are turned off.' })
  hooksEnabled!: boolean;

  @Integer({ description: 'How many days its history is kept.' })
  retentionDays!: number;

  @Integer({ description: 'The most that it may set `retentionDays` to. Null: no ceiling.', nullable: true })
  maxRetentionDays!: number | null;

  @Integer({ description: 'How many events a second each api process takes from it.' })
  eventsPerSecond!: number;

  @Integer({ description: 'How many tokens its hooks may use each day in UTC. Null: no limit.', nullable: true })
  dailyTokenBudget!: number | null;

  @Integer({ description: 'The most that it may set `dailyTokenBudget` to. Null: no ceiling.', nullable: true })
  maxDailyTokenBudget!: number | null;

  @Flag({ description: 'Whether it may reach loopback, in a local start with HOOKLINE_ALLOW_NETWORKS unset.' })
  allowLoopback!: boolean;

  @List({ description: "Its bot's owners, in posted messages.", ...USER_IDS })
  botOwners!: string[];

  @List({ description: "Its bot's admins, in posted messages.", ...USER_IDS })
  botAdmins!: string[];

  @Time({ description: 'When it was made.' })
  createdAt!: string;

  @Time({ description: 'When it was last changed.' })
  updatedAt!: string;
}

export class NewTenantDto extends TenantDto {
  @Text({ description: 'Its first key, with every scope. It is shown only this once.' })
  apiKey!: string;
}
