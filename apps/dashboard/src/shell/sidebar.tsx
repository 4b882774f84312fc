import { BookOpen, LogOut, Monitor, Moon, Sun } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'react-router';
import { MAX_PAGE, useAction, useGet } from '../api/queries.js';
import { Badge, Button, confirmDiscard, SelectOptions } from '../ui/index.js';
import { openTenant, signOut } from './auth.js';
import { type Tenant, useMe } from './me.js';
import { writeStorage } from './storage.js';

export function SidebarFooter(): ReactNode {
  const { admin, name, tenant } = useMe();
  const leave = useAction(() => signOut());
  const [who, where] = admin ? ['Admin', 'Every tenant'] : [name, tenant?.name];
  return (
    <div className="stack side-foot">
      <div className="bar">
        <a className="side-docs" href="/docs" target="_blank" rel="noreferrer">
          <BookOpen />
          API docs
        </a>
        <ThemeSwitcher />
      </div>
      <div className="bar">
        <p className="side-who">
          <strong className="truncate" title={who}>
            {who}
          </strong>
          <span className="muted truncate" title={where}>
            {where}
          </span>
        </p>
        <Button
          variant="ghost"
          icon={LogOut}
          aria-label="Sign out"
          busy={leave.isPending}
          onClick={() => void confirmDiscard().then((may) => may && leave.mutate())}
        />
      </div>
    </div>
  );
}

const THEMES = [
  { name: 'system', label: 'System theme', icon: Monitor },
  { name: 'light', label: 'Light theme', icon: Sun },
  { name: 'dark', label: 'Dark theme', icon: Moon },
];

/** public/theme.js applies the stored choice when a page loads. */
function ThemeSwitcher(): ReactNode {
  const [chosen, setChosen] = useState(document.documentElement.dataset.theme ?? 'system');
  const choose = (name: string): void => {
    document.documentElement.setAttribute('data-theme', name);
    writeStorage('localStorage', 'theme', name);
    setChosen(name);
  };
  return (
    <div className="themes" role="group" aria-label="Theme">
      {THEMES.map(({ name, label, icon }) => (
        <Button
          key={name}
          small
          variant="ghost"
          icon={icon}
          aria-label={label}
          aria-pressed={name === chosen}
          onClick={() => choose(name)}
        />
      ))}
    </div>
  );
}

/** Offers the newest 1,000 tenants. The rest are on the Tenants page. */
export function TenantSwitcher({ current }: { current: Tenant }): ReactNode {
  const { pathname } = useLocation();
  const listed = useGet('/v1/tenants', MAX_PAGE).data?.items ?? [];
  const tenants: (Tenant & { externalId?: string | null })[] = listed.some(({ id }) => id === current.id)
    ? listed
    : [current, ...listed];
  // Keep only the area: any id further along the path belongs to the tenant being left.
  const choose = (id: string): void =>
    void confirmDiscard().then((may) => may && openTenant(id, `/${pathname.split('/')[1]}`));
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
      <SelectOptions choices={choices} />
    </select>
  );
}

/** Each approval comes with its payload, so only a few are asked for. */
const MAX_COUNTED_APPROVALS = 9;
const REFRESH_MS = 10_000;

export function PendingApprovals(): ReactNode {
  const { data } = useGet(
    '/v1/approvals',
    { query: { status: 'pending', limit: MAX_COUNTED_APPROVALS } },
    { everyMs: REFRESH_MS },
  );
  if (!data?.items.length) return null;
  return (
    <Badge tone="warning">
      {data.nextCursor ? `${MAX_COUNTED_APPROVALS}+` : data.items.length}
      <span className="hidden-visually"> waiting</span>
    </Badge>
  );
}
