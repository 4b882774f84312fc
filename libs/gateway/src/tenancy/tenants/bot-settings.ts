import type { BotSettings } from '#chat';
import type { Rows } from '#platform';

/** For messages that are posted through the API. A channel has its own. */
export function botSettingsOf({ botOwners, botAdmins }: Rows.Tenant): BotSettings {
  return { owners: botOwners, admins: botAdmins };
}
