import type { ReactNode } from 'react';
import { Page, Tabs } from '../../ui/index.js';

const TABS = [
  { to: '/settings', label: 'General' },
  { to: '/settings/keys', label: 'Keys' },
  { to: '/settings/changes', label: 'Changes' },
];

export function SettingsLayout({ actions, children }: { actions?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Page title="Settings" description="This tenant's limits and keys, and who changed what." actions={actions}>
      <Tabs label="Settings" tabs={TABS} />
      {children}
    </Page>
  );
}
