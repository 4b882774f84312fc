import { SquareSlash } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { useGet, usePages } from '../../api/queries.js';
import { AddButton, EditButton, toLabel, type EditorOptions } from '../../schema-form/index.js';
import { actionsColumn, DeleteButton } from '../../shared/resource-actions.js';
import { Badge, Card, type Column, Empty, Loaded, Page, Table, TableCard } from '../../ui/index.js';
import { CHANNELS_PAGE } from './layout.js';

type Command = Schemas['Command'];

const FORM: EditorOptions<{ secret?: string }> = {
  schema: 'CreateCommand',
  order: ['name', 'kind', 'config', 'description', 'level'],
  fields: { enabled: { hint: 'While it is off, it counts as unknown.' } },
  secret: { label: 'signing secret', of: ({ secret }) => secret },
};

const COLUMNS: Column<Command>[] = [
  {
    title: 'Command',
    cell: ({ name, enabled }) => (
      <div className="row">
        <code>/{name}</code>
        {!enabled && <Badge>disabled</Badge>}
      </div>
    ),
  },
  { title: 'Description', grow: true, secondary: true, cell: ({ description }) => description },
  {
    title: 'Aliases',
    secondary: true,
    cell: ({ aliases }) => <code>{aliases.map((alias) => `/${alias}`).join(' ')}</code>,
  },
  { title: 'Kind', secondary: true, cell: ({ kind }) => <Badge>{kind}</Badge> },
  { title: 'Level', secondary: true, cell: ({ level }) => toLabel(level) },
  actionsColumn(renderActions),
];

const BUILT_IN_COLUMNS: Column<Schemas['BuiltInCommand']>[] = [
  { title: 'Command', cell: ({ name, usage }) => <code>{`/${name} ${usage}`}</code> },
  { title: 'Description', grow: true, cell: ({ description }) => description },
  { title: 'Level', secondary: true, cell: ({ level }) => toLabel(level) },
  { title: 'Level in a group', secondary: true, cell: ({ groupLevel }) => toLabel(groupLevel) },
];

export function Commands(): ReactNode {
  const pages = usePages('/v1/commands');
  const builtIn = useGet('/v1/built-in-commands');
  const add = <AddButton noun="command" {...FORM} save={(body) => call('post', '/v1/commands', { body })} />;
  const empty = (
    <Empty title="No commands of your own yet" icon={SquareSlash}>
      Add one that answers with a text, runs a script, calls your server or asks an agent.
    </Empty>
  );
  return (
    <Page {...CHANNELS_PAGE} actions={add}>
      <TableCard title="Your commands" label="Your commands" pages={pages} columns={COLUMNS} empty={empty} />
      <Card flush title="Built-in commands" description="Every bot has these.">
        <Loaded query={builtIn}>
          {({ items }) => (
            <Table label="Built-in commands" items={items} columns={BUILT_IN_COLUMNS} keyOf={({ name }) => name} />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}

function renderActions(command: Command): ReactNode {
  const params = { path: { id: command.id } };
  return (
    <>
      <EditButton
        small
        {...FORM}
        stored={command}
        save={(body) => call('patch', '/v1/commands/{id}', { params, body })}
      />
      <DeleteButton noun="command" name={`/${command.name}`} path="/v1/commands/{id}" id={command.id}>
        Your bots no longer answer it.
      </DeleteButton>
    </>
  );
}
