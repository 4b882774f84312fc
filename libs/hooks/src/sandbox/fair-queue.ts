/** A call that waits for a thread. */
export interface QueuedCall {
  tenantId: string;
  source: string;
}

interface ScriptQueue<Call> {
  calls: Set<Call>;
  /** One of these calls was stopped for being slow, so the others are expected to be slow too. */
  slow: boolean;
}

/** Round-robin over tenants, and over each tenant's scripts. One script's calls keep their order. */
export class FairQueue<Call extends QueuedCall> {
  private readonly tenants = new Map<string, { lines: Map<string, ScriptQueue<Call>>; size: number }>();

  countFor({ tenantId, source }: QueuedCall): { tenant: number; script: number } {
    const tenant = this.tenants.get(tenantId);
    return { tenant: tenant?.size ?? 0, script: tenant?.lines.get(source)?.calls.size ?? 0 };
  }

  add(call: Call): void {
    const tenant = this.tenants.get(call.tenantId) ?? { lines: new Map<string, ScriptQueue<Call>>(), size: 0 };
    const line = tenant.lines.get(call.source) ?? { calls: new Set<Call>(), slow: false };
    line.calls.add(call);
    tenant.lines.set(call.source, line);
    tenant.size++;
    this.tenants.set(call.tenantId, tenant);
  }

  /** Lasts while the script has calls waiting. */
  setSlow({ tenantId, source }: QueuedCall, slow: boolean): void {
    const line = this.tenants.get(tenantId)?.lines.get(source);
    if (line) line.slow = slow;
  }

  remove(call: Call): void {
    const tenant = this.tenants.get(call.tenantId);
    const line = tenant?.lines.get(call.source);
    if (!tenant || !line?.calls.delete(call)) return;
    if (line.calls.size === 0) tenant.lines.delete(call.source);
    if (--tenant.size === 0) this.tenants.delete(call.tenantId);
  }

  /** The call whose turn it is, of those that may start. */
  peek(mayStart: (tenantId: string, slow: boolean) => boolean): { call: Call; slow: boolean } | undefined {
    for (const [tenantId, { lines }] of this.tenants) {
      if (!mayStart(tenantId, false)) continue;
      const slowToo = mayStart(tenantId, true);
      for (const { calls, slow } of lines.values()) {
        if (slowToo || !slow) return { call: calls.values().next().value as Call, slow };
      }
    }
    return undefined;
  }

  /** Removes the call, and sends its script and its tenant to the back. */
  take(call: Call): void {
    moveToBack(this.tenants, call.tenantId);
    moveToBack(this.tenants.get(call.tenantId)?.lines, call.source);
    this.remove(call);
  }
}

function moveToBack<Value>(map: Map<string, Value> | undefined, key: string): void {
  const value = map?.get(key);
  if (value && map?.delete(key)) map.set(key, value);
}
