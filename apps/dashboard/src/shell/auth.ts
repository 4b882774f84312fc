// Tracks who is signed in, and in which tenant. Signing in trades a key or a one-time link for a cookie, which all tabs
// share. The tenant is part of the URL. A tenant's key can open only its own; the admin can open any, and names it in a
// header of each request. Cached queries are dropped whenever the tenant or the role changes.

import { call, hasStatus, authEvents, requestHeaders } from '../api/client.js';
import { MAX_PAGE, queryClient } from '../api/queries.js';
import { createStore, useStore } from '../ui/store.js';
import { toast } from '../ui/toast.js';
import { loadPage } from '../ui/unsaved.js';
import type { Me } from './me.js';
import { clearDrafts, readStorage, writeStorage } from './storage.js';
import { putTenantInUrl, tenantBasePath, tenantIdInUrl } from './tenant-url.js';

type AuthState =
  | { state: 'loading' }
  | { state: 'failed'; error: Error }
  | { state: 'signedOut'; notice?: string }
  /** The URL names a tenant that this sign-in cannot open. */
  | { state: 'wrongTenant'; me: Me }
  | { state: 'signedIn'; me: Me };

/** Tabs share the cookie, so each must learn when another has changed it. */
const otherTabs = new BroadcastChannel('sign-in');
const auth = createStore<AuthState>({ state: 'loading' });

export function useAuthState(): AuthState {
  return useStore(auth);
}

const identityKey = (each: AuthState): string | false =>
  each.state === 'signedIn' && `${each.me.admin} ${each.me.tenant?.id}`;

function setAuthState(next: AuthState): void {
  const tenant = next.state === 'signedIn' && next.me.admin ? next.me.tenant : null;
  if (tenant) {
    requestHeaders['hookline-tenant'] = tenant.id;
    rememberTenant(tenant.id);
  } else delete requestHeaders['hookline-tenant'];
  if (next.state === 'signedIn') putTenantInUrl(next.me.tenant?.id);
  if (identityKey(next) !== identityKey(auth.get())) queryClient.clear();
  auth.set(next);
}

/** For the admin, a URL that names no tenant opens the one that was open last. */
function rememberTenant(id: string | undefined): void {
  writeStorage('localStorage', 'tenant', id);
}

const fetchMe = (tenantId: string | undefined): Promise<Me> =>
  call('get', '/v1/me', { headers: { 'hookline-tenant': tenantId ?? null } });

async function fetchAdminInFirstTenant(): Promise<Me> {
  // The list has the newest first.
  const { items } = await call('get', '/v1/tenants', { params: MAX_PAGE });
  return fetchMe(items.at(-1)?.id);
}

async function findAdminInTenant(tenantId: string): Promise<Me | undefined> {
  try {
    return await fetchMe(tenantId);
  } catch (error) {
    if (hasStatus(error, 404)) return undefined;
    throw error;
  }
}

async function resolveAuthState(me: Me): Promise<AuthState> {
  const named = tenantIdInUrl();
  if (!me.admin) return { state: !named || named === me.tenant?.id ? 'signedIn' : 'wrongTenant', me };
  const id = named ?? readStorage('localStorage', 'tenant');
  const found = id && (await findAdminInTenant(id));
  if (found) return { state: 'signedIn', me: found };
  return named ? { state: 'wrongTenant', me } : { state: 'signedIn', me: await fetchAdminInFirstTenant() };
}

/** Asks the server who is signed in. */
export async function refreshAuth(notice?: string): Promise<void> {
  try {
    // Checked before /v1/me, because a browser logs each 401 as an error.
    if (!(await call('get', '/v1/sign-in')).signedIn) return setAuthState({ state: 'signedOut', notice });
    setAuthState(await resolveAuthState(await fetchMe(undefined)));
    if (notice) toast(notice, 'danger');
  } catch (error) {
    if (auth.get().state !== 'signedIn') setAuthState({ state: 'failed', error: error as Error });
  }
}

export async function signIn(body: { apiKey: string } | { token: string }, tenantId?: string): Promise<void> {
  await call('post', '/v1/sign-in', { body });
  if (tenantId) rememberTenant(tenantId);
  otherTabs.postMessage('changed');
  await refreshAuth();
  if (auth.get().state === 'signedOut')
    throw new Error('The browser did not keep the cookie. Allow cookies for this site.');
}

/** Loads `address` afterwards, so that nothing of the sign-in stays in the tab. */
export async function signOut(address = '/'): Promise<void> {
  await call('delete', '/v1/sign-in');
  rememberTenant(undefined);
  clearDrafts();
  otherTabs.postMessage('signed-out');
  loadPage(address);
}

/**
 * Switches the admin to a tenant; without an id, as after deleting the open one, to the first tenant. The page is
 * reloaded, so no request, response or draft of one tenant can end up in another.
 */
export function openTenant(id: string | undefined, path = ''): void {
  if (!id) rememberTenant(undefined);
  setAuthState({ state: 'loading' });
  loadPage(tenantBasePath(id) + path);
}

/** Reads the one-time token from the URL, and removes it from there and so from the history. */
function takeSignInLink(): { token: string; tenantId?: string } | undefined {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const token = fragment.get('token');
  if (location.pathname !== '/sign-in' || !token) return undefined;
  history.replaceState(null, '', '/sign-in');
  return { token, tenantId: fragment.get('tenant') ?? undefined };
}

function authenticate(): void {
  const link = takeSignInLink();
  if (link) signIn({ token: link.token }, link.tenantId).catch((error: Error) => refreshAuth(error.message));
  else void refreshAuth();
}

export function startAuth(): void {
  authEvents.addEventListener('signed-out', () => {
    if (auth.get().state === 'signedIn')
      setAuthState({ state: 'signedOut', notice: 'Your sign-in has ended. Sign in again to go on.' });
  });
  otherTabs.addEventListener('message', ({ data }) => {
    if (data === 'signed-out') {
      clearDrafts();
      return location.reload();
    }
    setAuthState({ state: 'loading' });
    void refreshAuth();
  });
  // A page restored from the back/forward cache would show a sign-in that may have ended.
  addEventListener('pageshow', ({ persisted }) => persisted && location.reload());
  // Pasting a link into a tab that is already at /sign-in changes only the fragment, and loads no page.
  addEventListener('hashchange', () => location.pathname === '/sign-in' && authenticate());
  authenticate();
}
