import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { MAX_PAGE, useGet, usePages } from '../../api/queries.js';
import { AddButton, EditButton, type SchemaFormOptions } from '../../schema-form/index.js';
import { Can, type Scope } from '../../shell/me.js';
import { Badge, Card, type Column, ConfirmButton, Empty, PagedTable, pluralize, Time } from '../../ui/index.js';
import { SettingsLayout } from './layout.js';

type Key = Schemas['Key'];

const SCOPES: Record<Scope, string> = {
  events: 'post events, messages and runs',
  read: 'see everything',
  manage: 'change hooks, keys and settings',
  approve: 'see and decide approvals',
  device: 'connect as a device',
};

const FORM: SchemaFormOptions = {
  schema: 'CreateKey',
  fields: {
    scopes: { hint: '', choices: Object.entries(SCOPES).map(([value, use]) => ({ value, label: `${value}: ${use}` })) },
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
  { title: 'Actions', hideTitle: true, right: true, cell: (key) => <Actions apiKey={key} /> },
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
    <SettingsLayout actions={add}>
      <Card flush>
        <PagedTable label="Keys" pages={pages} columns={COLUMNS} empty={empty} />
      </Card>
    </SettingsLayout>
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

function Actions({ apiKey }: { apiKey: Key }): ReactNode {
  const params = { path: { id: apiKey.id } };
  return (
    <Can scope="manage">
      <div className="row">
        <EditButton small {...FORM} stored={apiKey} save={(body) => call('patch', '/v1/keys/{id}', { params, body })} />
        <ConfirmButton
          small
          label="Revoke"
          title={`Revoke ${apiKey.name}?`}
          done="Key revoked"
          act={() => call('delete', '/v1/keys/{id}', { params })}
        >
          Whatever uses the key that ends in <code>{apiKey.hint}</code> is refused from now on, and whoever signed in
          with it is signed out. <PairedDevices keyId={apiKey.id} />
        </ConfirmButton>
      </div>
    </Can>
  );
}
