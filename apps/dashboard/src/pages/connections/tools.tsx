import { Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { usePages } from '../../api/queries.js';
import { AddButton, EditButton, HIDDEN, type EditorOptions } from '../../schema-form/index.js';
import { actionsColumn, DeleteButton } from '../../shared/resource-actions.js';
import { type Column, Empty, Page, TableCard } from '../../ui/index.js';
import { AccessBadge } from './catalog.js';
import { CONNECTIONS_PAGE } from './layout.js';

type Tool = Schemas['Tool'];

const FORM: EditorOptions<{ secret?: string }> = {
  schema: 'CreateTool',
  order: ['name', 'description', 'url', 'inputSchema', 'readOnly'],
  fields: { inputSchema: { placeholder: '{ "type": "object", "properties": { "id": { "type": "string" } } }' } },
  secret: { label: 'signing secret', of: ({ secret }) => (secret === HIDDEN ? undefined : secret) },
};

const COLUMNS: Column<Tool>[] = [
  { title: 'Name', cell: ({ name }) => <code>{name}</code> },
  { title: 'Description', grow: true, secondary: true, cell: ({ description }) => description },
  { title: 'URL', secondary: true, cell: ({ url }) => <code title={url}>{URL.parse(url)?.host ?? url}</code> },
  { title: 'Access', secondary: true, cell: ({ readOnly }) => <AccessBadge readOnly={readOnly} /> },
  actionsColumn(renderActions),
];

export function Tools(): ReactNode {
  const pages = usePages('/v1/tools');
  const add = <AddButton noun="tool" {...FORM} save={(body) => call('post', '/v1/tools', { body })} />;
  const empty = (
    <Empty title="No HTTP tools yet" icon={Wrench}>
      Add an address of yours that agents may call. Each call is posted to it, signed.
    </Empty>
  );
  return (
    <Page {...CONNECTIONS_PAGE} actions={add}>
      <TableCard label="HTTP tools" pages={pages} columns={COLUMNS} empty={empty} />
    </Page>
  );
}

function renderActions(tool: Tool): ReactNode {
  const params = { path: { id: tool.id } };
  return (
    <>
      <EditButton small {...FORM} stored={tool} save={(body) => call('patch', '/v1/tools/{id}', { params, body })} />
      <DeleteButton noun="tool" name={tool.name} path="/v1/tools/{id}" id={tool.id}>
        Agents can no longer call it.
      </DeleteButton>
    </>
  );
}
