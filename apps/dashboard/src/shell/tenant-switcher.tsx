import type { ReactNode } from 'react';
import { useLocation, useNavigate } from 'react-router';
import { useAction, useGet } from '../api/queries.js';
import { Choices } from '../ui/index.js';
import type { Tenant } from './me.js';
import { chooseTenant } from './visit.js';

/** It offers the newest 1,000. The Tenants page reaches the rest. */
export function TenantSwitcher({ current }: { current: Tenant }): ReactNode {
  const navigate = useNavigate();
  const { pathname } = useLocation();
  const listed = useGet('/v1/tenants', { query: { limit: 1000 } }).data?.items ?? [];
  const tenants: (Tenant & { externalId?: string | null })[] = listed.some(({ id }) => id === current.id)
    ? listed
    : [current, ...listed];
  const choose = useAction(async (id: string) => {
    // What the rest of the address names belongs to the tenant being left.
    await navigate(`/${pathname.split('/')[1]}`);
    await chooseTenant(id);
  });
  const uses = new Map<string, number>();
  for (const { name } of tenants) uses.set(name, (uses.get(name) ?? 0) + 1);
  const choices = tenants
    .map(({ id, name, externalId }) => ({
      value: id,
      label: uses.get(name) === 1 ? name : `${name} (${externalId ?? id.slice(-6)})`,
    }))
    .toSorted((a, b) => a.label.localeCompare(b.label));
  return (
    <select
      className="side-tenant"
      aria-label="Tenant"
      value={choose.isPending ? choose.variables : current.id}
      onChange={({ target }) => choose.mutate(target.value)}
    >
      <Choices choices={choices} />
    </select>
  );
}
