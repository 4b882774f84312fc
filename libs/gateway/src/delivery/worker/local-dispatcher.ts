import type { HookRef } from '../../tenancy/index.js';

/** The dispatcher of this process. Only a hook worker has one; any other process announces work on the queue. */
export abstract class LocalDispatcher {
  abstract isRunning(): boolean;
  /** Slots have come free, so it may claim more. */
  abstract wake(): void;
  /** These hooks may have deliveries that are due. */
  abstract consider(hooks: readonly HookRef[]): void;
}
