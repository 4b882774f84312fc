import { DEFAULT_LIMITS, type Limits } from '#contracts';
import {
  folder,
  host,
  integer,
  key,
  networks,
  oneOf,
  origin,
  postgresUrl,
  proxyUrl,
  url,
  type Parser,
} from './parsers.js';

export interface Variable<T> {
  /** The first that is set wins. */
  names: string[];
  parse: Parser<T>;
  /** As an operator would write it. */
  fallback?: string;
}

function setting<T>(name: string, parse: Parser<T>, fallback: string | number): Variable<T> {
  return { names: [name], parse, fallback: String(fallback) };
}

function optional<T>(names: string[], parse: Parser<T>): Variable<T | undefined> {
  return { names, parse };
}

const MIB = 1024 * 1024;
const DAY_MS = 24 * 60 * 60 * 1000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const count = integer(1, 1_000_000_000);
const memoryBytes = integer(1, 1024 * 1024 * MIB);
// A body is held as one string, and V8 caps those near 512 MiB.
const bodyBytes = integer(1, 256 * MIB);
const timerMs = (min: number): Parser<number> => integer(min, LONGEST_TIMER_MS);
const logLevel = oneOf(['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent']);
const redisUrl = url(['redis', 'rediss'], 'redis://host:6379');

export const VARIABLES = {
  host: setting('HOST', host, '127.0.0.1'),
  port: setting('PORT', integer(0, 65_535), 4665),
  dataDir: setting('HOOKLINE_DATA_DIR', folder, '.hookline'),
  databaseUrl: optional(['HOOKLINE_DATABASE_URL', 'DATABASE_URL'], postgresUrl),
  redisUrl: optional(['HOOKLINE_REDIS_URL', 'REDIS_URL'], redisUrl),
  adminKey: optional(['HOOKLINE_ADMIN_KEY'], key),
  secretKey: optional(['HOOKLINE_SECRET_KEY'], key),
  allowNetworks: optional(['HOOKLINE_ALLOW_NETWORKS'], networks),
  customerAllowNetworks: setting('HOOKLINE_CUSTOMER_ALLOW_NETWORKS', networks, 'none'),
  publicUrl: optional(['HOOKLINE_PUBLIC_URL'], origin),
  proxyUrl: optional(['HOOKLINE_PROXY'], proxyUrl),
  noProxy: optional(['NO_PROXY', 'no_proxy'], String),
  proxyResolves: optional(['HOOKLINE_PROXY_RESOLVES'], String),
  logLevel: setting('HOOKLINE_LOG_LEVEL', logLevel, 'info'),
  databasePoolSize: setting('HOOKLINE_DATABASE_POOL_SIZE', integer(1, 1000), 10),
  workerSlots: setting('HOOKLINE_WORKER_SLOTS', count, 4000),
  workerBytes: setting('HOOKLINE_WORKER_BYTES', memoryBytes, 64 * MIB),
  scriptThreads: setting('HOOKLINE_SCRIPT_THREADS', integer(3, 64), 3),
  runSlots: setting('HOOKLINE_RUN_SLOTS', count, 400),
  deviceWaitMs: setting('HOOKLINE_DEVICE_WAIT_MS', timerMs(0), 15_000),
  maxDevices: setting('HOOKLINE_MAX_DEVICES', count, 5000),
  deviceHelloMs: setting('HOOKLINE_DEVICE_HELLO_MS', timerMs(100), 10_000),
  leaseMs: setting('HOOKLINE_LEASE_MS', timerMs(500), 15_000),
  stopGraceMs: setting('HOOKLINE_STOP_GRACE_MS', timerMs(0), 10_000),
  // The coding agents are set up to wait ten minutes in all.
  approvalWaitMs: setting('HOOKLINE_APPROVAL_WAIT_MS', integer(1, 480_000), 300_000),
  downAfterMs: setting('HOOKLINE_DOWN_AFTER_MS', integer(1, DAY_MS), 15_000),
  disableAfterMs: setting('HOOKLINE_DISABLE_AFTER_MS', integer(1, 3650 * DAY_MS), 5 * DAY_MS),
  retentionDays: setting('HOOKLINE_RETENTION_DAYS', integer(1, 36_500), 30),
  maintenanceMs: setting('HOOKLINE_MAINTENANCE_MS', timerMs(10), 5000),
  pendingEvents: setting('HOOKLINE_MAX_PENDING_EVENTS', count, 50_000),
  pendingBytes: setting('HOOKLINE_MAX_PENDING_BYTES', memoryBytes, 64 * MIB),
};

export const LIMIT_VARIABLES: { [Name in keyof Limits]: Variable<number> } = {
  eventBytes: setting('HOOKLINE_MAX_EVENT_BYTES', bodyBytes, DEFAULT_LIMITS.eventBytes),
  batchEvents: setting('HOOKLINE_MAX_BATCH_EVENTS', count, DEFAULT_LIMITS.batchEvents),
  batchBytes: setting('HOOKLINE_MAX_BATCH_BYTES', bodyBytes, DEFAULT_LIMITS.batchBytes),
  proxyBytes: setting('HOOKLINE_MAX_PROXY_BYTES', bodyBytes, DEFAULT_LIMITS.proxyBytes),
  jsonDepth: setting('HOOKLINE_MAX_JSON_DEPTH', integer(2, 1000), DEFAULT_LIMITS.jsonDepth),
  jsonValues: setting('HOOKLINE_MAX_JSON_VALUES', count, DEFAULT_LIMITS.jsonValues),
  // A session key is indexed, and an index entry holds about 2,700 bytes.
  sessionKeyBytes: setting('HOOKLINE_MAX_SESSION_KEY_BYTES', integer(1, 2048), DEFAULT_LIMITS.sessionKeyBytes),
  eventsPerSecond: setting('HOOKLINE_MAX_EVENTS_PER_SECOND', count, DEFAULT_LIMITS.eventsPerSecond),
  hooksPerTenant: setting('HOOKLINE_MAX_HOOKS', count, DEFAULT_LIMITS.hooksPerTenant),
  keysPerTenant: setting('HOOKLINE_MAX_KEYS', count, DEFAULT_LIMITS.keysPerTenant),
  connectionsPerTenant: setting('HOOKLINE_MAX_CONNECTIONS', count, DEFAULT_LIMITS.connectionsPerTenant),
  toolsPerTenant: setting('HOOKLINE_MAX_TOOLS', count, DEFAULT_LIMITS.toolsPerTenant),
  schedulesPerTenant: setting('HOOKLINE_MAX_SCHEDULES', count, DEFAULT_LIMITS.schedulesPerTenant),
  eventTypesPerTenant: setting('HOOKLINE_MAX_EVENT_TYPES', count, DEFAULT_LIMITS.eventTypesPerTenant),
  endpointsPerCustomer: setting('HOOKLINE_MAX_ENDPOINTS', integer(1, 1000), DEFAULT_LIMITS.endpointsPerCustomer),
  endpointBytes: setting('HOOKLINE_MAX_ENDPOINT_BYTES', bodyBytes, DEFAULT_LIMITS.endpointBytes),
  portalRequestsPerSecond: setting('HOOKLINE_MAX_PORTAL_REQUESTS', count, DEFAULT_LIMITS.portalRequestsPerSecond),
  portalChangesPerMinute: setting('HOOKLINE_MAX_PORTAL_CHANGES', count, DEFAULT_LIMITS.portalChangesPerMinute),
  portalTestsPerMinute: setting('HOOKLINE_MAX_PORTAL_TESTS', count, DEFAULT_LIMITS.portalTestsPerMinute),
  portalReplaysPerMinute: setting('HOOKLINE_MAX_PORTAL_REPLAYS', count, DEFAULT_LIMITS.portalReplaysPerMinute),
  unfinishedRuns: setting('HOOKLINE_MAX_UNFINISHED_RUNS', count, DEFAULT_LIMITS.unfinishedRuns),
  sessionRuns: setting('HOOKLINE_MAX_SESSION_RUNS', count, DEFAULT_LIMITS.sessionRuns),
  unfinishedMessages: setting('HOOKLINE_MAX_UNFINISHED_MESSAGES', count, DEFAULT_LIMITS.unfinishedMessages),
  sessionMessages: setting('HOOKLINE_MAX_SESSION_MESSAGES', count, DEFAULT_LIMITS.sessionMessages),
  chainMs: setting('HOOKLINE_MAX_CHAIN_MS', timerMs(1), DEFAULT_LIMITS.chainMs),
  answerBytes: setting('HOOKLINE_MAX_ANSWER_BYTES', bodyBytes, DEFAULT_LIMITS.answerBytes),
  responseBytes: setting('HOOKLINE_MAX_RESPONSE_BYTES', bodyBytes, DEFAULT_LIMITS.responseBytes),
};

/** Read only by `hookline rotate-key`. */
export const NEW_SECRET_KEY = optional(['HOOKLINE_NEW_SECRET_KEY'], key);

/** Read by clients of the API, not by the server. */
const CLIENT_NAMES = ['HOOKLINE_URL', 'HOOKLINE_API_KEY'];

export const KNOWN_NAMES: string[] = [...Object.values(VARIABLES), ...Object.values(LIMIT_VARIABLES)]
  .flatMap((variable) => variable.names)
  .concat(CLIENT_NAMES);
