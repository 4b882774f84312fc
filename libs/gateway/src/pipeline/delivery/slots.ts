import { Budget } from '#platform';
import type { HookRef } from '../../engine/work.js';

/** The attempts that one process may have in flight, shared fairly between tenants and between a tenant's hooks. */
export class Slots {
  readonly counts: Budget;
  readonly bytes: Budget;
  private readonly heldByHook = new Map<string, number>();

  constructor(count: number, bytes: number) {
    this.counts = new Budget(count);
    this.bytes = new Budget(bytes);
  }

  tenantRoom(tenantId: string): number {
    return this.bytes.room(tenantId) > 0 ? this.counts.room(tenantId) : 0;
  }

  /** A hook stands to its tenant's room as a tenant does to the whole. */
  room({ tenantId, hookId }: HookRef): number {
    return Math.max(0, Math.ceil((this.tenantRoom(tenantId) - this.heldBy(hookId)) / 2));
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
