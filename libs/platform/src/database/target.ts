import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { namingVariable, StartupError } from '../settings/startup-error.js';
import {
  type ConnectionParameters,
  type ParameterName,
  PARAMETERS,
  parseDatabaseUrl,
  setParameter,
  type SSL_MODES,
} from './connection-url.js';
import { type Environment, lookUpPassword, readService, userFile } from './libpq-files.js';

export type SslMode = (typeof SSL_MODES)[number];

export interface Server {
  /** A name, an address or a socket folder. The certificate must be for it. */
  host: string;
  port: number;
  /** For `net.connect`. */
  address: { host: string; port: number } | { path: string };
}

/** Where psql would connect with this URL and environment, and how. */
export interface Target {
  servers: Server[];
  user: string;
  database: string;
  sslMode: SslMode;
  /** For each server. 0 is no limit. */
  connectTimeoutMs?: number;
  parameters: ConnectionParameters;
  env: Environment;
}

const DEFAULT_PORT = 5432;
/** Where the builds of Linux distributions put their socket, and where all others do. */
const SOCKET_FOLDERS = ['/var/run/postgresql', '/tmp'];

/** The one reading of DATABASE_URL. The URL wins over its service, and that over the PG* variables. */
export function readTarget(url: string, env: Environment = process.env): Target {
  const given = namingVariable('DATABASE_URL', () => parseDatabaseUrl(url));
  const service = given.service ?? env.PGSERVICE;
  const parameters = { ...(service ? readService(service, env) : {}), ...given };
  for (const [name, variable] of variables()) {
    const value = env[variable];
    if (value && !(name in parameters)) namingVariable(variable, () => setParameter(parameters, name, value));
  }
  const user = parameters.user || accountName();
  const { connect_timeout: seconds } = parameters;
  return {
    servers: serversOf(parameters),
    user,
    database: parameters.dbname || user,
    sslMode: sslModeOf(parameters),
    connectTimeoutMs: seconds ? Math.max(Number(seconds), 0) * 1000 : undefined,
    parameters,
    env,
  };
}

/** For a process on the private database: what its shell says of PostgreSQL is meant for another. */
export function unsetPostgresVariables(env: NodeJS.ProcessEnv = process.env): void {
  for (const [, variable] of variables()) delete env[variable];
}

/** Asked for each connection, so that a password file can be changed while Hookline runs. */
export function passwordFor({ parameters, env, user, database }: Target, { host, port }: Server): string | undefined {
  if (parameters.password) return parameters.password;
  const file = parameters.passfile || userFile(env, '.pgpass', 'pgpass.conf');
  const hosts = SOCKET_FOLDERS.includes(host) ? [host, 'localhost'] : [host];
  return lookUpPassword(file, [hosts, [String(port)], [database], [user]]);
}

function variables(): [ParameterName, string][] {
  return Object.entries(PARAMETERS).flatMap(([name, parameter]) =>
    'variable' in parameter && parameter.variable ? [[name as ParameterName, parameter.variable]] : [],
  );
}

function accountName(): string {
  try {
    return userInfo().username;
  } catch {
    throw new StartupError('DATABASE_URL names no user, and this process has no account name; add one');
  }
}

function serversOf({ host, hostaddr, port }: ConnectionParameters): Server[] {
  const [hosts = [], addresses = [], ports = []] = [host, hostaddr, port].map((list) => (list ? list.split(',') : []));
  const count = Math.max(hosts.length, addresses.length, 1);
  const lists = [hosts, addresses, ports.length > 1 ? ports : []];
  if (lists.some(({ length }) => length > 0 && length !== count)) {
    throw new StartupError('DATABASE_URL must list as many ports and addresses as hosts, or one port for all');
  }
  return Array.from({ length: count }, (_, at) =>
    serverAt(hosts[at], addresses[at], Number(ports[ports.length > 1 ? at : 0] || DEFAULT_PORT)),
  );
}

function serverAt(name: string | undefined, address: string | undefined, port: number): Server {
  const socketIn = (folder: string): string => join(folder, `.s.PGSQL.${port}`);
  const host = name || address || (SOCKET_FOLDERS.find((folder) => existsSync(socketIn(folder))) ?? 'localhost');
  const isSocket = !address && isAbsolute(host);
  return { host, port, address: isSocket ? { path: socketIn(host) } : { host: address || host, port } };
}

function sslModeOf({ sslmode, sslrootcert, sslnegotiation }: ConnectionParameters): SslMode {
  const mode = (sslmode || (sslrootcert === 'system' ? 'verify-full' : 'prefer')) as SslMode;
  // Anyone can get a certificate that the system trusts, so only its name proves something.
  if (sslrootcert === 'system' && mode !== 'verify-full') {
    throw new StartupError(`DATABASE_URL has sslmode=${mode}, and sslrootcert=system needs sslmode=verify-full`);
  }
  if (sslnegotiation === 'direct' && ['disable', 'allow', 'prefer'].includes(mode)) {
    throw new StartupError(`DATABASE_URL has sslmode=${mode}, and sslnegotiation=direct needs require or stronger`);
  }
  return mode;
}

/** A server that fails sooner than this has refused the connection, and is cheap to try again. */
const SLOW_MS = 900;
const DEMOTED_MS = 60_000;

/** For the whole process, so that its first connection spares all of its pools the wait. */
const demotedUntil = new Map<string, number>();

const keyOf = ({ address }: Server): string => JSON.stringify(address);

/**
 * The order in which to try a URL's servers: psql's, except that one that was silent lately comes last. Waiting for
 * it would use up the time that a transaction or the queue allows for a connection.
 */
export function serversInOrder({ servers, parameters }: Target): Server[] {
  const isRandom = parameters.load_balance_hosts === 'random';
  const now = performance.now();
  return servers
    .map((server) => ({
      server,
      rank: Number((demotedUntil.get(keyOf(server)) ?? 0) > now) + (isRandom ? Math.random() : 0),
    }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ server }) => server);
}

export function noteFailure(server: Server, tookMs: number): void {
  if (tookMs >= SLOW_MS) demotedUntil.set(keyOf(server), performance.now() + DEMOTED_MS);
}
