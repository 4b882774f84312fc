import type { ReactNode } from 'react';
import { Page, Tabs } from '../../ui/index.js';

const TABS = [
  { to: '/connections', label: 'Services' },
  { to: '/connections/tools', label: 'HTTP tools' },
  { to: '/connections/catalog', label: 'Tool catalog' },
];

export function ConnectionsLayout({ actions, children }: { actions?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Page title="Connections" description="The models, memory and tools that hooks and agents use." actions={actions}>
      <Tabs label="Connections" tabs={TABS} />
      {children}
    </Page>
  );
}
