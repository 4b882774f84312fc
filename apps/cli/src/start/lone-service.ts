import { randomBytes } from 'node:crypto';
import { StartupError, type Service, type ServiceSettings, type Settings } from '#platform';

/** A lone service makes up nothing that it must share with the others. */
export function loneServiceSettings(service: Service, settings: Settings): ServiceSettings {
  const { databaseUrl, secretKey } = settings;
  // A worker uses the admin key only to guard /metrics, which a key that nobody knows keeps closed.
  const adminKey = settings.adminKey ?? (service === 'api' ? undefined : randomBytes(32).toString('hex'));
  if (databaseUrl && adminKey && secretKey) return { ...settings, databaseUrl, adminKey, secretKey };

  const needed = { DATABASE_URL: databaseUrl, HOOKLINE_ADMIN_KEY: adminKey, HOOKLINE_SECRET_KEY: secretKey };
  const missing = Object.entries(needed).flatMap(([name, value]) => (value ? [] : [name]));
  throw new StartupError(
    `"hookline start ${service}" needs ${new Intl.ListFormat('en').format(missing)}, the same for every service; ` +
      'plain "hookline start" makes its own',
  );
}
