import { isOlderVersion, messageOf } from '#contracts';
import { checkDatabase, checkQueue, type QueueUrls, readSettings, type Settings, StartupError } from '#platform';
import { CHECK_TIMEOUT_MS, type Finding, ok, problem, skipped, warning } from './finding.js';

/**
 * Checks what a server started from this shell would use: Node, the settings, the database, the queue and the proxy.
 */
export async function checkMachine(env: NodeJS.ProcessEnv): Promise<Finding[]> {
  const node = checkNode(process.versions.node);
  let settings: Settings;
  try {
    settings = readSettings(env);
  } catch (error) {
    if (!(error instanceof StartupError)) throw error;
    return [node, problem('settings', error.message, 'Correct or unset it. Hookline does not start with it.')];
  }
  const typos = settings.warnings.map((typo) => warning('settings', typo, 'Correct its name, or unset it.'));
  const stores = await checkStores(settings);
  const proxy = await checkEgressProxy(settings);
  return [node, ...(typos.length > 0 ? typos : [ok('settings', 'those in this shell are valid')]), ...stores, ...proxy];
}

function checkNode(version: string): Finding {
  const isSupported = !isOlderVersion(version, version.startsWith('20.') ? '20.19' : '22.12');
  return isSupported
    ? ok('node', version)
    : problem('node', `${version} is not supported`, 'Install Node 20.19, or 22.12 or later.');
}

/** Longer than connecting may take, so that a silent server is reported with its cause. */
const DATABASE_TIMEOUT_MS = 15_000;

/** Connects to the database and the queue with the same code as `hookline start`. */
async function checkStores({ databaseUrl = '', redisUrl }: Settings): Promise<Finding[]> {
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
    const { version, isMigrated } = await checkDatabase(databaseUrl, AbortSignal.timeout(DATABASE_TIMEOUT_MS));
    const answers = ok('database', `PostgreSQL ${version} answers`);
    // Trying the queue makes its tables, which do not belong in a database that Hookline has not been started on.
    return holdsQueue && isMigrated ? [answers, await tryQueue('queue', { databaseUrl })] : [answers];
  } catch (error) {
    return [problemFromError('database', error)];
  }
}

async function tryQueue(check: string, urls: QueueUrls): Promise<Finding> {
  try {
    const { name, caution } = await checkQueue(urls);
    return caution ? warning(check, `${name}: ${caution.fault}`, caution.advice) : ok(check, `${name} takes jobs`);
  } catch (error) {
    const finding = problemFromError(check, error);
    return { ...finding, advice: `${finding.advice} Without the queue, work is still done, but starts later.` };
  }
}

/**
 * A start-up error is one line, "cause; advice", which doctor shows as two. A semicolon in brackets is part of the
 * cause.
 */
function problemFromError(check: string, error: unknown): Finding {
  const [, cause, advice] = /^((?:[^;(]|\([^)]*\))*); (.+)$/.exec(messageOf(error)) ?? [];
  if (!cause || !advice) return problem(check, messageOf(error), "Correct its URL, or read that server's log.");
  return problem(check, cause, `${advice[0]!.toUpperCase()}${advice.slice(1)}.`);
}

async function checkEgressProxy({ proxy }: Settings): Promise<Finding[]> {
  if (!proxy) return [];
  try {
    await proxy.check(AbortSignal.timeout(CHECK_TIMEOUT_MS));
    return [ok('proxy', 'the egress proxy answers')];
  } catch (error) {
    return [problem('proxy', messageOf(error), 'Until it is mended, no hook, model or tool can be reached.')];
  }
}
