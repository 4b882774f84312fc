import { Integer, Text } from '#contracts';

export const DEFAULT_IDLE_MS = 600_000;

export class OpenVikingConfig {
  @Text({ description: 'The name of a connection of the kind `openviking`.', min: 1, max: 200, trim: true })
  connection!: string;

  @Integer({
    description: 'Commits a session once nothing has been added to it for this long. 0: only at `session.end`.',
    min: 0,
    max: 86_400_000,
    optional: true,
    default: DEFAULT_IDLE_MS,
  })
  commitAfterIdleMs?: number;

  @Text({
    description: "Goes before each speaker's id.",
    max: 64,
    trim: true,
    optional: true,
  })
  speakerPrefix?: string;
}
