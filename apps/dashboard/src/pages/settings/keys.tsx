import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { MAX_PAGE, useGet, usePages } from '../../api/queries.js';
import { AddButton, EditButton, type SchemaFormOptions } from '../../schema-form/index.js';
import { actionsColumn, DeleteButton } from '../../shared/resource-actions.js';
import type { Scope } from '../../shell/me.js';
import { Badge, type Column, Empty, Page, pluralize, TableCard, Time } from '../../ui/index.js';
import { SETTINGS_PAGE } from './layout.js';

type Key = Schemas['Key'];

const SCOPES: Record<Scope, string> = {
  events: 'post events, messages and runs',
  proxy: 'call models and MCP servers through the proxy',
  adapter: 'ask the hooks from a coding agent or LiteLLM',
  read: 'see everything',
  manage: 'change hooks, keys and settings',
  approve: 'see and decide approvals',
  device: 'connect as a device',
};

const FORM: SchemaFormOptions = {
  schema: 'CreateKey',
  fields: {
    scopes: {
      hint: (
        <>
          Give an app only <code>proxy</code>, and a coding agent only <code>adapter</code>, since its commands can read
          its key.
        </>
      ),
      choices: Object.entries(SCOPES).map(([value, use]) => ({ value, label: `${value}: ${use}` })),
    },
  },
};

const COLUMNS: Column<Key>[] = [
  { title: 'Name', cell: ({ name }) => <strong>{name}</strong> },
  { title: 'Key', cell: ({ hint }) => <code>…{hint}</code> },
  {
    title: 'Scopes',
    grow: true,
    secondary: true,
    cell: ({ scopes }) => (
      <div className="row">
        {scopes.map((scope) => (
          <Badge key={scope}>{scope}</Badge>
        ))}
      </div>
    ),
  },
  { title: 'Created', secondary: true, cell: ({ createdAt }) => <Time value={createdAt} /> },
  actionsColumn(renderActions),
];

export function Keys(): ReactNode {
  const pages = usePages('/v1/keys');
  const add = (
    <AddButton
      noun="key"
      {...FORM}
      save={(body) => call('post', '/v1/keys', { body })}
      secret={{ label: 'key', of: ({ apiKey }) => apiKey }}
    />
  );
  const empty = (
    <Empty title="No keys" icon={KeyRound}>
      Add one for each program or person, with only the scopes that it needs.
    </Empty>
  );
  return (
    <Page {...SETTINGS_PAGE} actions={add}>
      <TableCard label="Keys" pages={pages} columns={COLUMNS} empty={empty} />
    </Page>
  );
}

/** A device belongs to the key that it connects with. */
function PairedDevices({ keyId }: { keyId: string }): ReactNode {
  const { data } = useGet('/v1/devices', MAX_PAGE);
  const names = data?.items.filter((device) => device.keyId === keyId).map(({ name }) => name) ?? [];
  if (names.length === 0)
    return data && !data.nextCursor ? null : 'Any device that connects with it is deleted, with its context.';
  return (
    <strong>
      This also deletes {pluralize(names.length, 'device')}, with all shared context: {names.join(', ')}.
    </strong>
  );
}

function renderActions(apiKey: Key): ReactNode {
  const params = { path: { id: apiKey.id } };
  return (
    <>
      <EditButton small {...FORM} stored={apiKey} save={(body) => call('patch', '/v1/keys/{id}', { params, body })} />
      <DeleteButton noun="key" name={apiKey.name} path="/v1/keys/{id}" id={apiKey.id} verb="Revoke">
        Whatever uses the key that ends in <code>{apiKey.hint}</code> is refused from now on, and whoever signed in with
        it is signed out. <PairedDevices keyId={apiKey.id} />
      </DeleteButton>
    </>
  );
}
