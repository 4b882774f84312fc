import type { ReactNode } from 'react';
import { Page, Tabs } from '../../ui/index.js';

const TABS = [
  { to: '/channels', label: 'Channels' },
  { to: '/channels/commands', label: 'Commands' },
];

export function ChannelsLayout({ actions, children }: { actions: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Page
      title="Channels"
      description="Your bots on chat platforms, and the commands that they answer."
      actions={actions}
    >
      <Tabs label="Channels and commands" tabs={TABS} />
      {children}
    </Page>
  );
}
