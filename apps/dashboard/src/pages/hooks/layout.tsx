import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useGet } from '../../api/queries.js';
import { Can } from '../../shell/me.js';
import { Callout, LinkButton, Page } from '../../ui/index.js';

const TABS = [
  { to: '/hooks', label: 'All hooks' },
  { to: '/hooks/chain', label: 'Running order' },
];

export function NewHookButton(): ReactNode {
  return (
    <Can scope="manage">
      <LinkButton variant="primary" icon={Plus} to="/hooks/new">
        New hook
      </LinkButton>
    </Can>
  );
}

export function HooksOffWarning(): ReactNode {
  return (
    useGet('/v1/settings').data?.hooksEnabled === false && (
      <Callout tone="warning">
        Hooks are switched off in the <Link to="/settings">settings</Link>, so none of them runs.
      </Callout>
    )
  );
}

export function HooksLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <Page
      title="Hooks"
      description="What checks, changes and receives your events."
      actions={<NewHookButton />}
      tabs={{ label: 'Hooks', tabs: TABS }}
    >
      <HooksOffWarning />
      {children}
    </Page>
  );
}
