import { Text, Time, timeOfId } from '#contracts';
import type { Rows } from '#platform';

export class SessionDto {
  @Text({ description: 'Starts with `ses_`.' })
  id!: string;

  @Text({ description: "The caller's name for it." })
  sessionKey!: string;

  @Time({ description: 'When its first event came.' })
  createdAt!: string;

  @Time({ description: 'When it last had an event, to within a second.' })
  activeAt!: string;
}

export function sessionDto({ id, key, activeAt }: Rows.Session): SessionDto {
  return { id, sessionKey: key, createdAt: timeOfId(id).toISOString(), activeAt: activeAt.toISOString() };
}
