import {
  Exact,
  Flag,
  Integer,
  item,
  type Json,
  List,
  OneOf,
  SOURCE_STATES,
  type SourceState,
  Text,
  TextMap,
  Time,
  ToolOffer,
} from '#contracts';
import { PageQuery, WaitSeconds } from '../infra/index.js';
import { NAME_FIELD, type Scope } from '../tenancy/index.js';

export class DeviceQuery extends PageQuery {
  @Text({ description: 'Only those that connect with the key that this pairing gave.', max: 200, optional: true })
  pairingId?: string;
}

export class UpdateDeviceDto {
  @Text({
    description: 'Null goes back to what the device calls itself.',
    ...NAME_FIELD,
    optional: true,
    nullable: true,
  })
  name?: string | null;
}

export class DeviceSourceDto {
  @Text({ description: 'Its kind, then ":" and its target, as the hooks left it. Only its kind while it is withheld.' })
  id!: string;

  @OneOf({ description: 'As the device last said.', values: SOURCE_STATES })
  state!: SourceState;

  @Text({ description: 'Why it is in the state `error`.', nullable: true })
  error!: string | null;

  @Flag({ description: 'The hooks did not let this change through, so it has no data.' })
  withheld!: boolean;

  @Time({ description: 'When it changed.' })
  changedAt!: string;
}

export class SourceContextDto extends DeviceSourceDto {
  @Exact({ description: 'What it sees, as the hooks left it.', nullable: true })
  data!: Json | null;
}

export class ContextChangeDto extends SourceContextDto {
  @Text({ description: 'Its `context.changed` event.' })
  eventId!: string;
}

class Presence {
  @Text({ description: 'What people call it.' })
  name!: string;

  @Flag({ description: 'It is connected now.' })
  online!: boolean;

  @Flag({ description: 'Its user has paused sharing and tools.' })
  paused!: boolean;

  @Time({ description: 'When it was last known to be connected: to within a minute while it is.' })
  lastSeenAt!: string;
}

export class DeviceDto extends Presence {
  @Text({ description: 'Starts with `dev_`.' })
  id!: string;

  @Text({ description: 'The key that it connects with.' })
  keyId!: string;

  @Text({ description: 'Such as `linux` or `win32`.' })
  platform!: string;

  @Text({ description: 'Of its program.' })
  version!: string;

  @List({ description: 'What its user allows.', of: item.nested(() => ToolOffer) })
  tools!: ToolOffer[];

  @TextMap({ description: 'Why each part that cannot work there cannot.', maxEntries: 32, maxLength: 500 })
  unavailable!: Record<string, string>;

  @List({ description: 'What its user shares.', of: item.nested(() => DeviceSourceDto) })
  sources!: DeviceSourceDto[];

  @Time({ description: 'When it first connected.' })
  createdAt!: string;

  @Time({ description: 'When it was last renamed through the API.' })
  updatedAt!: string;
}

export class DeviceContextDto extends Presence {
  @Text({ description: 'Starts with `dev_`.' })
  deviceId!: string;

  @Flag({ description: 'The device is offline, so this is what it last sent.' })
  stale!: boolean;

  @Integer({ description: 'Rises with each change. Pass it as `after` to wait for the next.', min: 0 })
  revision!: number;

  @List({ description: 'What its user shares.', of: item.nested(() => SourceContextDto) })
  sources!: SourceContextDto[];

  @Text({ description: 'The text that a run with this `deviceId` gets.', max: 20_000 })
  prompt!: string;
}

export class ContextQuery {
  @WaitSeconds('Answer once it has changed, or after this many seconds.')
  wait?: number;

  @Integer({
    description: 'With `wait`: the `revision` that you have. Unset: the present one.',
    min: 0,
    optional: true,
  })
  after?: number;
}

const PAIRED_SCOPES = ['device', 'events', 'approve'] as const satisfies Scope[];

export class CreatePairingDto {
  @Text({ description: 'For the device and its key. Unset: its own name.', ...NAME_FIELD, optional: true })
  name?: string;

  @List({
    description:
      'Of its key, which always has `device`. Add `events` and `approve`, if you have them, to chat from it.',
    of: item.oneOf(PAIRED_SCOPES),
    max: 20,
    unique: true,
    default: ['device'],
  })
  scopes?: Scope[];
}

export class PairingDto {
  @Text({ description: 'Give it to `GET /v1/devices` as `pairingId`, to find the device that used the code.' })
  id!: string;

  @Text({ description: 'Works once. It is shown only this once.', example: '7K3QD-M9X2B' })
  code!: string;

  @List({ description: 'Of the key that it gives.', of: item.oneOf(PAIRED_SCOPES) })
  scopes!: Scope[];

  @Time({ description: 'When it stops working.' })
  expiresAt!: string;
}

export class PairDto {
  @Text({ description: 'In any case or width, with any spaces or dashes.', min: 1, max: 100, secret: true })
  code!: string;

  @Text({ description: 'For its key, unless the code has a name.', ...NAME_FIELD, optional: true })
  name?: string;
}

export class PairedDto {
  @Text({ description: 'The key. It is shown only this once.' })
  apiKey!: string;

  @List({ description: 'What it may do.', of: item.oneOf(PAIRED_SCOPES) })
  scopes!: Scope[];
}
