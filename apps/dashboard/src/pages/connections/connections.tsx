import { Cable } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { call } from '../../api/client.js';
import { usePages } from '../../api/queries.js';
import { AddButton } from '../../schema-form/index.js';
import { actionsColumn } from '../../shared/resource-actions.js';
import { Badge, type Column, Empty, Page, TableCard, Time } from '../../ui/index.js';
import { BaseUrl, type Connection, CONNECTION_FORM, ConnectionActions } from './connection-parts.js';
import { CONNECTIONS_PAGE } from './layout.js';
import { isProxyKind } from './proxy-snippets.js';

const COLUMNS: Column<Connection>[] = [
  { title: 'Name', cell: ({ name }) => name },
  { title: 'Kind', secondary: true, cell: ({ kind }) => <Badge>{kind}</Badge> },
  {
    title: 'Address',
    grow: true,
    secondary: true,
    cell: (connection) => <BaseUrl connection={connection} />,
  },
  {
    title: 'API key',
    secondary: true,
    cell: ({ apiKey }) => (apiKey ? 'Stored' : <span className="muted">None</span>),
  },
  {
    title: 'Proxy',
    secondary: true,
    cell: ({ id, kind }) => isProxyKind(kind) && <Link to={`/connections/${id}`}>Point an app at it</Link>,
  },
  { title: 'Changed', secondary: true, cell: ({ updatedAt }) => <Time value={updatedAt} /> },
  actionsColumn((connection) => <ConnectionActions inRow connection={connection} />),
];

export function Connections(): ReactNode {
  const pages = usePages('/v1/connections');
  const empty = (
    <Empty title="No connections yet" icon={Cable}>
      Add the address and key of a model service, OpenViking or an MCP server. Hooks and agents then refer to it by
      name, and an app that you point at it passes your hooks.
    </Empty>
  );
  return (
    <Page
      {...CONNECTIONS_PAGE}
      actions={
        <AddButton noun="connection" {...CONNECTION_FORM} save={(body) => call('post', '/v1/connections', { body })} />
      }
    >
      <TableCard
        label="Connections"
        pages={pages}
        columns={COLUMNS}
        to={({ id }) => `/connections/${id}`}
        empty={empty}
      />
    </Page>
  );
}
