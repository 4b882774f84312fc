import { type ChannelTransport, PLATFORMS } from '#chat';
import {
  Decimal,
  dependingOn,
  Exact,
  Flag,
  item,
  type Json,
  List,
  Nested,
  OneOf,
  optionalShape,
  requiredShape,
  Text,
  Time,
} from '#contracts';
import { HIDDEN } from '#hooks';
import { configChoices, oneOfKinds } from '../../infra/index.js';
import { NAME_FIELD } from '../../tenancy/index.js';

const USER_IDS = { of: item.identifier({ max: 200 }), max: 1000, default: [] };

export class CreateChannelDto {
  static readonly conditions = dependingOn('kind', oneOfKinds(PLATFORMS));

  @Text({ description: 'Unique in the tenant.', ...NAME_FIELD, example: 'support' })
  name!: string;

  @OneOf({ description: 'The chat platform.', values: PLATFORMS.map(({ name }) => name) })
  kind!: string;

  @Exact({
    description: `As its platform defines it. Secrets are never shown again: they read as \`${HIDDEN}\`.`,
    kind: 'object',
    optional: true,
    schema: configChoices(PLATFORMS),
  })
  config?: Json;

  @Text({
    description: 'The name of the agent that answers when no hook or command does.',
    max: 200,
    trim: true,
    optional: true,
    nullable: true,
  })
  agent?: string | null;

  @List({ description: "The platform's ids of the users with the level `owner`.", ...USER_IDS })
  owners?: string[];

  @List({ description: 'Likewise, for the level `admin`.', ...USER_IDS })
  admins?: string[];

  @OneOf({
    description:
      "Whose messages may lead to tools with side effects. `listed`: the channel's owners and admins, and the users that a whitelist names.",
    values: ['listed', 'everyone'],
    default: 'listed',
  })
  toolsFor?: 'listed' | 'everyone';

  @Flag({
    description: 'What is said to a disabled channel is never answered. Replies that it had yet to send wait.',
    default: true,
  })
  enabled?: boolean;

  @Decimal({
    description: "The most outgoing messages a second, over all workers. Null: the platform's usual rate.",
    min: 0.001,
    max: 1000,
    optional: true,
    nullable: true,
  })
  rateLimit?: number | null;
}

export class UpdateChannelDto extends optionalShape(CreateChannelDto) {
  @Exact({ description: 'Merged into the stored config; null removes a field.', kind: 'object', optional: true })
  override config?: Json;
}

export class ChannelBotDto {
  @Text({ description: "The bot's own user id." })
  id!: string;

  @Text({ description: 'The name by which it is mentioned.', optional: true })
  username?: string;
}

export class ChannelStateDto {
  @OneOf({ description: 'How messages come in.', values: ['webhook', 'socket', 'polling'] })
  transport!: ChannelTransport;

  @Text({ description: 'Where on this server the platform reports. Null with polling.', nullable: true })
  path!: string | null;

  @Flag({ description: "Its socket is open; or the platform answered Hookline's last call to connect or poll." })
  connected!: boolean;

  @Flag({ description: 'It is enabled, and cannot connect or cannot send. `lastError` says why.' })
  failing!: boolean;

  @Flag({ description: 'Only the platform can have sent what it accepts.' })
  verified!: boolean;

  @Nested({ description: 'Who the platform says the bot is.', shape: () => ChannelBotDto, nullable: true })
  bot!: ChannelBotDto | null;

  @Text({ description: 'Why it could not connect, poll, take a message or send one.', nullable: true })
  lastError!: string | null;

  @Time({ description: 'When that was.', nullable: true })
  lastErrorAt!: string | null;
}

export class ChannelDto extends requiredShape(CreateChannelDto) {
  @Text({ description: 'Starts with `chn_`.' })
  id!: string;

  @Text({ description: 'The `hookId` of its outgoing messages among the deliveries.' })
  hookId!: string;

  @Nested({ description: 'How it stands with its platform.', shape: () => ChannelStateDto })
  state!: ChannelStateDto;

  @Time({ description: 'When it was made.' })
  createdAt!: string;

  @Time({ description: 'When it was last changed.' })
  updatedAt!: string;
}

export class SavedChannelDto extends ChannelDto {
  @List({ description: 'Likely mistakes that did not stop it being saved.', of: item.text({}) })
  warnings!: string[];
}
