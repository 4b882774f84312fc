import { readSettings, type Service, StartupError } from '#platform';
import { type StopSignals, whenAborted } from '../stop-signal.js';
import { shrinkHeapWhenIdle } from './idle-memory.js';
import { type Cleanups, startEverything, startService } from './services.js';
import { tuneV8ForRunning } from './v8-flags.js';

/** Runs until told to stop, undoes whatever was started, and returns the exit code. */
export async function runServer(service: Service | undefined, stop: StopSignals): Promise<number> {
  const cleanups: Cleanups = [];
  const crash = new Promise<never>((_, reject) => process.on('uncaughtException', reject));
  let exitCode = 0;
  const fail = (error: unknown): void => {
    console.error(error instanceof StartupError ? error.message : error);
    exitCode = 1;
  };

  try {
    await Promise.race([serve(service, stop, cleanups), crash]);
  } catch (error) {
    if (error !== stop.requested.reason) fail(error);
  }
  for (const cleanup of cleanups.toReversed()) await cleanup().catch(fail);
  await Promise.all([process.stdout, process.stderr].map(flush));
  return exitCode;
}

async function serve(service: Service | undefined, stop: StopSignals, cleanups: Cleanups): Promise<void> {
  const settings = readSettings(process.env);
  for (const warning of settings.warnings) console.error(`Warning: ${warning}`);
  await (service ? startService(service, settings, stop, cleanups) : startEverything(settings, stop, cleanups));
  tuneV8ForRunning();
  shrinkHeapWhenIdle();
  await whenAborted(stop.requested);
}

function flush(stream: NodeJS.WriteStream): Promise<unknown> {
  return new Promise((resolve) => stream.write('', resolve));
}
