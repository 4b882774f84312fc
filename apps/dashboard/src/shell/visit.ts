import { useSyncExternalStore } from 'react';
import { ApiError, call, refusals, requestHeaders } from '../api/client.js';
import { queryClient } from '../api/queries.js';
import { toast } from '../ui/toast.js';
import type { Me } from './me.js';
import { store, stored } from './storage.js';

export type Visit =
  | { state: 'loading' }
  | { state: 'failed'; error: Error }
  | { state: 'out'; notice?: string }
  | { state: 'in'; me: Me };

const listeners = new Set<() => void>();
/** Tabs share the cookie, so each must learn when another has changed it. */
const otherTabs = new BroadcastChannel('sign-in');
let visit: Visit = { state: 'loading' };
/** Of tenants. Only the latest counts, whichever is answered last. */
let choices = 0;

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
  if (whoOf(next) !== whoOf(visit)) queryClient.clear();
  visit = next;
  for (const listener of listeners) listener();
}

/** Each tab keeps its own tenant. A new tab starts with the one chosen last. */
function rememberTenant(id: string | undefined): void {
  store('sessionStorage', 'tenant', id);
  store('localStorage', 'tenant', id);
}

const meIn = (tenantId: string | undefined): Promise<Me> =>
  call('get', '/v1/me', { headers: { 'hookline-tenant': tenantId ?? null } });

async function adminInFirstTenant(): Promise<Me> {
  // The list has the newest first.
  const { items } = await call('get', '/v1/tenants', { params: { query: { limit: 1000 } } });
  return meIn(items.at(-1)?.id);
}

async function adminInLastChosen(): Promise<Me> {
  const id = stored('sessionStorage', 'tenant') ?? stored('localStorage', 'tenant');
  try {
    if (id) return await meIn(id);
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 404)) throw error;
    rememberTenant(undefined);
  }
  return adminInFirstTenant();
}

/** Asks the server who is signed in. */
export async function resume(notice?: string): Promise<void> {
  try {
    // Asked first, because a browser reports each 401 as an error.
    if (!(await call('get', '/v1/sign-in')).signedIn) return show({ state: 'out', notice });
    const me = await meIn(undefined);
    show({ state: 'in', me: me.admin ? await adminInLastChosen() : me });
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

export async function signOut(): Promise<void> {
  await call('delete', '/v1/sign-in');
  rememberTenant(undefined);
  otherTabs.postMessage('changed');
  show({ state: 'out' });
}

/** For the admin. With no id, as after deleting the chosen one, it is the first tenant. */
export async function chooseTenant(id: string | undefined): Promise<void> {
  const turn = ++choices;
  if (!id) rememberTenant(undefined);
  const me = await (id ? meIn(id) : adminInFirstTenant());
  if (turn === choices && visit.state === 'in') show({ state: 'in', me });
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
  otherTabs.addEventListener('message', () => {
    show({ state: 'loading' });
    void resume();
  });
  // A link pasted into a tab that is at /sign-in loads no page.
  addEventListener('hashchange', () => location.pathname === '/sign-in' && enter());
  enter();
}
