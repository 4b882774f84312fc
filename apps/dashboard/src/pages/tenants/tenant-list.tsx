import { Building2, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { usePages } from '../../api/queries.js';
import { NewSecretDialog, SchemaButton } from '../../schema-form/index.js';
import { useMe } from '../../shell/me.js';
import { openTenant } from '../../shell/auth.js';
import { Badge, Empty, formatCount, Page, pluralize, TableCard, Time } from '../../ui/index.js';
import { OpenTenantButton, TENANT_FORM } from './tenant-parts.js';

export function TenantList(): ReactNode {
  const current = useMe().tenant;
  const pages = usePages('/v1/tenants');
  const [created, setCreated] = useState<Schemas['NewTenant']>();
  const closeKey = (): void => {
    // This waits until the key has been shown, because opening a tenant reloads the page.
    if (!current) openTenant(created?.id, '/tenants');
    setCreated(undefined);
  };
  return (
    <Page
      title="Tenants"
      description="Each has its own keys, hooks and history, and sees nothing of another."
      actions={
        <SchemaButton
          {...TENANT_FORM}
          label="New tenant"
          variant="primary"
          icon={Plus}
          order={['name', 'externalId']}
          save={(body) => call('post', '/v1/tenants', { body })}
          onDone={(tenant) => setCreated(tenant)}
        />
      }
    >
      <TableCard
        label="Tenants"
        pages={pages}
        to={({ id }) => `/tenants/${id}`}
        empty={
          <Empty title="No tenants yet" icon={Building2}>
            Create one to get a key, and send its first event.
          </Empty>
        }
        columns={[
          { title: 'Name', grow: true, cell: ({ name }) => name },
          { title: 'Chosen', hideTitle: true, cell: ({ id }) => id === current?.id && <Badge>current</Badge> },
          { title: 'External ID', secondary: true, cell: ({ externalId }) => <code>{externalId}</code> },
          {
            title: 'Events per second',
            secondary: true,
            right: true,
            cell: (each) => formatCount(each.eventsPerSecond),
          },
          { title: 'History', secondary: true, right: true, cell: (each) => pluralize(each.retentionDays, 'day') },
          { title: 'Created', secondary: true, cell: ({ createdAt }) => <Time value={createdAt} /> },
          { title: 'Actions', hideTitle: true, cell: (tenant) => <OpenTenantButton small tenant={tenant} /> },
        ]}
      />

      {created && (
        <NewSecretDialog
          title={`The first key of ${created.name}`}
          label="key"
          value={created.apiKey}
          onClose={closeKey}
        />
      )}
    </Page>
  );
}
