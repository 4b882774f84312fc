import type { TenantConfig } from './tenant-config.js';

/** Whoever posts or raises events. */
export interface Sender {
  /** Perhaps out of date. */
  config: TenantConfig;
  /** Throws unless the sender may still post under this newer configuration, or without its tenant. */
  recheck(config: TenantConfig | undefined): void;
}
