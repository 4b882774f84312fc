import { LRUCache } from 'lru-cache';
import type { TenantConfig } from '../../tenancy/index.js';

const MAX_BYTES = 8 * 1024 * 1024;
const ENTRY_BYTES = 1024;

/**
 * Keeps what a run reads of its tenant's configuration, until that configuration changes. Agents and tools are not part
 * of a TenantConfig, so that a process loads only those that it uses.
 */
export class ConfigScopedCache<Value> {
  private readonly entries = new LRUCache<string, { version: number; value: Promise<Value> }>({ maxSize: MAX_BYTES });

  constructor(private readonly bytesOf: (value: Value) => number) {}

  /** The value is at least as new as `config`. A failed load is not kept. */
  get({ tenantId, version }: TenantConfig, name: string, load: () => Promise<Value>): Promise<Value> {
    const key = `${tenantId}:${name}`;
    const known = this.entries.get(key);
    if (known?.version === version) return known.value;
    const value = load();
    const keep = (bytes: number): unknown => this.entries.set(key, { version, value }, { size: ENTRY_BYTES + bytes });
    keep(0);
    value.then(
      (loaded) => keep(this.bytesOf(loaded)),
      () => this.entries.delete(key),
    );
    return value;
  }
}
