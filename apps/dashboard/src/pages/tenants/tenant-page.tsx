import { Pencil, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useNavigate, useParams } from 'react-router';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { useGet } from '../../api/queries.js';
import { SchemaButton } from '../../schema-form/index.js';
import { useMe } from '../../shell/me.js';
import { openTenant, refreshAuth } from '../../shell/auth.js';
import { FactsCard, formatCount, FormButton, Id, Loaded, Page, pluralize, TextField, Time } from '../../ui/index.js';
import { retentionConfirmation } from '../settings/retention.js';
import { OpenTenantButton, TENANT_FORM } from './tenant-parts.js';

type Props = { tenant: Schemas['Tenant'] };

export function TenantPage(): ReactNode {
  const { id = '' } = useParams();
  const query = useGet('/v1/tenants/{id}', { path: { id } });
  const tenant = query.data;
  const actions = tenant && (
    <>
      <OpenTenantButton tenant={tenant} />
      <EditTenant tenant={tenant} />
      <DeleteTenant tenant={tenant} />
    </>
  );
  return (
    <Page title={tenant?.name ?? 'Tenant'} back={{ to: '/tenants', label: 'Tenants' }} actions={actions}>
      <Loaded query={query}>{(loaded) => <TenantFacts tenant={loaded} />}</Loaded>
    </Page>
  );
}

/** The edit form sets the ceiling, so say when the tenant has chosen a lower limit. */
function describeCeiling(limit: number, ceiling: number | null): string {
  return ceiling !== null && limit < ceiling ? `, under a ceiling of ${formatCount(ceiling)}` : '';
}

function TenantFacts({ tenant }: Props): ReactNode {
  const { id, externalId, hooksEnabled, createdAt, eventsPerSecond, retentionDays, dailyTokenBudget } = tenant;
  return (
    <div className="columns">
      <FactsCard
        facts={{
          ID: <Id value={id} />,
          'External ID': externalId && <Id value={externalId} />,
          Hooks: hooksEnabled ? 'On' : 'All turned off',
          Loopback: tenant.allowLoopback && 'Allowed in a local start',
          Created: <Time exact value={createdAt} />,
        }}
      />
      <FactsCard
        title="Limits"
        facts={{
          'Events per second': formatCount(eventsPerSecond),
          History: pluralize(retentionDays, 'day') + describeCeiling(retentionDays, tenant.maxRetentionDays),
          'Tokens per day':
            dailyTokenBudget === null
              ? 'No limit'
              : formatCount(dailyTokenBudget) + describeCeiling(dailyTokenBudget, tenant.maxDailyTokenBudget),
        }}
      />
    </div>
  );
}

function EditTenant({ tenant }: Props): ReactNode {
  const isCurrent = useMe().tenant?.id === tenant.id;
  return (
    <SchemaButton
      {...TENANT_FORM}
      label="Edit"
      icon={Pencil}
      title={`Edit ${tenant.name}`}

      stored={{ ...tenant, retentionDays: tenant.maxRetentionDays, dailyTokenBudget: tenant.maxDailyTokenBudget }}
      order={['name', 'externalId', 'eventsPerSecond', 'retentionDays', 'dailyTokenBudget', 'allowLoopback']}
      save={(body) => call('patch', '/v1/tenants/{id}', { params: { path: { id: tenant.id } }, body })}
      confirmBeforeSave={(body) => retentionConfirmation(body, tenant.retentionDays)}
      done="Tenant saved"
      onDone={() => isCurrent && refreshAuth()}
    />
  );
}

function DeleteTenant({ tenant: { id, name } }: Props): ReactNode {
  const navigate = useNavigate();
  const isCurrent = useMe().tenant?.id === id;
  const [typed, setTyped] = useState('');
  const plain = (text: string): string => text.normalize().replaceAll(/\s+/g, ' ').trim();
  const remove = async (): Promise<void> => {
    if (plain(typed) !== plain(name)) throw new Error(`Type "${name}" to confirm.`);
    await call('delete', '/v1/tenants/{id}', { params: { path: { id } } });
  };
  return (
    <FormButton
      danger
      label="Delete"
      icon={Trash2}
      title={`Delete ${name}?`}
      submit="Delete tenant"
      act={remove}
      done="Tenant deleted"
      onDone={() => (isCurrent ? openTenant(undefined, '/tenants') : navigate('/tenants', { replace: true }))}
      onClose={() => setTyped('')}
    >
      <p>Its keys stop working, and its hooks, agents and history are erased. This cannot be undone.</p>
      <TextField label="Type its name to confirm" autoComplete="off" value={typed} onChange={setTyped} />
    </FormButton>
  );
}
