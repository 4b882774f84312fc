import { setTimeout as sleep } from 'node:timers/promises';
import { Problem } from '#contracts';
import type { ConfigChangesStore } from './config-changes.store.js';

const MAX_LOSSES = 200;
const MAX_PAUSE_MS = 40;

/** Paces a commit that is refused because the tenant's configuration changed under it. */
export class ConfigConflictBackoff {
  private losses = 0;

  constructor(
    private readonly tenantId: string,
    private readonly changes: ConfigChangesStore,
  ) {}

  async wait(): Promise<void> {
    if (++this.losses === 1) return;
    if (this.losses > MAX_LOSSES) {
      throw new Problem('unavailable', "the tenant's configuration keeps changing; try again", {
        retryAfterSeconds: 1,
      });
    }
    if (this.losses > 2) this.changes.holdOff(this.tenantId);
    await sleep(Math.min(this.losses * 2, MAX_PAUSE_MS));
  }
}
