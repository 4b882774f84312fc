import type { INestApplicationContext, OnModuleDestroy } from '@nestjs/common';
import { ModulesContainer } from '@nestjs/core';
import { waitAtMost } from '#platform';

/** For handing back the work that outlasted the grace. What is not handed back by then waits for its lease to end. */
const HAND_BACK_MS = 5000;

/**
 * Stops all workers at the same moment, so that they share one grace period. Nest would call one provider's
 * `onModuleDestroy` after another: their waits would add up, and the last would go on claiming work meanwhile.
 */
export function closeApplication(app: INestApplicationContext, graceMs: number): Promise<void> {
  for (const { providers } of app.get(ModulesContainer).values()) {
    for (const { instance } of providers.values()) {
      const provider = instance as Partial<OnModuleDestroy> | undefined;
      if (!provider?.onModuleDestroy) continue;
      const stopped = Promise.resolve(provider.onModuleDestroy());
      // Nest still calls it, and then only waits for it and takes its error.
      stopped.catch(() => {});
      provider.onModuleDestroy = (): Promise<unknown> => stopped;
    }
  }
  return waitAtMost(graceMs + HAND_BACK_MS, app.close());
}
