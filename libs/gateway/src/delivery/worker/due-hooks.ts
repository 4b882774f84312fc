import type { HookRef } from '../../tenancy/index.js';
import type { ClaimRequest } from '../queue/claim.js';
import type { Slots } from './slots.js';

export type HookClaim = ClaimRequest & HookRef;

const MAX_HOOKS_PER_CLAIM = 200;
const MAX_SLOTS_PER_CLAIM = 500;

/** The hooks that may have due work. Tenants take turns, and so do the hooks of each. */
export class DueHooks {
  private readonly hooksByTenant = new Map<string, Set<string>>();

  get isEmpty(): boolean {
    return this.hooksByTenant.size === 0;
  }

  add({ tenantId, hookId }: HookRef): void {
    const hooks = this.hooksByTenant.get(tenantId);
    if (hooks) hooks.add(hookId);
    else this.hooksByTenant.set(tenantId, new Set([hookId]));
  }

  /** Removes the hooks whose turn it is, and takes slots for each. The caller gives those back. */
  next(slots: Slots): HookClaim[] {
    const refs = this.pick(slots);
    const quantum = Math.ceil(MAX_SLOTS_PER_CLAIM / refs.length);
    const requests: HookClaim[] = [];
    for (const ref of refs) {
      const count = Math.min(quantum, slots.room(ref));
      if (count === 0) {
        this.add(ref);
        continue;
      }
      const bytes = Math.ceil(slots.bytes.available(ref.tenantId) / Math.max(refs.length, 2));
      slots.take(ref, count, bytes);
      requests.push({ ...ref, slots: count, bytes });
    }
    return requests;
  }

  /** One hook of each tenant, round after round. A tenant that was served goes to the back. */
  private pick(slots: Slots): HookRef[] {
    const picked: HookRef[] = [];
    let tenants = [...this.hooksByTenant.keys()].filter((tenantId) => slots.tenantRoom(tenantId) > 0);
    while (tenants.length > 0 && picked.length < MAX_HOOKS_PER_CLAIM) {
      tenants = tenants.slice(0, MAX_HOOKS_PER_CLAIM - picked.length).filter((tenantId) => {
        const ref = this.takeHook(tenantId, slots);
        if (ref) picked.push(ref);
        return ref !== undefined;
      });
    }
    return picked;
  }

  private takeHook(tenantId: string, slots: Slots): HookRef | undefined {
    const hooks = this.hooksByTenant.get(tenantId) ?? new Set<string>();
    for (const hookId of hooks) {
      if (slots.room({ tenantId, hookId }) === 0) continue;
      hooks.delete(hookId);
      this.hooksByTenant.delete(tenantId);
      if (hooks.size > 0) this.hooksByTenant.set(tenantId, hooks);
      return { tenantId, hookId };
    }
    return undefined;
  }
}
