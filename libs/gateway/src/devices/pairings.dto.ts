import { item, List, Text, Time } from '#contracts';
import type { Scope } from '../tenancy/index.js';

const PAIRED_SCOPES = ['device', 'events', 'approve'] as const satisfies Scope[];

export class CreatePairingDto {
  @Text({
    description: 'For the device and its key. Unset: its own name.',
    min: 1,
    max: 200,
    trim: true,
    optional: true,
  })
  name?: string;

  @List({
    description:
      'Of its key, which always has `device`. Add `events` and `approve`, if you have them, to chat from it.',
    of: item.oneOf(PAIRED_SCOPES),
    max: 20,
    unique: true,
    optional: true,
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

  @Text({ description: 'For its key, unless the code has a name.', min: 1, max: 200, trim: true, optional: true })
  name?: string;
}

export class PairedDto {
  @Text({ description: 'The key. It is shown only this once.' })
  apiKey!: string;

  @List({ description: 'What it may do.', of: item.oneOf(PAIRED_SCOPES) })
  scopes!: Scope[];
}
