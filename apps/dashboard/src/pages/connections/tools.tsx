import { Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { usePages } from '../../api/queries.js';
import { AddButton, EditButton, HIDDEN, type SchemaFormOptions } from '../../schema-form/index.js';
import { Can } from '../../shell/me.js';
import { Card, type Column, Confirm, Empty, List } from '../../ui/index.js';
import { Access } from './catalog.js';
import { Frame } from './frame.js';

type Tool = Schemas['Tool'];

const FORM: SchemaFormOptions = {
  schema: 'CreateTool',
  order: ['name', 'description', 'url', 'inputSchema', 'readOnly'],
  fields: { inputSchema: { placeholder: '{ "type": "object", "properties": { "id": { "type": "string" } } }' } },
};

const COLUMNS: Column<Tool>[] = [
  { title: 'Name', cell: ({ name }) => <code>{name}</code> },
  { title: 'Description', grow: true, minor: true, cell: ({ description }) => description },
  { title: 'URL', minor: true, cell: ({ url }) => <code title={url}>{URL.parse(url)?.host ?? url}</code> },
  { title: 'Access', minor: true, cell: ({ readOnly }) => <Access readOnly={readOnly} /> },
  { title: 'Actions', untitled: true, right: true, cell: (tool) => <Actions tool={tool} /> },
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
    <Frame actions={add}>
      <Card flush>
        <List label="HTTP tools" pages={pages} columns={COLUMNS} empty={empty} />
      </Card>
    </Frame>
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
        <Confirm
          small
          label="Delete"
          title={`Delete ${tool.name}?`}
          done="Tool deleted"
          act={() => call('delete', '/v1/tools/{id}', { params })}
        >
          Agents can no longer call it.
        </Confirm>
      </div>
    </Can>
  );
}
