import { Bot, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { usePages } from '../../api/queries.js';
import { Can } from '../../shell/me.js';
import { Empty, LinkButton, Page, TableCard, Time } from '../../ui/index.js';
import { AGENTS_TABS } from './layout.js';

export function AgentList(): ReactNode {
  const pages = usePages('/v1/agents');
  const add = (label: string): ReactNode => (
    <Can scope="manage">
      <LinkButton to="/agents/new" variant="primary" icon={Plus}>
        {label}
      </LinkButton>
    </Can>
  );
  return (
    <Page
      tabs={AGENTS_TABS}
      title="Agents"
      description="A model with instructions and tools. Every step passes your hooks."
      actions={add('New agent')}
    >
      <TableCard
        label="Agents"
        pages={pages}
        to={({ id }) => `/agents/${id}`}
        columns={[
          { title: 'Name', cell: ({ name }) => name },
          { title: 'Model', cell: ({ model }) => <code>{model}</code> },
          { title: 'Connection', secondary: true, cell: ({ connection }) => connection },
          {
            title: 'Tools',
            grow: true,
            secondary: true,
            cell: ({ tools }) => <span className="muted">{tools.join(', ') || 'None'}</span>,
          },
          { title: 'Changed', right: true, secondary: true, cell: ({ updatedAt }) => <Time value={updatedAt} /> },
        ]}
        empty={
          <Empty title="No agents yet" icon={Bot} action={add('Set up an agent')}>
            Choose a model and its tools, then chat with it here.
          </Empty>
        }
      />
    </Page>
  );
}
