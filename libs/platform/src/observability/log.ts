import { destination, type Logger, pino, stdTimeFunctions } from 'pino';
import { waitAtMost } from '../concurrency/wait-at-most.js';

export type Log = Logger;

const FLUSH_MS = 100;
const LAST_FLUSH_MS = 1000;
const WARN_EVERY_MS = 30_000;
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
  const output = destination(buffering);
  // Output to a file fails while its disk is full. Unheard, that error would end the process, and pino's flush at exit
  // would try again for ever. The lines wait for room instead, and `flushLog` has written the last of them by then.
  output.on('error', () => (output.flushSync = (): void => {}));
  return pino(options, output);
}

/** Resolves once the buffered lines have been written, or it is plain that nobody reads them. */
export function flushLog(log: Log): Promise<void> {
  return waitAtMost(LAST_FLUSH_MS, new Promise((resolve) => log.flush(resolve)));
}

/** For a failure that repeats for as long as an outage lasts. */
export function occasionalWarning(log: Log, message: string): (error: unknown) => void {
  let warnedAt = -Infinity;
  return (error) => {
    if (performance.now() - warnedAt < WARN_EVERY_MS) return;
    warnedAt = performance.now();
    log.warn({ err: error }, message);
  };
}
