import { createLedger, hasLedger, readLedger } from './migrate.js';
import { checkWritable, connectForMigration } from './migration-connection.js';
import { explainPrivilege } from './privileges.js';

/** Meets what a start would meet, and changes nothing. Throws the line that the start would print. */
export async function checkDatabase(
  url: string,
  signal?: AbortSignal,
): Promise<{ version: string; isMigrated: boolean }> {
  const client = await connectForMigration(url, signal);
  try {
    await checkWritable(client);
    const { rows } = await client.query<{ server_version: string }>('SHOW server_version');
    const version = rows[0]!.server_version;
    if (await hasLedger(client)) return { version, isMigrated: (await readLedger(client)).length > 0 };
    // Never committed.
    await client.query('BEGIN');
    await createLedger(client);
    return { version, isMigrated: false };
  } catch (error) {
    throw explainPrivilege(error, client);
  } finally {
    await client.end();
  }
}
