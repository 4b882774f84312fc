import {
  hasPrivateDatabase,
  isDatabaseUnavailable,
  openDataFolder,
  readSettings,
  runningPrivateUrl,
  startPrivatePostgres,
  StartupError,
  type Settings,
  unsetPostgresVariables,
} from '#platform';
import { EXIT, Failure } from '../api/failure.js';
import { stopSignal } from '../stop-signal.js';

/** Runs a command that works on the database itself, with the settings that `hookline start` would have here. */
export async function upkeep(work: (settings: Settings, signal: AbortSignal) => Promise<void>): Promise<void> {
  const { requested } = stopSignal();
  try {
    const settings = readSettings(process.env);
    for (const warning of settings.warnings) console.error(`Warning: ${warning}`);
    await work(settings, requested);
  } catch (error) {
    if (requested.aborted) throw new Failure('interrupted; it is safe to run this again', EXIT.interrupted);
    if (error instanceof StartupError) throw new Failure(error.message);
    if (!isDatabaseUnavailable(error)) throw error;
    throw new Failure(`the database failed (${(error as Error).message}); run this again`, EXIT.unavailable);
  }
}

/** DATABASE_URL, or else the private database, which is run for the while if Hookline is not running it. */
export async function withDatabase<Result>(
  { databaseUrl, dataDir }: Settings,
  { signal, create = false }: { signal: AbortSignal; create?: boolean },
  work: (url: string) => Promise<Result>,
): Promise<Result> {
  if (!databaseUrl) unsetPostgresVariables();
  const url = databaseUrl ?? runningPrivateUrl(dataDir);
  if (url) return work(url);
  if (!create && !hasPrivateDatabase(dataDir)) {
    throw new Failure(
      `there is no database in ${dataDir}; run this where Hookline runs, or set DATABASE_URL or HOOKLINE_DATA_DIR`,
    );
  }
  openDataFolder(dataDir);
  const postgres = await startPrivatePostgres(dataDir, { signal, revive: false });
  try {
    return await work(postgres.url);
  } finally {
    await postgres.stop();
  }
}
