import { BookOpen, ChevronLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { Badge, Empty, Status } from '../ui/index.js';
import { type Endpoint, useCustomer } from './customer.js';

interface HeadingProps {
  title: string;
  back: { to: string; label: string };
  badge?: ReactNode;
  description?: string | null;
  actions?: ReactNode;
}

export function Heading({ title, back, badge, description, actions }: HeadingProps): ReactNode {
  return (
    <header className="row page-head customer-head">
      <div>
        <Link className="back" to={useCustomer().base + back.to}>
          <ChevronLeft />
          {back.label}
        </Link>
        <div className="row">
          <h2>{title}</h2>
          {badge}
        </div>
        {description && <p className="muted">{description}</p>}
      </div>
      {actions && <div className="row">{actions}</div>}
    </header>
  );
}

export function EndpointStatus({
  endpoint: { enabled, paused, disabledReason, health },
}: {
  endpoint: Endpoint;
}): ReactNode {
  if (!enabled) return <Badge tone={disabledReason ? 'danger' : 'neutral'}>disabled</Badge>;
  if (paused) return <Status value="paused" />;
  return <Status value={health.failingSince ? 'failing' : 'active'} />;
}

export function NoTypes({ isSearching }: { isSearching: boolean }): ReactNode {
  return (
    <Empty title={isSearching ? 'No event type matches' : 'No event types yet'} icon={BookOpen}>
      {isSearching ? 'Try fewer or other words.' : 'They are listed here as soon as they are published.'}
    </Empty>
  );
}

export function TypeSearch({ value, onChange }: { value: string; onChange: (value: string) => void }): ReactNode {
  return (
    <input
      type="search"
      aria-label="Search event types"
      placeholder="Search event types"
      value={value}
      onChange={({ target }) => onChange(target.value)}
      // In a form, Enter would save it.
      onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
    />
  );
}
