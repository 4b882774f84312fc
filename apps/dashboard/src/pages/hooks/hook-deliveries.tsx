import { Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { useAction, useGet, usePages } from '../../api/queries.js';
import { useCan } from '../../shell/me.js';
import { Button, Card, ChoiceFilter, type Column, Empty, List, Status, Time, useFilters } from '../../ui/index.js';
import { type Hook, REFRESH_MS } from './hook.js';
import { awaitsRetry, Replay, RetryFailed } from './redelivery.js';

type Delivery = Schemas['Delivery'];

const STATUSES = ['held', 'pending', 'delivered', 'failed', 'cancelled'];

function hasFailed(delivery: Delivery): boolean {
  return delivery.status === 'failed' || awaitsRetry(delivery);
}

export function HookDeliveries({ hook }: { hook: Hook }): ReactNode {
  const filters = useFilters('status');
  const query = { hookId: hook.id, status: filters.values.status as Delivery['status'] | undefined, limit: 20 };
  const pages = usePages('/v1/deliveries', { query }, { everyMs: REFRESH_MS });
  const givenUp = useGet('/v1/deliveries', { query: { ...query, status: 'failed', limit: 1 } });
  const canManage = useCan('manage');
  const canRetry = hook.health.failingSince || givenUp.data?.items.length || pages.items?.some(hasFailed);
  const columns: Column<Delivery>[] = [
    { title: 'Made', cell: ({ createdAt }) => <Time value={createdAt} /> },
    { title: 'Status', cell: (each) => <Status value={awaitsRetry(each) ? 'retrying' : each.status} /> },
    {
      title: 'Event',
      grow: true,
      minor: true,
      cell: ({ eventId, eventType, lastError }) => (
        <>
          <Link className="mono" to={`/events/${eventId}`}>
            {eventType ?? eventId}
          </Link>{' '}
          <span className="muted" title={lastError ?? undefined}>
            {lastError}
          </span>
        </>
      ),
    },
    { title: 'Attempts', right: true, cell: ({ attemptCount }) => attemptCount },
    {
      title: 'Retry',
      untitled: true,
      right: true,
      cell: (each) => canManage && hook.enabled && hasFailed(each) && <Retry delivery={each} />,
    },
  ];
  const actions = (
    <>
      <ChoiceFilter filters={filters} name="status" label="Status" choices={STATUSES} />
      {canManage && hook.enabled && <Replay hook={hook} />}
      {canManage && Boolean(canRetry) && <RetryFailed hook={hook} />}
    </>
  );
  return (
    <Card flush title="Deliveries" actions={actions}>
      <List
        label="Deliveries"
        pages={pages}
        columns={columns}
        to={({ id }) => `/deliveries/${id}`}
        empty={
          <Empty title={filters.active ? 'None has this status' : 'No deliveries yet'} icon={Send}>
            Each event that fits the hook shows here. A replay sends it past ones.
          </Empty>
        }
      />
    </Card>
  );
}

function Retry({ delivery: { id } }: { delivery: Delivery }): ReactNode {
  const retry = useAction(() => call('post', '/v1/deliveries/{id}/retry', { params: { path: { id } } }), {
    done: 'Retrying',
  });
  return (
    <Button small busy={retry.isPending} onClick={() => retry.mutate()}>
      Retry
    </Button>
  );
}
