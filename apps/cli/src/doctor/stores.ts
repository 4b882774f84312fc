import { messageOf } from '#contracts';
import { checkDatabase, checkQueue, type QueueUrls, type Settings } from '#platform';
import { type Finding, ok, problem, skipped, warning } from './finding.js';

/** Longer than connecting may take, so that a silent server is reported with its cause. */
const DATABASE_PATIENCE_MS = 15_000;

/** The database and the queue, through the code that a start uses. */
export async function checkStores({ databaseUrl = '', redisUrl }: Settings): Promise<Finding[]> {
  const redis = redisUrl
    ? tryQueue('redis', { databaseUrl, redisUrl })
    : skipped('redis', 'REDIS_URL is not set here, which means queues in PostgreSQL');
  const database = databaseUrl
    ? await tryDatabase(databaseUrl, !redisUrl)
    : [skipped('database', 'DATABASE_URL is not set here, which means a private PostgreSQL')];
  return [...database, await redis];
}

async function tryDatabase(databaseUrl: string, holdsQueue: boolean): Promise<Finding[]> {
  try {
    const { version, isMigrated } = await checkDatabase(databaseUrl, AbortSignal.timeout(DATABASE_PATIENCE_MS));
    const answers = ok('database', `PostgreSQL ${version} answers`);
    // Trying the queue makes its tables, which do not belong in a database that Hookline has not been started on.
    return holdsQueue && isMigrated ? [answers, await tryQueue('queue', { databaseUrl })] : [answers];
  } catch (error) {
    return [failure('database', error)];
  }
}

async function tryQueue(check: string, urls: QueueUrls): Promise<Finding> {
  try {
    const { name, caution } = await checkQueue(urls);
    return caution ? warning(check, `${name}: ${caution.fault}`, caution.advice) : ok(check, `${name} takes jobs`);
  } catch (error) {
    const finding = failure(check, error);
    return { ...finding, advice: `${finding.advice} Without the queue, work is still done, but starts later.` };
  }
}

/** These errors are a cause, a semicolon, and what to do. */
function failure(check: string, error: unknown): Finding {
  const [, cause, advice] = /^((?:[^;(]|\([^)]*\))*); (.+)$/.exec(messageOf(error)) ?? [];
  if (!cause || !advice) return problem(check, messageOf(error), "Correct its URL, or read that server's log.");
  return problem(check, cause, `${advice[0]!.toUpperCase()}${advice.slice(1)}.`);
}
