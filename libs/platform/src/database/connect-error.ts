import pg from 'pg';
import { isHangUp, describeNetworkError, describeTlsError } from '../network/failures.js';
import { StartupError } from '../settings/startup-error.js';
import { DATABASE_FAULTS, type DatabaseFault, faultOf } from './errors.js';
import type { Server, Target } from './target.js';

/** A failure to connect. Its message is one line that names the cause, and never the password. */
export class ConnectError extends StartupError {
  /** To a running process, the database is unavailable, and this says why. */
  readonly code: string;

  constructor(message: string, { fault = 'not_answering', ...options }: ErrorOptions & { fault?: DatabaseFault } = {}) {
    super(message, options);
    this.code = DATABASE_FAULTS[fault].sqlState;
  }
}

/** A server that this client will not go on with. The message follows the server's name. */
export class UnsuitableServer extends Error {
  constructor(
    message: string,
    readonly fault?: DatabaseFault,
  ) {
    super(message);
  }
}

// PgBouncer gives every refusal one code, so its words are read too.
const WRONG_PASSWORD = /(password|SASL) authentication failed/;
const POOLER_IS_FULL = /max_client_conn/;

/** Its `pg_hba.conf` has no line for this connection, or PgBouncer insists on TLS. */
export function isRefusedByRule(error: unknown): boolean {
  return error instanceof pg.DatabaseError && (error.code === '28000' || /SSL required/.test(error.message));
}

export function toConnectError(
  error: NodeJS.ErrnoException,
  target: Target,
  { host, port, address }: Server,
): ConnectError {
  if (error instanceof ConnectError) return error;
  const server = `PostgreSQL at ${'path' in address ? address.path : `${host.includes(':') ? `[${host}]` : host}:${port}`}`;
  const reason =
    error instanceof UnsuitableServer
      ? error.message
      : error instanceof pg.DatabaseError
        ? describeRefusal(error, target)
        : describeTlsError(error, { ca: 'sslrootcert in DATABASE_URL', client: 'sslcert and sslkey in DATABASE_URL' });
  // TLS 1.3 refuses a client's certificate after the handshake, and the hang-up can overtake the reason.
  const hint = target.parameters.sslcert && isHangUp(error) ? ' and trusts the client certificate in sslcert' : '';
  const unreachable = `Cannot reach ${server} (${describeNetworkError(error)}); check DATABASE_URL and that the server is running${hint}`;
  return new ConnectError(reason ? `${server} ${reason}` : unreachable, { cause: error, fault: faultBehind(error) });
}

/** One error for all of a URL's servers. It has the fault of the first that gave a reason. */
export function joinConnectErrors(failures: ConnectError[]): ConnectError {
  const message = [...new Set(failures.map((failure) => failure.message))].join('. ');
  const fault = failures.map(faultOf).find((each) => each !== 'not_answering');
  return new ConnectError(message, { cause: failures[0], fault });
}

function faultBehind(error: Error): DatabaseFault | undefined {
  if (error instanceof UnsuitableServer) return error.fault;
  if (!(error instanceof pg.DatabaseError)) return undefined;
  if (isRefusedByRule(error) || error.code === '42501' || WRONG_PASSWORD.test(error.message)) return 'login_refused';
  return POOLER_IS_FULL.test(error.message) ? 'too_many_connections' : faultOf(error);
}

function describeRefusal({ code, message }: pg.DatabaseError, { user, database, sslMode }: Target): string {
  if (code === '28P01' || WRONG_PASSWORD.test(message)) {
    return `refused the password of "${user}"; check DATABASE_URL`;
  }
  if (code === '3D000' || /^no such database|^database .* does not exist/.test(message)) {
    return `has no database "${database}"; create it, or correct DATABASE_URL`;
  }
  const refused = `refused the connection (${message})`;
  if (message.startsWith('permission denied for database')) {
    return `${refused}; run: GRANT CONNECT ON DATABASE "${database}" TO "${user}"`;
  }
  if (/client certificate|certificate authentication/.test(message)) {
    return `${refused}; check sslcert and sslkey in DATABASE_URL`;
  }
  if (sslMode === 'disable' && /no encryption|SSL (off|required)/.test(message)) {
    return `${refused}; it may want TLS, which sslmode=disable in DATABASE_URL forbids`;
  }
  if (message.startsWith('unsupported startup parameter')) {
    return `${refused}; this pooler does not pass options on, so remove them from DATABASE_URL and PGOPTIONS, and use ALTER ROLE … SET`;
  }
  if (code === '53300' || POOLER_IS_FULL.test(message)) {
    return `${refused}; raise its limit, or lower HOOKLINE_DATABASE_POOL_SIZE`;
  }
  return `${refused}; check DATABASE_URL`;
}
