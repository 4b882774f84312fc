import { createContext, Script } from 'node:vm';

const TRIES = 3;

const call = new Script('work()');
let context: { work?: () => unknown } | undefined;

export class TookTooLong extends Error {}

/** Stops synchronous work whose cost an outsider decides. It may be started again, so it must have no effects. */
export function withinTime<Result>(limitMs: number, work: () => Result): Result {
  context ??= createContext({});
  for (let tries = 1; ; tries++) {
    const before = process.cpuUsage();
    try {
      context.work = work;
      return call.runInContext(context, { timeout: limitMs }) as Result;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      // On a crowded machine the time may have passed with the work hardly running.
      const { user, system } = process.cpuUsage(before);
      if (tries === TRIES || (user + system) / 1000 > limitMs / 2)
        throw new TookTooLong(`it takes more than ${limitMs} ms`);
    } finally {
      context.work = undefined;
    }
  }
}
