/** Why the database cannot be used. Anyone may be shown a description, so it names no host and no role. */
export const DATABASE_FAULTS = {
  disk_full: {
    sqlState: '53100',
    description: "the database's disk is full",
    advice: 'Make room on it, or enlarge it. Hookline then goes on by itself.',
  },
  read_only: {
    sqlState: '25006',
    description: 'the database is read-only, as a standby is',
    advice: 'Let the failover finish, or point DATABASE_URL at the primary. Some hosts also do this to a full disk.',
  },
  too_many_connections: {
    sqlState: '53300',
    description: 'the database has too many connections',
    advice: 'Raise its limit, or lower HOOKLINE_DATABASE_POOL_SIZE.',
  },
  out_of_memory: {
    sqlState: '53200',
    description: 'the database is out of memory',
    advice: 'Give it more, or lower its work_mem or HOOKLINE_DATABASE_POOL_SIZE.',
  },
  login_refused: {
    sqlState: '28P01',
    description: "the database refuses Hookline's password or role",
    advice: 'Correct DATABASE_URL and restart, or correct the password file, which needs no restart.',
  },
  not_answering: {
    sqlState: '08001',
    description: 'the database is not answering',
    advice: "Start its database, or read the server's log.",
  },
};

export type DatabaseFault = keyof typeof DATABASE_FAULTS;

const FAULT_BY_STATE = new Map(
  Object.entries(DATABASE_FAULTS).map(([fault, { sqlState }]) => [sqlState, fault as DatabaseFault]),
);
const UNAVAILABLE_CODES =
  /^(08...|53...|57...|58030|25P03|55P03|E(CONN\w+|PIPE|TIMEDOUT|NOTFOUND|HOSTUNREACH|NETUNREACH|AI_AGAIN)|P10(01|02|08|17)|P20(24|28|37))$/;
// pg gives these no code.
const UNAVAILABLE_MESSAGES = /Connection terminated|timeout exceeded when|Query read timeout|is not queryable/;

interface DriverError {
  code?: unknown;
  originalCode?: unknown;
  message?: unknown;
  cause?: unknown;
  meta?: { driverAdapterError?: unknown };
}

/** Prisma wraps the driver's error in up to two layers. */
function layersOf(error: unknown): DriverError[] {
  if (typeof error !== 'object' || error === null) return [];
  const layer: DriverError = error;
  return [layer, ...layersOf(layer.meta?.driverAdapterError ?? layer.cause)];
}

function codesOf(error: unknown): string[] {
  return layersOf(error)
    .flatMap((layer) => [layer.code, layer.originalCode])
    .filter((code) => typeof code === 'string');
}

function hasCode(error: unknown, pattern: RegExp): boolean {
  return codesOf(error).some((code) => pattern.test(code));
}

function hasMessage(error: unknown, pattern: RegExp): boolean {
  return layersOf(error).some(({ message }) => typeof message === 'string' && pattern.test(message));
}

/** The fault that the error names, if it names one. */
export function faultOf(error: unknown): DatabaseFault | undefined {
  // Older servers have no code for a quota, nor for a full disk in some places.
  if (hasCode(error, /^XX000$/) && hasMessage(error, /: (Disk quota exceeded|No space left on device)$/)) {
    return 'disk_full';
  }
  return FAULT_BY_STATE.get(codesOf(error).find((code) => FAULT_BY_STATE.has(code)) ?? '');
}

/** The fault travels as the code, since Prisma keeps nothing else of an error that it does not know. */
export function faultError(fault: DatabaseFault): Error {
  const { description, sqlState } = DATABASE_FAULTS[fault];
  return Object.assign(new Error(description), { code: sqlState });
}

/** The database is down, full or too slow: the same call may well work later. */
export function isDatabaseUnavailable(error: unknown): boolean {
  return hasCode(error, UNAVAILABLE_CODES) || hasMessage(error, UNAVAILABLE_MESSAGES) || faultOf(error) !== undefined;
}

export function isUniqueViolation(error: unknown): boolean {
  return hasCode(error, /^(P2002|23505)$/);
}
