import { Inject, Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import { type Actor, notFound, Problem } from '#contracts';
import { type ServiceSettings, SharedReads } from '#platform';
import { headerText, SETTINGS } from '../../infra/index.js';
import { ConfigCacheStore } from '../configuration/config-cache.store.js';
import { type Scope, SCOPES, type TenantConfig } from '../configuration/tenant-config.js';
import { PORTAL_TOKEN_PREFIX } from '../customers/portal-links.store.js';
import { hashKey, KeysStore } from '../keys/keys.store.js';
import { DASHBOARD_HEADER, SignInCookie } from '../sign-ins/sign-in-cookie.js';
import { TenantsStore } from '../tenants/tenants.store.js';
import type { Access, KeyHolder } from './access.js';
import { PortalGuard } from './portal-guard.js';

type Requirement = Exclude<Access['requires'], 'nothing'>;

export const ADMIN: Actor = { type: 'key', id: 'admin', name: 'admin' };

/**
 * A cached configuration is trusted for this long after the database last confirmed it. Otherwise an idle tenant's next
 * event could call a hook that was changed long ago.
 */
const TRUST_CACHE_MS = 1000;
const MAX_KNOWN_KEYS = 100_000;

export function unknownKey(): Problem {
  return new Problem('unauthorized', 'the API key is not known; it may have been revoked');
}

/** Finds who is calling, before the body is read. */
@Injectable()
export class Authenticator {
  private readonly adminHash: string;
  private readonly tenantByKey = new LRUCache<string, string>({
    maxSize: MAX_KNOWN_KEYS,
    sizeCalculation: (): number => 1,
  });
  // Requests are authenticated before they wait for a turn, so those of a crowd share their reads.
  private readonly configReads = new SharedReads<TenantConfig | undefined>();
  private readonly idReads = new SharedReads<string | undefined>();

  constructor(
    private readonly configs: ConfigCacheStore,
    private readonly keys: KeysStore,
    private readonly tenants: TenantsStore,
    private readonly cookie: SignInCookie,
    private readonly portals: PortalGuard,
    @Inject(SETTINGS) settings: ServiceSettings,
  ) {
    this.adminHash = hashKey(settings.adminKey);
  }

  /** Returns a promise only when it must ask the database. */
  authenticate(request: FastifyRequest, { requires, ingests }: Access): void | Promise<void> {
    if (requires === 'nothing') return;
    const { headers } = request;
    if (headers.authorization === undefined && headers[DASHBOARD_HEADER])
      return this.authenticateCookie(request, requires);
    // Comparing hashes, not keys, gives a timing attack nothing to learn.
    const key = apiKeyHeaderOf(request) ?? bearerOf(request);
    const hash = hashKey(key);
    if (key.startsWith(PORTAL_TOKEN_PREFIX) && hash !== this.adminHash) return this.authenticatePortal(request, hash);
    return this.authenticateKey(request, hash, requires, ingests);
  }

  /** The caller as the database has it now: after a long wait, or before an answer that no commit has checked. */
  async confirm(request: FastifyRequest): Promise<KeyHolder> {
    await this.authenticate(request, { requires: (request.routeOptions.config.access as Access).requires });
    return request.caller as KeyHolder;
  }

  private async authenticateCookie(request: FastifyRequest, requires: Requirement): Promise<void> {
    const hash = await this.cookie.findKeyHash(request.headers);
    if (!hash) throw new Problem('unauthorized', 'you are not signed in, or no longer; sign in again');
    return this.authenticateKey(request, hash, requires);
  }

  private async authenticatePortal(request: FastifyRequest, hash: string): Promise<void> {
    const portal = await this.portals.admit(request, hash);
    const config = await this.currentConfig(portal.tenantId);
    if (!config) throw unknownKey();
    const actor: Actor = { type: 'portal', id: portal.id, name: 'portal' };
    setCaller(request, { tenantId: config.tenantId, actor, scopes: [], config, portal, recheck(): void {} });
  }

  private authenticateKey(
    request: FastifyRequest,
    hash: string,
    requires: Requirement,
    ingests?: boolean,
  ): void | Promise<void> {
    if (hash === this.adminHash) return requires === 'admin' ? undefined : this.authenticateAdmin(request, requires);
    const tenantId = ingests ? this.tenantByKey.get(hash) : undefined;
    const cached = tenantId === undefined ? undefined : this.configs.cached(tenantId);
    if (cached?.keys.has(hash) && performance.now() - cached.confirmedAt < TRUST_CACHE_MS) {
      try {
        return setCaller(request, authorize(cached, hash, requires));
      } catch {
        // A refusal needs fresh data: another process may just have given the key its scope.
      }
    }
    return this.configForKey(hash).then((config) => setCaller(request, authorize(config, hash, requires)));
  }

  /** Authenticates a WebSocket's handshake, which does not pass through the routes. */
  async authenticateSocket(request: Pick<FastifyRequest, 'headers'>, scope: Scope): Promise<KeyHolder> {
    const hash = hashKey(bearerOf(request));
    if (hash === this.adminHash) throw new Problem('forbidden', `this needs a tenant's key with the scope ${scope}`);
    return authorize(await this.configForKey(hash), hash, [scope]);
  }

  private async configForKey(hash: string): Promise<TenantConfig | undefined> {
    const tenantId =
      this.tenantByKey.get(hash) ?? (await this.idReads.read(`key ${hash}`, () => this.keys.ownerOf(hash)));
    if (tenantId === undefined) return undefined;
    this.tenantByKey.set(hash, tenantId);
    return this.currentConfig(tenantId);
  }

  private currentConfig(tenantId: string): Promise<TenantConfig | undefined> {
    return this.configReads.read(tenantId, () => this.configs.current(tenantId));
  }

  private async authenticateAdmin(request: FastifyRequest, requires: Requirement): Promise<void> {
    const name = headerText(request, 'hookline-tenant');
    if (!name) {
      if (requires === 'key') return;
      throw new Problem(
        'tenant_required',
        "the admin key needs the header Hookline-Tenant: <id or externalId> here; or use a tenant's key",
      );
    }
    const tenantId = await this.idReads.read(`tenant ${name}`, async () => (await this.tenants.lookUp(name))?.id);
    const config = tenantId && (await this.currentConfig(tenantId));
    if (!config) throw notFound('tenant', name);
    request.caller = { tenantId: config.tenantId, actor: ADMIN, scopes: SCOPES, config, recheck(): void {} };
  }
}

function apiKeyHeaderOf(request: FastifyRequest): string | undefined {
  const mayUse = request.headers.authorization === undefined && request.routeOptions.config.access?.takesApiKeyHeader;
  return mayUse ? headerText(request, 'x-api-key') : undefined;
}

export function bearerOf({ headers }: Pick<FastifyRequest, 'headers'>): string {
  const key = /^bearer\s+(.+)$/i.exec(headers.authorization ?? '')?.[1];
  if (!key) throw new Problem('unauthorized', 'send an API key in the header Authorization: Bearer <key>');
  return key;
}

function authorize(config: TenantConfig | undefined, hash: string, requires: Requirement): KeyHolder {
  const key = config?.keys.get(hash);
  if (!config || !key) throw unknownKey();
  if (requires === 'admin') throw new Problem('forbidden', 'only the admin key may do this');
  if (requires !== 'key' && !requires.some((scope) => key.scopes.includes(scope))) {
    throw new Problem(
      'forbidden',
      `this needs a key with the scope ${requires.join(' or ')}; this one has ${key.scopes.join(', ')}`,
    );
  }
  const { actor, scopes } = key;
  return {
    tenantId: config.tenantId,
    actor,
    scopes,
    config,
    recheck: (newer): void => void authorize(newer, hash, requires),
  };
}

function setCaller(request: FastifyRequest, holder: KeyHolder): void {
  const named = headerText(request, 'hookline-tenant');
  if (named && named !== holder.tenantId && named !== holder.config.tenant.externalId) {
    throw new Problem(
      'forbidden',
      'only the admin key may act as another tenant; leave out the header Hookline-Tenant',
    );
  }
  request.caller = holder;
}
