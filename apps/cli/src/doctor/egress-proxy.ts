import { messageOf } from '#contracts';
import type { Settings } from '#platform';
import { type Finding, ok, PATIENCE_MS, problem } from './finding.js';

/** Nothing, unless this shell names an egress proxy. */
export async function checkEgressProxy({ proxy }: Settings): Promise<Finding[]> {
  if (!proxy) return [];
  try {
    await proxy.check(AbortSignal.timeout(PATIENCE_MS));
    return [ok('proxy', 'the egress proxy answers')];
  } catch (error) {
    return [problem('proxy', messageOf(error), 'Until it is mended, no hook, model or tool can be reached.')];
  }
}
