import { Cable } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { usePages } from '../../api/queries.js';
import { AddButton, EditButton, type SchemaFormOptions } from '../../schema-form/index.js';
import { Can } from '../../shell/me.js';
import { Badge, Card, type Column, ConfirmButton, Empty, PagedTable, Time } from '../../ui/index.js';
import { ConnectionsLayout } from './layout.js';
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
  { title: 'Actions', hideTitle: true, right: true, cell: (connection) => <Actions connection={connection} /> },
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
    <ConnectionsLayout
      actions={<AddButton noun="connection" {...FORM} save={(body) => call('post', '/v1/connections', { body })} />}
    >
      <Card flush>
        <PagedTable label="Connections" pages={pages} columns={COLUMNS} empty={empty} />
      </Card>
    </ConnectionsLayout>
  );
}

function Actions({ connection }: { connection: Connection }): ReactNode {
  const { id, name } = connection;
  const params = { path: { id } };
  return (
    <Can scope="manage">
      <div className="row">
        <TestButton small name={name} test={() => call('post', '/v1/connections/{id}/test', { params })} />
        <EditButton
          small
          {...FORM}
          stored={connection}
          save={(body) => call('patch', '/v1/connections/{id}', { params, body })}
        />
        <ConfirmButton
          small
          label="Delete"
          title={`Delete ${name}?`}
          done="Connection deleted"
          act={() => call('delete', '/v1/connections/{id}', { params })}
        >
          Its stored key and headers go with it. A connection that is in use cannot be deleted.
        </ConfirmButton>
      </div>
    </Can>
  );
}
