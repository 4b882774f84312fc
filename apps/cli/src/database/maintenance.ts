import { CommandError, EXIT } from '#contracts/command';
import {
  applyPendingMigrations,
  hasPrivateDatabase,
  isDatabaseUnavailable,
  readStoredSecretKey,
  keyFile,
  openDataFolder,
  readSettings,
  runningPrivateUrl,
  type Settings,
  startPrivatePostgres,
  StartupError,
  unsetPostgresVariables,
  withMigrationLock,
} from '#platform';
import { listenForStop } from '../stop-signal.js';

/** Runs a command that works on the database itself, with the settings that `hookline start` would have here. */
export async function runMaintenance(work: (settings: Settings, signal: AbortSignal) => Promise<void>): Promise<void> {
  const { requested } = listenForStop();
  try {
    const settings = readSettings(process.env);
    for (const warning of settings.warnings) console.error(`Warning: ${warning}`);
    await work(settings, requested);
  } catch (error) {
    if (requested.aborted) throw new CommandError('interrupted; it is safe to run this again', EXIT.interrupted);
    if (error instanceof StartupError) throw new CommandError(error.message);
    if (!isDatabaseUnavailable(error)) throw error;
    throw new CommandError(`the database failed (${(error as Error).message}); run this again`, EXIT.unavailable);
  }
}

/** Uses DATABASE_URL, or else the private database, which is started and stopped again if it is not running. */
export async function withDatabase<Result>(
  { databaseUrl, dataDir }: Settings,
  { signal, create = false }: { signal: AbortSignal; create?: boolean },
  work: (url: string) => Promise<Result>,
): Promise<Result> {
  if (!databaseUrl) unsetPostgresVariables();
  const url = databaseUrl ?? runningPrivateUrl(dataDir);
  if (url) return work(url);
  if (!create && !hasPrivateDatabase(dataDir)) {
    throw new CommandError(
      `there is no database in ${dataDir}; run this where Hookline runs, or set DATABASE_URL or HOOKLINE_DATA_DIR`,
    );
  }
  openDataFolder(dataDir);
  const postgres = await startPrivatePostgres(dataDir, { signal, autoRestart: false });
  try {
    return await work(postgres.url);
  } finally {
    await postgres.stop();
  }
}

/** The secret key that `hookline start` would use, and where it is. Unlike `start`, this never generates one. */
export function findSecretKey({ secretKey, dataDir }: Settings): { key: string | undefined; location: string } {
  if (secretKey) return { key: secretKey, location: 'HOOKLINE_SECRET_KEY' };
  return { key: readStoredSecretKey(dataDir), location: keyFile(dataDir, 'secret') };
}

export function migrateDatabase(): Promise<void> {
  return runMaintenance(async (settings, signal) => {
    const applied = await withDatabase(settings, { signal }, (url) =>
      withMigrationLock(url, applyPendingMigrations, signal),
    );
    for (const name of applied) console.log(`Applied ${name}`);
    console.log('The database is up to date.');
  });
}
