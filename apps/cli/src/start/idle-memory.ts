import { getHeapSpaceStatistics, type HeapSpaceInfo, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const CHECK_EVERY_MS = 1000;
/** For each check. Under this rate, V8 itself takes a process for idle. */
const IDLE_BYTES = 1_000_000;
const SMALL_BYTES = 8_000_000;

/**
 * A start or a burst grows V8's young generation to 32 MB. V8 shrinks it again at a collection that finds the process
 * idle, but an idle process takes most of a minute to need one. So this runs one, which takes a millisecond or two.
 */
export function shrinkHeapWhenIdle(): void {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc') as (options: { type: 'minor' }) => void;
  setFlagsFromString('--no-expose-gc');
  let usedBefore = 0;
  setInterval(() => {
    const { space_size: size, space_used_size: used } = youngGeneration();
    if (size > SMALL_BYTES && used >= usedBefore && used - usedBefore < IDLE_BYTES) collect({ type: 'minor' });
    usedBefore = youngGeneration().space_used_size;
  }, CHECK_EVERY_MS).unref();
}

function youngGeneration(): HeapSpaceInfo {
  return getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space')!;
}
