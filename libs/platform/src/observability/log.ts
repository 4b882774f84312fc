import { destination, type Logger, pino, stdTimeFunctions } from 'pino';

export type Log = Logger;

const FLUSH_MS = 100;
/** When nobody reads the output, lines past this are dropped rather than kept in memory. */
const MAX_BUFFERED_BYTES = 8 * 1024 * 1024;

/** Driver errors carry the values of their statement in other fields, so only these are logged. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  const { name, message, stack, code } = error as NodeJS.ErrnoException;
  // Prisma quotes the arguments of a call that it refuses, and ends with the reason.
  if (name === 'PrismaClientValidationError') return { name, message: message.split('\n').at(-1) };
  return { name, message, code, stack };
}

/** One JSON object a line on standard output. Callers log ids and outcomes, never payloads or secrets. */
export function createLog(level: string): Log {
  const options = {
    level,
    timestamp: stdTimeFunctions.isoTime,
    formatters: { level: (label: string): object => ({ level: label }) },
    serializers: { err: describeError },
  };
  if (level === 'silent') return pino(options, { write(): void {} });
  const buffering = { sync: false, minLength: 8192, periodicFlush: FLUSH_MS, maxLength: MAX_BUFFERED_BYTES };
  return pino(options, destination(buffering));
}
