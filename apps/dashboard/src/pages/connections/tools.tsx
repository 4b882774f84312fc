import { Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { usePages } from '../../api/queries.js';
import { AddButton, EditButton, HIDDEN, type SchemaFormOptions } from '../../schema-form/index.js';
import { Can } from '../../shell/me.js';
import { Card, type Column, ConfirmButton, Empty, PagedTable } from '../../ui/index.js';
import { AccessBadge } from './catalog.js';
import { ConnectionsLayout } from './layout.js';

type Tool = Schemas['Tool'];

const FORM: SchemaFormOptions = {
  schema: 'CreateTool',
  order: ['name', 'description', 'url', 'inputSchema', 'readOnly'],
  fields: { inputSchema: { placeholder: '{ "type": "object", "properties": { "id": { "type": "string" } } }' } },
};

const COLUMNS: Column<Tool>[] = [
  { title: 'Name', cell: ({ name }) => <code>{name}</code> },
  { title: 'Description', grow: true, secondary: true, cell: ({ description }) => description },
  { title: 'URL', secondary: true, cell: ({ url }) => <code title={url}>{URL.parse(url)?.host ?? url}</code> },
  { title: 'Access', secondary: true, cell: ({ readOnly }) => <AccessBadge readOnly={readOnly} /> },
  { title: 'Actions', hideTitle: true, right: true, cell: (tool) => <Actions tool={tool} /> },
];

export function Tools(): ReactNode {
  const pages = usePages('/v1/tools');
  const add = (
    <AddButton
      noun="tool"
      {...FORM}
      save={(body) => call('post', '/v1/tools', { body })}
      secret={{ label: 'signing secret', of: ({ secret }) => secret }}
    />
  );
  const empty = (
    <Empty title="No HTTP tools yet" icon={Wrench}>
      Add an address of yours that agents may call. Each call is posted to it, signed.
    </Empty>
  );
  return (
    <ConnectionsLayout actions={add}>
      <Card flush>
        <PagedTable label="HTTP tools" pages={pages} columns={COLUMNS} empty={empty} />
      </Card>
    </ConnectionsLayout>
  );
}

function Actions({ tool }: { tool: Tool }): ReactNode {
  const params = { path: { id: tool.id } };
  return (
    <Can scope="manage">
      <div className="row">
        <EditButton
          small
          {...FORM}
          stored={tool}
          save={(body) => call('patch', '/v1/tools/{id}', { params, body })}
          secret={{ label: 'signing secret', of: ({ secret }) => (secret === HIDDEN ? undefined : secret) }}
        />
        <ConfirmButton
          small
          label="Delete"
          title={`Delete ${tool.name}?`}
          done="Tool deleted"
          act={() => call('delete', '/v1/tools/{id}', { params })}
        >
          Agents can no longer call it.
        </ConfirmButton>
      </div>
    </Can>
  );
}
