const UNAVAILABLE_CODES =
  /^(08...|53...|57...|25P03|25006|55P03|E(CONN\w+|PIPE|TIMEDOUT|NOTFOUND|HOSTUNREACH|NETUNREACH|AI_AGAIN)|P10(01|02|08|17)|P20(24|28|37))$/;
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

function hasCode(error: unknown, pattern: RegExp): boolean {
  const codes = layersOf(error).flatMap((layer) => [layer.code, layer.originalCode]);
  return codes.some((code) => typeof code === 'string' && pattern.test(code));
}

/** The database is down, full or too slow: the same call may well work later. */
export function isDatabaseUnavailable(error: unknown): boolean {
  return (
    hasCode(error, UNAVAILABLE_CODES) ||
    layersOf(error).some(({ message }) => typeof message === 'string' && UNAVAILABLE_MESSAGES.test(message))
  );
}

/** The server, the database or the role has reached its limit. */
export function isOutOfConnections(error: unknown): boolean {
  return hasCode(error, /^53300$/);
}

export function isUniqueViolation(error: unknown): boolean {
  return hasCode(error, /^(P2002|23505)$/);
}
