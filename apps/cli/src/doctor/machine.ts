import { isOlderVersion, errorMessage } from '#contracts';
import {
  checkDatabase,
  checkQueue,
  DATABASE_FAULTS,
  isDiskFull,
  type QueueUrls,
  readSettings,
  type Settings,
  StartupError,
} from '#platform';
import { CHECK_TIMEOUT_MS, type Finding, type FindingsByCheck, ok, problem, skipped, warning } from './finding.js';

/** Longer than connecting may take, so that a silent server is reported with its cause. */
const DATABASE_TIMEOUT_MS = 15_000;

/** Checks what a server started from this shell would use. */
export async function checkMachine(env: NodeJS.ProcessEnv): Promise<FindingsByCheck> {
  const node = [checkNode(process.versions.node)];
  let settings: Settings;
  try {
    settings = readSettings(env);
  } catch (error) {
    if (!(error instanceof StartupError)) throw error;
    return { node, settings: [problem(error.message, 'Correct or unset it. Hookline does not start with it.')] };
  }
  const typos = settings.warnings.map((typo) => warning(typo, 'Correct its name, or unset it.'));
  const stores = await checkStores(settings);
  const proxy = await checkEgressProxy(settings);
  return { node, settings: typos.length > 0 ? typos : [ok('those in this shell are valid')], ...stores, proxy };
}

function checkNode(version: string): Finding {
  const isSupported = !isOlderVersion(version, version.startsWith('20.') ? '20.19' : '22.12');
  return isSupported ? ok(version) : problem(`${version} is not supported`, 'Install Node 20.19, or 22.12 or later.');
}

/** Connects to the database and the queue with the same code as `hookline start`. */
async function checkStores({ databaseUrl = '', redisUrl, dataDir }: Settings): Promise<FindingsByCheck> {
  const redis = redisUrl
    ? tryQueue({ databaseUrl, redisUrl })
    : skipped('REDIS_URL is not set here, which means queues in PostgreSQL');
  const database = databaseUrl
    ? await tryDatabase(databaseUrl, !redisUrl)
    : { database: [checkPrivateDatabase(dataDir)] };
  return { ...database, redis: [await redis] };
}

function checkPrivateDatabase(dataDir: string): Finding {
  return isDiskFull(dataDir)
    ? problem(`the disk of the private PostgreSQL in ${dataDir} is full`, DATABASE_FAULTS.disk_full.advice)
    : skipped('DATABASE_URL is not set here, which means a private PostgreSQL');
}

async function tryDatabase(databaseUrl: string, holdsQueue: boolean): Promise<FindingsByCheck> {
  try {
    const { version, isMigrated } = await checkDatabase(databaseUrl, AbortSignal.timeout(DATABASE_TIMEOUT_MS));
    const database = [ok(`PostgreSQL ${version} answers`)];
    // Trying the queue makes its tables, which do not belong in a database that Hookline has not been started on.
    return { database, queue: holdsQueue && isMigrated ? [await tryQueue({ databaseUrl })] : [] };
  } catch (error) {
    return { database: [problemFromError(error)] };
  }
}

async function tryQueue(urls: QueueUrls): Promise<Finding> {
  try {
    const { name, configWarning } = await checkQueue(urls);
    return configWarning ? warning(`${name}: ${configWarning.fault}`, configWarning.advice) : ok(`${name} takes jobs`);
  } catch (error) {
    const finding = problemFromError(error);
    return { ...finding, advice: `${finding.advice} Without the queue, work is still done, but starts later.` };
  }
}

/** Splits a start-up error, which reads "cause; advice". A semicolon in brackets is part of the cause. */
function problemFromError(error: unknown): Finding {
  const [, cause, advice] = /^((?:[^;(]|\([^)]*\))*); (.+)$/.exec(errorMessage(error)) ?? [];
  if (!cause || !advice) return problem(errorMessage(error), "Correct its URL, or read that server's log.");
  return problem(cause, `${advice[0]!.toUpperCase()}${advice.slice(1)}.`);
}

async function checkEgressProxy({ proxy }: Settings): Promise<Finding[]> {
  if (!proxy) return [];
  try {
    await proxy.check(AbortSignal.timeout(CHECK_TIMEOUT_MS));
    return [ok('the egress proxy answers')];
  } catch (error) {
    return [problem(errorMessage(error), 'Until it is mended, no hook, model or tool can be reached.')];
  }
}
