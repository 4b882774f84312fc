import type { ReactNode } from 'react';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { useAction, useGet } from '../../api/queries.js';
import { type Override, SchemaForm } from '../../schema-form/index.js';
import { Can, useCan, useMe } from '../../shell/me.js';
import { Badge, Button, Card, Confirm, counted, Facts, formatCount, Id, Loaded, Time } from '../../ui/index.js';
import { Export } from './export.js';
import { Frame } from './frame.js';
import { retentionHarm } from './retention.js';

type Props = { tenant: Schemas['Tenant'] };

function fieldsOf(tenant: Props['tenant'], isAdmin: boolean): Record<string, Override> {
  const { maxRetentionDays: days, maxDailyTokenBudget: tokens } = tenant;
  const ifEmpty = (ceiling: string | false, otherwise: string): string =>
    isAdmin
      ? `What you set as the admin becomes the tenant's ceiling. Empty: ${otherwise}.`
      : `Empty: ${ceiling ? `the admin's ceiling of ${ceiling}` : otherwise}.`;
  return {
    retentionDays: {
      label: 'Retention in days',
      hint: `Older history is deleted. ${ifEmpty(days !== null && counted(days, 'day'), "the installation's default")}`,
    },
    dailyTokenBudget: {
      hint: `Input and output together, for each day in UTC. ${ifEmpty(tokens !== null && formatCount(tokens), 'no limit')}`,
    },
    botOwners: { hint: "The user ids of the bot's owners, for messages posted to the API. A channel has its own." },
    botAdmins: { hint: "Likewise, the bot's admins." },
  };
}

const change = (body: Schemas['UpdateSettings']): Promise<Schemas['Tenant']> => call('patch', '/v1/settings', { body });

export function General(): ReactNode {
  return (
    <Frame>
      <Loaded query={useGet('/v1/settings')}>
        {(tenant) => (
          <div className="split">
            <div className="stack">
              <HooksSwitch tenant={tenant} />
              <Limits tenant={tenant} />
            </div>
            <div className="stack">
              <About tenant={tenant} />
              <Export />
            </div>
          </div>
        )}
      </Loaded>
    </Frame>
  );
}

function HooksSwitch({ tenant: { hooksEnabled } }: Props): ReactNode {
  const turnOn = useAction(() => change({ hooksEnabled: true }), { done: 'Hooks are on' });
  const effect = 'Every event is stored and allowed without asking any hook, and deliveries that are queued wait.';
  const button = hooksEnabled ? (
    <Confirm
      label="Turn off"
      title="Turn all hooks off?"
      done="Hooks are off"
      act={() => change({ hooksEnabled: false })}
    >
      {effect} Hooks that block or redact stop too.
    </Confirm>
  ) : (
    <Button variant="primary" busy={turnOn.isPending} onClick={() => turnOn.mutate()}>
      Turn on
    </Button>
  );
  return (
    <Card
      title="Hooks switch"
      description="Stops every hook at once, for an emergency."
      actions={<Can scope="manage">{button}</Can>}
    >
      <p>
        <Badge tone={hooksEnabled ? 'success' : 'danger'}>{hooksEnabled ? 'on' : 'off'}</Badge>{' '}
        {hooksEnabled ? 'Events pass through your hooks.' : effect}
      </p>
    </Card>
  );
}

function Limits({ tenant }: Props): ReactNode {
  const { retentionDays, dailyTokenBudget, botOwners, botAdmins } = tenant;
  const { admin } = useMe();
  const fields = fieldsOf(tenant, admin);
  return (
    <Card title="Limits and admins">
      {useCan('manage') ? (
        <SchemaForm
          schema="UpdateSettings"
          stored={tenant}
          fields={fields}
          order={Object.keys(fields)}
          omit={['hooksEnabled']}
          save={change}
          done="Saved"
          harm={(body) => retentionHarm(body, retentionDays, !admin && tenant.maxRetentionDays !== null)}
        />
      ) : (
        <Facts
          facts={{
            Retention: counted(retentionDays, 'day'),
            'Daily token budget': dailyTokenBudget?.toLocaleString('en') ?? 'No limit',
            'Bot owners': botOwners.join(', ') || 'None',
            'Bot admins': botAdmins.join(', ') || 'None',
          }}
        />
      )}
    </Card>
  );
}

function About({ tenant: { id, name, externalId, eventsPerSecond, createdAt } }: Props): ReactNode {
  return (
    <Card title="Tenant" description="The admin sets these.">
      <Facts
        facts={{
          Name: name,
          ID: <Id value={id} />,
          'External ID': externalId,
          'Rate limit': `${counted(eventsPerSecond, 'event')} a second`,
          Created: <Time value={createdAt} exact />,
        }}
      />
    </Card>
  );
}
