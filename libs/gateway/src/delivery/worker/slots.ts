import { FairShareLimiter } from '#platform';
import type { HookRef } from '../../tenancy/index.js';

/** The attempts that one process may have in flight, shared fairly between tenants and between a tenant's hooks. */
export class Slots {
  readonly counts: FairShareLimiter;
  readonly bytes: FairShareLimiter;
  private readonly heldByHook = new Map<string, number>();

  /** A hook's window is the most attempts that it may have in flight. Only windows that have grown are listed. */
  private readonly windows = new Map<string, number>();

  /** A hook has at most `initialWindow` attempts in flight until its successes show that it can take more. */
  constructor(
    count: number,
    bytes: number,
    private readonly initialWindow = Infinity,
  ) {
    this.counts = new FairShareLimiter(count);
    this.bytes = new FairShareLimiter(bytes);
  }

  tenantRoom(tenantId: string): number {
    return this.bytes.available(tenantId) > 0 ? this.counts.available(tenantId) : 0;
  }

  /** How many more attempts a hook may start. One hook can take at most half of what its tenant may have. */
  room({ tenantId, hookId }: HookRef): number {
    const held = this.heldBy(hookId);
    return Math.max(0, Math.min(Math.ceil((this.tenantRoom(tenantId) - held) / 2), this.windowOf(hookId) - held));
  }

  /**
   * Adjusts the hook's window, as TCP's slow start does: a window that is in use grows by one with each success, and so
   * doubles with each round. Call it before the attempt's slot is given back.
   */
  attempted(hookId: string, succeeded: boolean): void {
    const window = this.windowOf(hookId);
    if (succeeded && this.heldBy(hookId) > window / 4) this.windows.set(hookId, window + 1);
    else if (!succeeded && window > this.initialWindow + 1) this.windows.set(hookId, window - 1);
    else if (!succeeded) this.windows.delete(hookId);
  }

  private windowOf(hookId: string): number {
    return this.windows.get(hookId) ?? this.initialWindow;
  }

  heldBy(hookId: string): number {
    return this.heldByHook.get(hookId) ?? 0;
  }

  take({ tenantId, hookId }: HookRef, count: number, bytes: number): void {
    const held = this.heldBy(hookId) + count;
    if (held === 0) this.heldByHook.delete(hookId);
    else this.heldByHook.set(hookId, held);
    this.counts.take(tenantId, count);
    this.bytes.take(tenantId, bytes);
  }

  give(ref: HookRef, count: number, bytes: number): void {
    this.take(ref, -count, -bytes);
  }
}
