import { Inject, Injectable } from '@nestjs/common';
import { Egress, LOOPBACK_NETWORKS } from '#egress';
import type { Rows, Settings } from '#platform';
import { SETTINGS } from '../../infra/index.js';
import { ConfigCacheStore } from './config-cache.store.js';

/**
 * Picks the guard for a request by who chose its address. Each guard pools its own connections, so one that was
 * opened to loopback is never lent to a request that may not go there.
 */
@Injectable()
export class EgressStore {
  /** For an address that a model or a message's sender chose. */
  readonly untrusted: Egress;
  private readonly withLoopback: Egress;

  constructor(
    private readonly configs: ConfigCacheStore,
    @Inject(SETTINGS) { allowNetworks, grantsLoopback, proxy }: Settings,
  ) {
    this.untrusted = new Egress({ allowNetworks, proxy });
    this.withLoopback = grantsLoopback ? new Egress({ allowNetworks: LOOPBACK_NETWORKS, proxy }) : this.untrusted;
  }

  /** For an address in a tenant's configuration, which whoever saves or uses it has just loaded. */
  of(tenantId: string): Egress {
    if (this.withLoopback === this.untrusted) return this.untrusted;
    return this.ofRow(this.configs.cached(tenantId)?.tenant);
  }

  ofRow(tenant: Pick<Rows.Tenant, 'allowLoopback'> | undefined): Egress {
    return tenant?.allowLoopback ? this.withLoopback : this.untrusted;
  }

  async close(): Promise<void> {
    await Promise.all([...new Set([this.untrusted, this.withLoopback])].map((egress) => egress.close()));
  }
}
