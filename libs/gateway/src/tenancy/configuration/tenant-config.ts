import type { Actor, Connection } from '#contracts';
import { redacts } from '#hooks';
import type { Rows } from '#platform';
import type { ActiveHook } from './active-hook.js';

export const SCOPES = ['events', 'read', 'manage', 'approve', 'device'] as const;
export type Scope = (typeof SCOPES)[number];

export interface ActiveKey {
  actor: Actor;
  scopes: readonly string[];
}

/** The enabled hooks that subscribe to one event type, each list in running order. */
export interface Matched {
  blocking: ActiveHook[];
  delivering: ActiveHook[];
}

const MAX_CACHED_TYPES = 256;
const SESSION_TOUCH_MS = 1000;

/** One version of all that a tenant has configured. */
export class TenantConfig {
  readonly tenantId: string;
  readonly version: number;
  /** By the hash of the key. */
  readonly keys: Map<string, ActiveKey>;
  readonly hooks: Map<string, ActiveHook>;
  /** When the database last said that this version is the current one. */
  confirmedAt = performance.now();
  private readonly matched = new Map<string, Matched>();
  private readonly touchedSessions = new Set<string>();
  private touchedSince = 0;
  private redacting?: ActiveHook[];

  /** `hooks` come in running order. */
  constructor(
    readonly tenant: Rows.Tenant,
    keys: Rows.ApiKey[],
    hooks: ActiveHook[],
    /** By name. */
    readonly connections: Map<string, Connection>,
  ) {
    this.tenantId = tenant.id;
    this.version = tenant.configVersion;
    this.keys = new Map(keys.map(({ id, name, hash, scopes }) => [hash, { actor: { type: 'key', id, name }, scopes }]));
    this.hooks = new Map(hooks.map((hook) => [hook.id, hook]));
  }

  /** The rules in force that redact or mask, whatever their events. */
  get redactingRules(): ActiveHook[] {
    return (this.redacting ??= [...this.hooks.values()].filter(
      (hook) => this.tenant.hooksEnabled && hook.enabled && redacts(hook),
    ));
  }

  hooksFor(type: string): Matched {
    let matched = this.matched.get(type);
    if (!matched) {
      const hooks = this.tenant.hooksEnabled ? [...this.hooks.values()] : [];
      const subscribed = hooks.filter((hook) => hook.enabled && hook.subscribesTo(type));
      matched = {
        blocking: subscribed.filter((hook) => hook.mode === 'blocking'),
        delivering: subscribed.filter((hook) => hook.mode !== 'blocking'),
      };
      if (this.matched.size >= MAX_CACHED_TYPES) this.matched.clear();
      this.matched.set(type, matched);
    }
    return matched;
  }

  /** A busy session's row is written once a second. Erasing a session raises the version, which forgets this. */
  touchedLately(sessionKey: string): boolean {
    if (performance.now() - this.touchedSince > SESSION_TOUCH_MS) {
      this.touchedSessions.clear();
      this.touchedSince = performance.now();
    }
    return this.touchedSessions.has(sessionKey);
  }

  touched(sessionKey: string): void {
    this.touchedSessions.add(sessionKey);
  }
}
