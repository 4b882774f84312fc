import { Building2, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { usePages } from '../../api/queries.js';
import { NewSecret, SchemaDialog } from '../../schema-form/index.js';
import { useMe } from '../../shell/me.js';
import { openTenant } from '../../shell/visit.js';
import { Badge, Button, Card, counted, Empty, formatCount, List, Page, Time } from '../../ui/index.js';
import { OpenTenant } from './open-tenant.js';
import { TENANT_FORM } from './tenant-form.js';

export function TenantList(): ReactNode {
  const current = useMe().tenant;
  const pages = usePages('/v1/tenants');
  const [creating, setCreating] = useState(false);
  const [made, setMade] = useState<Schemas['NewTenant']>();
  const closeKey = (): void => {
    // Only now, since opening a tenant loads the page anew.
    if (!current) openTenant(made?.id, '/tenants');
    setMade(undefined);
  };
  return (
    <Page
      title="Tenants"
      description="Each has its own keys, hooks and history, and sees nothing of another."
      actions={
        <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
          New tenant
        </Button>
      }
    >
      <Card flush>
        <List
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
            { title: 'Chosen', untitled: true, cell: ({ id }) => id === current?.id && <Badge>current</Badge> },
            { title: 'External ID', minor: true, cell: ({ externalId }) => <code>{externalId}</code> },
            { title: 'Events per second', minor: true, right: true, cell: (each) => formatCount(each.eventsPerSecond) },
            { title: 'History', minor: true, right: true, cell: (each) => counted(each.retentionDays, 'day') },
            { title: 'Created', minor: true, cell: ({ createdAt }) => <Time value={createdAt} /> },
            { title: 'Actions', untitled: true, cell: (tenant) => <OpenTenant small tenant={tenant} /> },
          ]}
        />
      </Card>
      {creating && (
        <SchemaDialog
          {...TENANT_FORM}
          title="New tenant"
          order={['name', 'externalId']}
          save={(body) => call('post', '/v1/tenants', { body })}
          onDone={(tenant) => setMade(tenant)}
          onClose={() => setCreating(false)}
        />
      )}
      {made && <NewSecret title={`The first key of ${made.name}`} label="key" value={made.apiKey} onClose={closeKey} />}
    </Page>
  );
}
