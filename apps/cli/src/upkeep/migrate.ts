import { applyMissing, withMigrationLock } from '#platform';
import { upkeep, withDatabase } from './database.js';

export function migrateDatabase(): Promise<void> {
  return upkeep(async (settings, signal) => {
    const applied = await withDatabase(settings, { signal }, (url) => withMigrationLock(url, applyMissing, signal));
    for (const name of applied) console.log(`Applied ${name}`);
    console.log('The database is up to date.');
  });
}
