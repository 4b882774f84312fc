import { ChevronLeft } from 'lucide-react';
import { Fragment, type ComponentProps, type ReactNode } from 'react';
import { Link, NavLink } from 'react-router';
import type { Tone } from './badge.js';
import { sentenceCase } from './format.js';

interface PageProps {
  title: string;
  description?: ReactNode;
  /** Beside the title. */
  badges?: ReactNode;
  actions?: ReactNode;
  back?: { to: string; label: string };
  tabs?: ComponentProps<typeof Tabs>;
  children: ReactNode;
}

export function Page({ title, description, badges, actions, back, tabs, children }: PageProps): ReactNode {
  return (
    <div className="stack page">
      <title>{`${title} · Hookline`}</title>
      <header className="row page-head">
        <div>
          {back && (
            <Link className="back" to={back.to}>
              <ChevronLeft />
              {back.label}
            </Link>
          )}
          <div className="row">
            <h1>{title}</h1>
            {badges}
          </div>
          {description && <p className="muted">{description}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {tabs && <Tabs {...tabs} />}
      {children}
    </div>
  );
}

export interface CardProps {
  title?: string;
  description?: ReactNode;
  actions?: ReactNode;
  /** No padding, for a table that reaches the edges. */
  flush?: boolean;
  children: ReactNode;
}

export function Card({ title, description, actions, flush, children }: CardProps): ReactNode {
  return (
    <section className="card">
      {title && (
        <header className="row card-head">
          <div>
            <h2>{title}</h2>
            {description && <p className="muted">{description}</p>}
          </div>
          {actions && <div className="row">{actions}</div>}
        </header>
      )}
      {flush ? children : <div className="card-body stack">{children}</div>}
    </section>
  );
}

/** Names and values. One whose value is null, undefined or false is left out. */
export function DescriptionList({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  const given = Object.entries(facts).filter(([, value]) => value != null && value !== false);
  return (
    <dl className="facts">
      {given.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

type FactsCardProps = Pick<CardProps, 'title' | 'description'> & { facts: Record<string, ReactNode> };

export function FactsCard({ title = 'Details', description, facts }: FactsCardProps): ReactNode {
  return (
    <Card title={title} description={description}>
      <DescriptionList facts={facts} />
    </Card>
  );
}

/** Each tab is a route, so the URL keeps the choice. */
export function Tabs({ label, tabs }: { label: string; tabs: { to: string; label: string }[] }): ReactNode {
  return (
    <nav className="tabs" aria-label={label}>
      {tabs.map((tab) => (
        <NavLink key={tab.to} to={tab.to} end>
          {tab.label}
        </NavLink>
      ))}
    </nav>
  );
}

export function Callout({ tone = 'info', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <div className="callout" data-tone={tone} role={tone === 'danger' ? 'alert' : undefined}>
      {children}
    </div>
  );
}

export function Warnings({ warnings = [] }: { warnings?: readonly string[] }): ReactNode {
  return warnings.map((warning) => (
    <Callout key={warning} tone="warning">
      {sentenceCase(warning)}
    </Callout>
  ));
}
