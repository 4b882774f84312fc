import type { ReactNode } from 'react';
import { useLocation } from 'react-router';
import { useGet } from '../api/queries.js';
import { Choices, mayDiscard } from '../ui/index.js';
import type { Tenant } from './me.js';
import { openTenant } from './visit.js';

/** It offers the newest 1,000. The Tenants page reaches the rest. */
export function TenantSwitcher({ current }: { current: Tenant }): ReactNode {
  const { pathname } = useLocation();
  const listed = useGet('/v1/tenants', { query: { limit: 1000 } }).data?.items ?? [];
  const tenants: (Tenant & { externalId?: string | null })[] = listed.some(({ id }) => id === current.id)
    ? listed
    : [current, ...listed];
  // What the rest of the address names belongs to the tenant being left.
  const choose = (id: string): void =>
    void mayDiscard().then((may) => may && openTenant(id, `/${pathname.split('/')[1]}`));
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
      value={current.id}
      onChange={({ target }) => choose(target.value)}
    >
      <Choices choices={choices} />
    </select>
  );
}
