import type { Caller } from './configuration/config-changes.store.js';

/** Erases what devices have shared. The devices room implements it. */
export abstract class DeviceEraser {
  /** Call it once the devices are removed, when they can add no more. */
  abstract eraseShared(caller: Caller, deviceIds: string[]): Promise<void>;
}

/** Removes the history of a tenant that has been deleted. The events room implements it. */
export abstract class TenantEraser {
  /** Removes one batch, and says whether there may be more. */
  abstract purge(tenantId: string): Promise<boolean>;
}
