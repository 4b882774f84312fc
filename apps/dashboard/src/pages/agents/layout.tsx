import type { ReactNode } from 'react';
import { Page, Tabs } from '../../ui/index.js';

const TABS = [
  { to: '/agents', label: 'Agents' },
  { to: '/agents/runs', label: 'Runs' },
  { to: '/agents/memories', label: 'Memories' },
  { to: '/agents/schedules', label: 'Schedules' },
];

interface AgentsLayoutProps {
  title: string;
  description: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function AgentsLayout({ children, ...page }: AgentsLayoutProps): ReactNode {
  return (
    <Page {...page}>
      <Tabs label="Agents" tabs={TABS} />
      {children}
    </Page>
  );
}
