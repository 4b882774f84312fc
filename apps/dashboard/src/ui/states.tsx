import { CircleAlert, Inbox, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button.js';
import { sentenceCase } from './format.js';
import { Callout } from './layout.js';

export function Loading(): ReactNode {
  return (
    <div className="skeleton" role="status" aria-label="Loading">
      {Array.from({ length: 4 }, (_, row) => (
        <span key={row} />
      ))}
    </div>
  );
}

interface EmptyProps {
  title: string;
  icon?: LucideIcon;
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ title, icon: Icon = Inbox, action, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <Icon />
      <strong>{title}</strong>
      {children && <p className="muted">{children}</p>}
      {action}
    </div>
  );
}

export function LoadError({ error, retry }: { error: Error; retry: () => unknown }): ReactNode {
  return (
    <div role="alert">
      <Empty title="This could not be loaded" icon={CircleAlert} action={<Button onClick={retry}>Try again</Button>}>
        {sentenceCase(error.message)}
      </Empty>
    </div>
  );
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: Error | null; refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

/** Renders its children once the data has loaded, and keeps them if a later refetch fails. */
export function Loaded<Data>({ query: { data, error, refetch }, children }: LoadedProps<Data>): ReactNode {
  if (data === undefined) return error ? <LoadError error={error} retry={() => refetch()} /> : <Loading />;
  return (
    <>
      {error && <Callout tone="warning">This may be out of date. {sentenceCase(error.message)}</Callout>}
      {children(data)}
    </>
  );
}
