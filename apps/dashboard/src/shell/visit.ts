import { useSyncExternalStore } from 'react';
import { call, hasStatus, refusals, requestHeaders } from '../api/client.js';
import { queryClient } from '../api/queries.js';
import { toast } from '../ui/toast.js';
import { leaveFor } from '../ui/unsaved.js';
import { baseOf, nameTenantInAddress, tenantInAddress } from './address.js';
import type { Me } from './me.js';
import { clearDrafts, store, stored } from './storage.js';

export type Visit =
  | { state: 'loading' }
  | { state: 'failed'; error: Error }
  | { state: 'out'; notice?: string }
  /** The address names a tenant that this sign-in cannot open. */
  | { state: 'elsewhere'; me: Me }
  | { state: 'in'; me: Me };

const listeners = new Set<() => void>();
/** Tabs share the cookie, so each must learn when another has changed it. */
const otherTabs = new BroadcastChannel('sign-in');
let visit: Visit = { state: 'loading' };

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useVisit(): Visit {
  return useSyncExternalStore(subscribe, () => visit);
}

const whoOf = (each: Visit): string | false => each.state === 'in' && `${each.me.admin} ${each.me.tenant?.id}`;

function show(next: Visit): void {
  const tenant = next.state === 'in' && next.me.admin ? next.me.tenant : null;
  if (tenant) {
    requestHeaders['hookline-tenant'] = tenant.id;
    rememberTenant(tenant.id);
  } else delete requestHeaders['hookline-tenant'];
  if (next.state === 'in') nameTenantInAddress(next.me.tenant?.id);
  if (whoOf(next) !== whoOf(visit)) queryClient.clear();
  visit = next;
  for (const listener of listeners) listener();
}

/** For the admin, an address that names no tenant opens in the one that was open last. */
function rememberTenant(id: string | undefined): void {
  store('localStorage', 'tenant', id);
}

const meIn = (tenantId: string | undefined): Promise<Me> =>
  call('get', '/v1/me', { headers: { 'hookline-tenant': tenantId ?? null } });

async function adminInFirstTenant(): Promise<Me> {
  // The list has the newest first.
  const { items } = await call('get', '/v1/tenants', { params: { query: { limit: 1000 } } });
  return meIn(items.at(-1)?.id);
}

async function adminIn(tenantId: string): Promise<Me | undefined> {
  try {
    return await meIn(tenantId);
  } catch (error) {
    if (hasStatus(error, 404)) return undefined;
    throw error;
  }
}

async function visitOf(me: Me): Promise<Visit> {
  const named = tenantInAddress();
  if (!me.admin) return { state: !named || named === me.tenant?.id ? 'in' : 'elsewhere', me };
  const id = named ?? stored('localStorage', 'tenant');
  const found = id && (await adminIn(id));
  if (found) return { state: 'in', me: found };
  return named ? { state: 'elsewhere', me } : { state: 'in', me: await adminInFirstTenant() };
}

/** Asks the server who is signed in. */
export async function resume(notice?: string): Promise<void> {
  try {
    // Asked first, because a browser reports each 401 as an error.
    if (!(await call('get', '/v1/sign-in')).signedIn) return show({ state: 'out', notice });
    show(await visitOf(await meIn(undefined)));
    if (notice) toast(notice, 'danger');
  } catch (error) {
    if (visit.state !== 'in') show({ state: 'failed', error: error as Error });
  }
}

export async function signIn(body: { apiKey: string } | { token: string }, tenantId?: string): Promise<void> {
  await call('post', '/v1/sign-in', { body });
  if (tenantId) rememberTenant(tenantId);
  otherTabs.postMessage('changed');
  await resume();
  if (visit.state === 'out') throw new Error('The browser did not keep the cookie. Allow cookies for this site.');
}

/** Loads `address` afterwards, so that nothing of the sign-in stays in the tab. */
export async function signOut(address = '/'): Promise<void> {
  await call('delete', '/v1/sign-in');
  rememberTenant(undefined);
  clearDrafts();
  otherTabs.postMessage('signed-out');
  leaveFor(address);
}

/**
 * For the admin. With no id, as after deleting the open one, it is the first tenant. The page is loaded anew, so no
 * request, answer or draft of one tenant can end up in another.
 */
export function openTenant(id: string | undefined, path = ''): void {
  if (!id) rememberTenant(undefined);
  show({ state: 'loading' });
  leaveFor(baseOf(id) + path);
}

/** Takes the one-time link out of the address, and so out of the history. */
function takeLink(): { token: string; tenantId?: string } | undefined {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const token = fragment.get('token');
  if (location.pathname !== '/sign-in' || !token) return undefined;
  history.replaceState(null, '', '/sign-in');
  return { token, tenantId: fragment.get('tenant') ?? undefined };
}

function enter(): void {
  const link = takeLink();
  if (link) signIn({ token: link.token }, link.tenantId).catch((error: Error) => resume(error.message));
  else void resume();
}

export function beginVisit(): void {
  refusals.addEventListener('signed-out', () => {
    if (visit.state === 'in') show({ state: 'out', notice: 'Your sign-in has ended. Sign in again to go on.' });
  });
  otherTabs.addEventListener('message', ({ data }) => {
    if (data === 'signed-out') {
      clearDrafts();
      return location.reload();
    }
    show({ state: 'loading' });
    void resume();
  });
  // A page that Back brings out of the browser's memory shows what was true when it was left.
  addEventListener('pageshow', ({ persisted }) => persisted && location.reload());
  // A link pasted into a tab that is at /sign-in loads no page.
  addEventListener('hashchange', () => location.pathname === '/sign-in' && enter());
  enter();
}
