import type { BotSettings } from '#chat';
import type { Actor, Connection, ConnectionKind } from '#contracts';
import { FilterIndex, isRedactingRule } from '#hooks';
import type { Rows, Vault } from '#platform';
import type { ActiveHook } from './active-hook.js';
import type { Catalog } from './catalog.js';

export const SCOPES = ['events', 'read', 'manage', 'approve', 'device', 'proxy', 'adapter'] as const;
export type Scope = (typeof SCOPES)[number];

export interface ActiveKey {
  actor: Actor;
  scopes: readonly string[];
}

/** The enabled hooks that subscribe to one event type, each list in running order. */
export interface SubscribedHooks {
  blocking: ActiveHook[];
  delivering: ActiveHook[];
  /** Whether any of them calls outside Hookline while the sender waits. */
  callsOut: boolean;
}

const MAX_CACHED_TYPES = 256;
const SESSION_TOUCH_MS = 1000;

/** An immutable snapshot of a tenant's settings, keys, hooks and connections, at one configuration version. */
export class TenantConfig {
  readonly tenantId: string;
  readonly version: number;
  /** By the hash of the key. */
  readonly keys: Map<string, ActiveKey>;
  readonly hooks: Map<string, ActiveHook>;
  /** When the database last said that this version is the current one. */
  confirmedAt = performance.now();
  private readonly matched = new Map<string, SubscribedHooks>();
  private readonly touchedSessions = new Set<string>();
  private touchedSince = 0;
  private redacting?: ActiveHook[];
  private readonly indexes: { blocking?: FilterIndex<ActiveHook>; delivering?: FilterIndex<ActiveHook> } = {};

  /** `hooks` come in running order. */
  constructor(
    readonly tenant: Rows.Tenant,
    keys: Rows.ApiKey[],
    hooks: ActiveHook[],
    /** By name. */
    readonly connections: Map<string, Connection>,
    readonly catalog: Catalog = new Map(),
  ) {
    this.tenantId = tenant.id;
    this.version = tenant.configVersion;
    this.keys = new Map(keys.map(({ id, name, hash, scopes }) => [hash, { actor: { type: 'key', id, name }, scopes }]));
    this.hooks = new Map(hooks.map((hook) => [hook.id, hook]));
  }

  /** The enabled rules that redact or mask, whatever events they subscribe to. */
  get redactingRules(): ActiveHook[] {
    return (this.redacting ??= [...this.hooks.values()].filter(
      (hook) => this.tenant.hooksEnabled && hook.enabled && isRedactingRule(hook),
    ));
  }

  /** Narrows that list of `hooksFor` to the hooks whose filters can match an event. */
  indexOf(list: 'blocking' | 'delivering'): FilterIndex<ActiveHook> {
    return (this.indexes[list] ??= new FilterIndex(
      [...this.hooks.values()].filter(
        ({ enabled, mode }) => enabled && (mode === 'blocking') === (list === 'blocking'),
      ),
      // The chain also has to know of a redacting rule that did not match.
      (hook) => (isRedactingRule(hook) ? undefined : hook.filter?.lookup),
      (hook, type) => hook.subscribesTo(type),
    ));
  }

  hooksFor(type: string): SubscribedHooks {
    let matched = this.matched.get(type);
    if (!matched) {
      const hooks = this.tenant.hooksEnabled ? [...this.hooks.values()] : [];
      const subscribed = hooks.filter((hook) => hook.enabled && hook.subscribesTo(type));
      matched = {
        blocking: subscribed.filter((hook) => hook.mode === 'blocking'),
        delivering: subscribed.filter((hook) => hook.mode !== 'blocking'),
        callsOut: subscribed.some(({ mode, local }) => mode === 'sync' || (mode === 'blocking' && !local)),
      };
      if (this.matched.size >= MAX_CACHED_TYPES) this.matched.clear();
      this.matched.set(type, matched);
    }
    return matched;
  }

  /**
   * Whether this process has updated the session's row within the last second, and so can skip doing so again. Erasing
   * a session raises the version, which starts with an empty set.
   */
  wasSessionTouched(sessionKey: string): boolean {
    if (performance.now() - this.touchedSince > SESSION_TOUCH_MS) {
      this.touchedSessions.clear();
      this.touchedSince = performance.now();
    }
    return this.touchedSessions.has(sessionKey);
  }

  markSessionTouched(sessionKey: string): void {
    this.touchedSessions.add(sessionKey);
  }
}

/** Whoever posts or raises events. */
export interface EventSender {
  /** May be out of date. */
  config: TenantConfig;
  /**
   * Throws if the sender may no longer post under this newer configuration. Undefined means that the tenant is gone.
   */
  recheck(config: TenantConfig | undefined): void;
}

export function decryptConnection({ id, name, kind, access }: Rows.Connection, vault: Vault): Connection {
  const stored = vault.decrypt<Omit<Connection, 'name' | 'kind'>>(access, id);
  // Rows of release 0.1.0 have no limits.
  const { timeoutMs = null, idleTimeoutMs = null } = stored;
  return { name, kind: kind as ConnectionKind, ...stored, timeoutMs, idleTimeoutMs };
}

/** The bot's owners and admins for messages that are posted through the API. A channel has its own. */
export function tenantBotSettings({ botOwners, botAdmins }: Rows.Tenant): BotSettings {
  return { owners: botOwners, admins: botAdmins };
}
