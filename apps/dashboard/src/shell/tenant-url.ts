const TENANT_PREFIX = /^\/t\/([\w-]+)(?=\/|$)/;

/** Every page of a tenant lies below this path. It is the router's basename, so links need not mention it. */
export function tenantBasePath(tenantId: string | undefined): string {
  return tenantId ? `/t/${tenantId}` : '';
}

export function tenantIdInUrl(): string | undefined {
  return TENANT_PREFIX.exec(location.pathname)?.[1];
}

/** Adds the tenant to a URL that names none, such as one that was typed. */
export function putTenantInUrl(tenantId: string | undefined): void {
  const { pathname, search, hash } = location;
  const page = pathname.replace(TENANT_PREFIX, '').replace(/^\/(sign-in)?$/, '');
  history.replaceState(history.state, '', (tenantBasePath(tenantId) + page || '/') + search + hash);
}
