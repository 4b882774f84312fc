import { type Host, Parked } from '../../host.js';
import { runStep } from '../../steps.js';
import { ToolError } from '../tool-error.js';
import type { RunDevice } from './device.js';

const MIN_PAUSE_MS = 500;
/** Nothing wakes the run when its device reconnects, so this is the most that a call is delayed. */
const MAX_PAUSE_MS = 1000;

/** Suspends the run while its device is offline. Returns the call's error once the wait has timed out. */
export async function awaitDevice(host: Host, device: RunDevice, call: string): Promise<ToolError | undefined> {
  const presence = await device.presence();
  if (presence === 'online') return undefined;
  if (presence === 'removed') return new ToolError('offline', 'the device has been removed; nothing was sent');
  const waitedMs = Date.now() - (await runStep(host, `${call}:away`, () => Date.now()));
  const leftMs = device.patienceMs - waitedMs;
  // If the previous call already failed as offline, do not wait all over again.
  if (leftMs <= 0 || host.progress.toolCalls.at(-1)?.error === 'offline')
    return new ToolError('offline', 'the device is offline; nothing was sent');
  throw new Parked({ deviceMs: Math.ceil(Math.min(Math.max(waitedMs / 2, MIN_PAUSE_MS), MAX_PAUSE_MS, leftMs)) });
}
