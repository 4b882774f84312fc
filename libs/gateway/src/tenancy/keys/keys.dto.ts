import { item, List, optionalShape, Text, Time } from '#contracts';
import type { Rows } from '#platform';
import { NAME_FIELD } from '../configuration/resources.js';
import { type Scope, SCOPES } from '../configuration/tenant-config.js';

export class CreateKeyDto {
  @Text({ description: 'What it is for. Events name it as their actor.', ...NAME_FIELD, example: 'bot' })
  name!: string;

  @List({ description: 'What it may do.', of: item.oneOf(SCOPES), min: 1, max: 20, unique: true })
  scopes!: Scope[];
}

export class UpdateKeyDto extends optionalShape(CreateKeyDto) {}

export class KeyDto extends CreateKeyDto {
  @Text({ description: 'Starts with `key_`.' })
  id!: string;

  @Text({ description: 'The last four characters of the key.' })
  hint!: string;

  @Time({ description: 'When it was made.' })
  createdAt!: string;

  @Time({ description: 'When it was last changed.' })
  updatedAt!: string;
}

export class NewKeyDto extends KeyDto {
  @Text({ description: 'The key. It is shown only this once.' })
  apiKey!: string;
}

export function keyDto({ id, name, scopes, hint, createdAt, updatedAt }: Rows.ApiKey): KeyDto {
  return {
    id,
    name,
    scopes: scopes as Scope[],
    hint,
    createdAt: createdAt.toISOString(),
    updatedAt: updatedAt.toISOString(),
  };
}
