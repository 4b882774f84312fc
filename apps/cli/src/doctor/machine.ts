import { Redis } from 'ioredis';
import pg from 'pg';
import { messageOf } from '#contracts';
import { readSettings, type Settings, StartupError } from '#platform';
import { reasonOf } from '../api/api.js';
import { checkEgressProxy } from './egress-proxy.js';
import { type Finding, ok, PATIENCE_MS, problem, skipped, warning } from './finding.js';

/** What a server that was started from this shell would find. */
export async function checkMachine(env: NodeJS.ProcessEnv): Promise<Finding[]> {
  const node = checkNode(process.versions.node);
  let settings: Settings;
  try {
    settings = readSettings(env);
  } catch (error) {
    if (!(error instanceof StartupError)) throw error;
    return [node, problem('settings', error.message, 'Correct or unset it. Hookline does not start with it.')];
  }
  const slips = settings.warnings.map((slip) => warning('settings', slip, 'Correct its name, or unset it.'));
  const stores = await Promise.all([checkDatabase(settings.databaseUrl), checkRedis(settings.redisUrl)]);
  const proxy = await checkEgressProxy(settings);
  return [node, ...(slips.length > 0 ? slips : [ok('settings', 'those in this shell are valid')]), ...stores, ...proxy];
}

function checkNode(version: string): Finding {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  const fits = major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19);
  return fits
    ? ok('node', version)
    : problem('node', `${version} is not supported`, 'Install Node 20.19, or 22.12 or later.');
}

async function checkDatabase(url: string | undefined): Promise<Finding> {
  if (!url) return skipped('database', 'DATABASE_URL is not set here, which means a private PostgreSQL');
  let client: pg.Client | undefined;
  try {
    client = new pg.Client({ connectionString: url, connectionTimeoutMillis: PATIENCE_MS, query_timeout: PATIENCE_MS });
    await client.on('error', () => {}).connect();
    const { rows } = await client.query<{ version: string; readOnly: string; usable: boolean }>(
      `SELECT current_setting('server_version') AS version, current_setting('transaction_read_only') AS "readOnly",
        to_regnamespace('hookline') IS NOT NULL OR has_database_privilege(current_database(), 'CREATE') AS usable`,
    );
    const { version, readOnly, usable } = rows[0]!;
    if (readOnly === 'on') return problem('database', 'it is read-only', 'Point DATABASE_URL at the primary.');
    if (!usable) return problem('database', 'its user may not make schemas', 'Grant that user CREATE on the database.');
    return ok('database', `PostgreSQL ${version} answers`);
  } catch (error) {
    return problem(
      'database',
      `cannot connect: ${messageOf(error) || reasonOf(error)}`,
      'Start PostgreSQL, or correct DATABASE_URL.',
    );
  } finally {
    await client?.end().catch(() => {});
  }
}

async function checkRedis(url: string | undefined): Promise<Finding> {
  if (!url) return skipped('redis', 'REDIS_URL is not set here, which means queues in PostgreSQL');
  const redis = new Redis(url, {
    lazyConnect: true,
    retryStrategy: () => null,
    connectTimeout: PATIENCE_MS,
    commandTimeout: PATIENCE_MS,
  });
  let cause: unknown;
  redis.on('error', (error) => (cause ??= error));
  try {
    await redis.connect();
    await redis.ping();
    return ok('redis', 'it answers');
  } catch (error) {
    const advice = 'Start Redis, or correct REDIS_URL. Meanwhile workers find their work in the database.';
    return problem('redis', `cannot connect: ${reasonOf(cause ?? error)}`, advice);
  } finally {
    if (redis.status !== 'end') redis.disconnect();
  }
}
