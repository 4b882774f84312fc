import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { notFound } from '#contracts';
import { Database, Vault } from '#platform';
import { openConnection } from './active-connection.js';
import { ActiveHook } from './active-hook.js';
import { TenantConfig } from './tenant-config.js';

/** Counted in tenants, hooks and keys. */
const MAX_CACHED_THINGS = 50_000;

/** Each tenant's configuration, cached in this process. Undefined stands for a tenant that is gone. */
@Injectable()
export class ConfigCacheStore {
  private readonly cache = new LRUCache<string, TenantConfig>({
    maxSize: MAX_CACHED_THINGS,
    sizeCalculation: (config): number => Math.min(1 + config.hooks.size + config.keys.size, MAX_CACHED_THINGS),
  });
  private readonly loading = new Map<string, Promise<TenantConfig | undefined>>();

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
  ) {}

  /** Perhaps out of date: for work whose commit checks the version. */
  cached(tenantId: string): TenantConfig | undefined {
    return this.cache.get(tenantId);
  }

  /** Holds every change saved before this call. */
  async current(tenantId: string): Promise<TenantConfig | undefined> {
    const [row] = await this.database.query<{ version: number }>(
      'SELECT config_version AS version FROM hookline.tenants WHERE id = $1',
      [tenantId],
    );
    if (!row) this.cache.delete(tenantId);
    const config = row && (await this.atLeast(tenantId, row.version));
    if (config) config.confirmedAt = performance.now();
    return config;
  }

  /** As `current`, for a caller that cannot go on without it. */
  async required(tenantId: string): Promise<TenantConfig> {
    const config = await this.current(tenantId);
    if (!config) throw notFound('tenant', tenantId);
    return config;
  }

  async atLeast(tenantId: string, version: number): Promise<TenantConfig | undefined> {
    let config = this.cache.get(tenantId);
    // A load already under way may have begun before the change, so it can take two. A third is not needed: a
    // version that the database does not reach by then was lost with a restored backup.
    for (let loads = 0; loads < 2 && !(config && config.version >= version); loads++)
      config = await this.load(tenantId);
    return config;
  }

  /** After the database has refused the cached version. */
  load(tenantId: string): Promise<TenantConfig | undefined> {
    let loading = this.loading.get(tenantId);
    if (!loading) {
      loading = this.read(tenantId).finally(() => this.loading.delete(tenantId));
      this.loading.set(tenantId, loading);
    }
    return loading;
  }

  /** Makes the next use check with the database. */
  markStale(tenantId: string): void {
    const config = this.cache.peek(tenantId);
    if (config) config.confirmedAt = -Infinity;
  }

  private async read(tenantId: string): Promise<TenantConfig | undefined> {
    const { prisma } = this.database;
    // The version is read first. If a change slips in after it, the copy is labelled stale, which is the safe way round.
    const tenant = await prisma.tenant.findUnique({ where: { id: tenantId } });
    const previous = this.cache.get(tenantId);
    if (!tenant) {
      this.cache.delete(tenantId);
      return undefined;
    }
    if (previous?.version === tenant.configVersion) return previous;
    const [keys, connections, rows] = await Promise.all([
      prisma.apiKey.findMany({ where: { tenantId } }),
      prisma.connection.findMany({ where: { tenantId } }),
      prisma.hook.findMany({ where: { tenantId }, orderBy: [{ priority: 'asc' }, { id: 'asc' }] }),
    ]);
    const hooks = rows.map((row) => {
      const known = previous?.hooks.get(row.id);
      return known?.revision === row.revision ? known : new ActiveHook(row, this.vault);
    });
    // An unchanged connection stays the same object, since what has been learnt of its server is kept with that.
    const opened = new Map(
      connections.map((row) => {
        const [known, connection] = [previous?.connections.get(row.name), openConnection(row, this.vault)];
        return [row.name, known && isDeepStrictEqual(known, connection) ? known : connection];
      }),
    );
    const config = new TenantConfig(tenant, keys, hooks, opened);
    this.cache.set(tenantId, config);
    return config;
  }
}
