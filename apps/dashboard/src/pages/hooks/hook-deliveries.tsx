import { Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { call } from '../../api/client.js';
import { useAction, useGet, usePages } from '../../api/queries.js';
import { useCan } from '../../shell/me.js';
import { CREATED, type Delivery, hasFailed, retriedWords, STANDING, StatusCode } from '../../traffic/delivery-parts.js';
import { Button, Card, ChoiceFilter, type Column, Empty, List, useFilters } from '../../ui/index.js';
import { type Hook, REFRESH_MS } from './hook.js';
import { Replay, RetryFailed } from './redelivery.js';

const STATUSES = ['held', 'pending', 'delivered', 'failed', 'cancelled'];

export function HookDeliveries({ hook }: { hook: Hook }): ReactNode {
  const filters = useFilters('status');
  const query = { hookId: hook.id, status: filters.values.status as Delivery['status'] | undefined, limit: 20 };
  const pages = usePages('/v1/deliveries', { query }, { everyMs: REFRESH_MS });
  const givenUp = useGet('/v1/deliveries', { query: { ...query, status: 'failed', limit: 1 } });
  const canManage = useCan('manage');
  const canRetry = hook.health.failingSince || givenUp.data?.items.length || pages.items?.some(hasFailed);
  const columns: Column<Delivery>[] = [
    { ...CREATED, right: false },
    STANDING,
    {
      title: 'Event',
      grow: true,
      minor: true,
      cell: ({ eventId, eventType }) => (
        <Link className="mono" to={`/events/${eventId}`}>
          {eventType ?? eventId}
        </Link>
      ),
    },
    {
      title: 'Answer',
      cell: ({ lastStatusCode, lastError }) => (
        <span className="muted" title={lastError ?? undefined}>
          {lastStatusCode === null ? lastError && 'Error' : <StatusCode code={lastStatusCode} />}
        </span>
      ),
    },
    { title: 'Attempts', minor: true, right: true, cell: ({ attemptCount }) => attemptCount },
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
    done: retriedWords,
  });
  return (
    <Button small busy={retry.isPending} onClick={() => retry.mutate()}>
      Retry
    </Button>
  );
}
