import { randomBytes } from 'node:crypto';
import { CommandError } from '#contracts/command';
import {
  applyPendingMigrations,
  KeyRotation,
  readNewSecretKey,
  replaceSecretKey,
  type Settings,
  withMigrationLock,
} from '#platform';
import { findSecretKey, runMaintenance, withDatabase } from './maintenance.js';

export interface RotateOptions {
  finish?: boolean;
  cancel?: boolean;
}

export function rotateKey(options: RotateOptions): Promise<void> {
  return runMaintenance(async (settings, signal) => {
    const step = chooseStep(settings, options);
    const message = await withDatabase(settings, { signal }, (url) =>
      withMigrationLock(
        url,
        async (client) => {
          // Read under the lock, since another rotation may have just replaced the file.
          const { key, location } = findSecretKey(settings);
          if (!key)
            throw new CommandError(`there is no key in ${location}; set HOOKLINE_SECRET_KEY to the current one`);
          await applyPendingMigrations(client);
          return step(await KeyRotation.open(client, key));
        },
        signal,
      ),
    );
    console.log(message);
  });
}

function chooseStep(settings: Settings, { finish, cancel }: RotateOptions): (rotation: KeyRotation) => Promise<string> {
  if (finish) return (rotation) => rotation.finish().then(() => 'Only the key that you gave fits now.');
  if (cancel) return (rotation) => rotation.cancel().then(() => 'Only the old key fits now.');
  const given = readNewSecretKey(process.env);
  if (!settings.secretKey) return (rotation) => replaceKeyFile(rotation, settings, given);
  if (!given)
    throw new CommandError('set HOOKLINE_NEW_SECRET_KEY to the new key; "openssl rand -hex 32" makes a good one');
  return async (rotation) => {
    await rotation.begin(given);
    return (
      'Both keys fit now. Set HOOKLINE_SECRET_KEY to the new one, restart the services,\n' +
      'and then run "hookline rotate-key --finish" with it.'
    );
  };
}

async function replaceKeyFile(rotation: KeyRotation, settings: Settings, given: string | undefined): Promise<string> {
  const newKey = given ?? randomBytes(32).toString('hex');
  let retired = '';
  await rotation.replace(newKey, () => (retired = replaceSecretKey(settings.dataDir, newKey)));
  return (
    `The new key is in ${findSecretKey(settings).location}, and Hookline needs no restart.\n` +
    `Earlier backups need the old key, which is now in ${retired}.`
  );
}
