import { Cable } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { usePages } from '../../api/queries.js';
import { AddButton, EditButton, type SchemaFormOptions } from '../../schema-form/index.js';
import { actionsColumn, DeleteButton } from '../../shared/resource-actions.js';
import { Badge, type Column, Empty, Page, TableCard, Time } from '../../ui/index.js';
import { CONNECTIONS_PAGE } from './layout.js';
import { TestButton } from '../../shared/test-button.js';

type Connection = Schemas['Connection'];

const FORM: SchemaFormOptions = {
  schema: 'CreateConnection',
  order: ['name', 'kind', 'baseUrl', 'apiKey'],
  fields: {
    baseUrl: { hint: "What the service's own SDK takes. For Anthropic's or OpenAI's own service, leave it empty." },
    apiKey: { hint: 'Stored encrypted, and never shown again.' },
    timeoutMs: { label: 'Time limit of a tool call', placeholder: 'e.g. 10 min', onlyFor: 'mcp' },
    idleTimeoutMs: { label: 'Time limit without progress', onlyFor: 'mcp' },
  },
};

const COLUMNS: Column<Connection>[] = [
  { title: 'Name', cell: ({ name }) => <strong>{name}</strong> },
  { title: 'Kind', secondary: true, cell: ({ kind }) => <Badge>{kind}</Badge> },
  {
    title: 'Address',
    grow: true,
    secondary: true,
    cell: ({ baseUrl }) => (baseUrl ? <code>{baseUrl}</code> : <span className="muted">The maker's own</span>),
  },
  {
    title: 'API key',
    secondary: true,
    cell: ({ apiKey }) => (apiKey ? 'Stored' : <span className="muted">None</span>),
  },
  { title: 'Changed', secondary: true, cell: ({ updatedAt }) => <Time value={updatedAt} /> },
  actionsColumn(renderActions),
];

export function Connections(): ReactNode {
  const pages = usePages('/v1/connections');
  const empty = (
    <Empty title="No connections yet" icon={Cable}>
      Add the address and key of a model service, OpenViking or an MCP server. Hooks and agents then refer to it by
      name.
    </Empty>
  );
  return (
    <Page
      {...CONNECTIONS_PAGE}
      actions={<AddButton noun="connection" {...FORM} save={(body) => call('post', '/v1/connections', { body })} />}
    >
      <TableCard label="Connections" pages={pages} columns={COLUMNS} empty={empty} />
    </Page>
  );
}

function renderActions(connection: Connection): ReactNode {
  const { id, name } = connection;
  const params = { path: { id } };
  return (
    <>
      <TestButton small name={name} test={() => call('post', '/v1/connections/{id}/test', { params })} />
      <EditButton
        small
        {...FORM}
        stored={connection}
        save={(body) => call('patch', '/v1/connections/{id}', { params, body })}
      />
      <DeleteButton noun="connection" name={name} path="/v1/connections/{id}" id={id}>
        Its stored key and headers go with it. A connection that is in use cannot be deleted.
      </DeleteButton>
    </>
  );
}
