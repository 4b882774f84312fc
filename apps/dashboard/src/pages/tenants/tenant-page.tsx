import { Pencil, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useNavigate, useParams } from 'react-router';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { useAction, useGet } from '../../api/queries.js';
import { SchemaDialog } from '../../schema-form/index.js';
import { useMe } from '../../shell/me.js';
import { openTenant, refreshAuth } from '../../shell/auth.js';
import {
  Button,
  Card,
  DescriptionList,
  Dialog,
  Field,
  Form,
  formatCount,
  Id,
  Loaded,
  Page,
  pluralize,
  Time,
} from '../../ui/index.js';
import { retentionConfirmation } from '../settings/retention.js';
import { OpenTenantButton, TENANT_FORM } from './tenant-parts.js';

interface DialogProps {
  tenant: Schemas['Tenant'];
  onClose: () => void;
}

export function TenantPage(): ReactNode {
  const { id = '' } = useParams();
  const [dialog, setDialog] = useState<'edit' | 'delete'>();
  const query = useGet('/v1/tenants/{id}', { path: { id } });
  const tenant = query.data;
  const close = (): void => setDialog(undefined);
  const actions = tenant && (
    <>
      <OpenTenantButton tenant={tenant} />
      <Button icon={Pencil} onClick={() => setDialog('edit')}>
        Edit
      </Button>
      <Button icon={Trash2} onClick={() => setDialog('delete')}>
        Delete
      </Button>
    </>
  );
  return (
    <Page title={tenant?.name ?? 'Tenant'} back={{ to: '/tenants', label: 'Tenants' }} actions={actions}>
      <Loaded query={query}>{(loaded) => <TenantFacts tenant={loaded} />}</Loaded>
      {tenant && dialog === 'edit' && <EditTenant tenant={tenant} onClose={close} />}
      {tenant && dialog === 'delete' && <DeleteTenant tenant={tenant} onClose={close} />}
    </Page>
  );
}

/** The edit form sets the ceiling, so say when the tenant has chosen a lower limit. */
function describeCeiling(limit: number, ceiling: number | null): string {
  return ceiling !== null && limit < ceiling ? `, under a ceiling of ${formatCount(ceiling)}` : '';
}

function TenantFacts({ tenant }: Pick<DialogProps, 'tenant'>): ReactNode {
  const { id, externalId, hooksEnabled, createdAt, eventsPerSecond, retentionDays, dailyTokenBudget } = tenant;
  return (
    <div className="columns">
      <Card title="Details">
        <DescriptionList
          facts={{
            ID: <Id value={id} />,
            'External ID': externalId && <Id value={externalId} />,
            Hooks: hooksEnabled ? 'On' : 'All turned off',
            Loopback: tenant.allowLoopback && 'Allowed in a local start',
            Created: <Time exact value={createdAt} />,
          }}
        />
      </Card>
      <Card title="Limits">
        <DescriptionList
          facts={{
            'Events per second': formatCount(eventsPerSecond),
            History: pluralize(retentionDays, 'day') + describeCeiling(retentionDays, tenant.maxRetentionDays),
            'Tokens per day':
              dailyTokenBudget === null
                ? 'No limit'
                : formatCount(dailyTokenBudget) + describeCeiling(dailyTokenBudget, tenant.maxDailyTokenBudget),
          }}
        />
      </Card>
    </div>
  );
}

function EditTenant({ tenant, onClose }: DialogProps): ReactNode {
  const isCurrent = useMe().tenant?.id === tenant.id;
  return (
    <SchemaDialog
      {...TENANT_FORM}
      title={`Edit ${tenant.name}`}
      stored={{ ...tenant, retentionDays: tenant.maxRetentionDays, dailyTokenBudget: tenant.maxDailyTokenBudget }}
      order={['name', 'externalId', 'eventsPerSecond', 'retentionDays', 'dailyTokenBudget', 'allowLoopback']}
      save={(body) => call('patch', '/v1/tenants/{id}', { params: { path: { id: tenant.id } }, body })}
      confirmBeforeSave={(body) => retentionConfirmation(body, tenant.retentionDays)}
      done="Tenant saved"
      onDone={() => isCurrent && refreshAuth()}
      onClose={onClose}
    />
  );
}

function DeleteTenant({ tenant: { id, name }, onClose }: DialogProps): ReactNode {
  const navigate = useNavigate();
  const isCurrent = useMe().tenant?.id === id;
  const [typed, setTyped] = useState('');
  const plain = (text: string): string => text.normalize().replaceAll(/\s+/g, ' ').trim();
  const remove = useAction(
    async () => {
      if (plain(typed) !== plain(name)) throw new Error(`Type "${name}" to confirm.`);
      await call('delete', '/v1/tenants/{id}', { params: { path: { id } } });
    },
    {
      done: 'Tenant deleted',
      quiet: true,
      onDone: () => (isCurrent ? openTenant(undefined, '/tenants') : navigate('/tenants', { replace: true })),
    },
  );
  return (
    <Dialog title={`Delete ${name}?`} onClose={onClose}>
      <Form
        danger
        unsaved={false}
        action={remove}
        submit="Delete tenant"
        onSubmit={() => remove.mutate()}
        onCancel={onClose}
      >
        <p>Its keys stop working, and its hooks, agents and history are erased. This cannot be undone.</p>
        <Field label="Type its name to confirm">
          {(control) => (
            <input {...control} autoComplete="off" value={typed} onChange={({ target }) => setTyped(target.value)} />
          )}
        </Field>
      </Form>
    </Dialog>
  );
}
