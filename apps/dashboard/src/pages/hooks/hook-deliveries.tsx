import { History, RotateCw, Send } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { call } from '../../api/client.js';
import { useGet, usePages } from '../../api/queries.js';
import {
  ATTEMPTS_COLUMN,
  CREATED_COLUMN,
  type Delivery,
  describeBulkRetry,
  describeHalted,
  describeRetry,
  hasFailed,
  queueAll,
  type Queued,
  retryAll,
  STATUS_COLUMN,
  StatusCode,
} from '../../shared/delivery-parts.js';
import { DEFAULT_TIME_RANGE, TimeRangeField, timeRangeStart } from '../../shared/time-range.js';
import { useCan } from '../../shell/me.js';
import {
  ActionButton,
  ChoiceFilter,
  type Column,
  Empty,
  FormButton,
  pluralize,
  TableCard,
  useFilters,
} from '../../ui/index.js';
import { type Hook, REFRESH_MS } from './hook-parts.js';

const STATUSES = ['held', 'pending', 'delivered', 'failed', 'cancelled'];

export function HookDeliveries({ hook }: { hook: Hook }): ReactNode {
  const filters = useFilters('status');
  const query = { hookId: hook.id, status: filters.values.status as Delivery['status'] | undefined, limit: 20 };
  const pages = usePages('/v1/deliveries', { query }, { everyMs: REFRESH_MS });
  const givenUp = useGet('/v1/deliveries', { query: { ...query, status: 'failed', limit: 1 } });
  const canManage = useCan('manage');
  const canRetry = hook.health.failingSince || givenUp.data?.items.length || pages.items?.some(hasFailed);
  const columns: Column<Delivery>[] = [
    { ...CREATED_COLUMN, right: false },
    STATUS_COLUMN,
    {
      title: 'Event',
      grow: true,
      secondary: true,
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
    ATTEMPTS_COLUMN,
    {
      title: 'Retry',
      hideTitle: true,
      right: true,
      cell: (each) => canManage && hook.enabled && hasFailed(each) && <Retry delivery={each} />,
    },
  ];
  const actions = (
    <>
      <ChoiceFilter filters={filters} name="status" label="Status" choices={STATUSES} />
      {canManage && hook.enabled && <Replay hook={hook} />}
      {canManage && Boolean(canRetry) && (
        <ActionButton icon={RotateCw} act={() => retryFailed(hook)} done={describeBulkRetry}>
          {hook.enabled ? 'Retry failed' : 'Enable and retry failed'}
        </ActionButton>
      )}
    </>
  );
  return (
    <TableCard
      title="Deliveries"
      actions={actions}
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
  );
}

function Retry({ delivery: { id } }: { delivery: Delivery }): ReactNode {
  const retry = (): Promise<Delivery> => call('post', '/v1/deliveries/{id}/retry', { params: { path: { id } } });
  return (
    <ActionButton small act={retry} done={describeRetry}>
      Retry
    </ActionButton>
  );
}

/** Retries the failed deliveries, and the pending ones, whose next attempt may be hours away. */
async function retryFailed({ id: hookId, enabled, createdAt: since }: Hook): Promise<Queued> {
  if (!enabled) await call('patch', '/v1/hooks/{id}', { params: { path: { id: hookId } }, body: { enabled: true } });
  return retryAll({ hookId, status: 'any', since });
}

function describeReplay({ queued, halted }: Queued): string {
  if (queued === 0) return 'No stored event of that time fits the hook';
  return halted > 0 ? describeHalted(halted) : `Replaying ${pluralize(queued, 'event')}`;
}

function Replay({ hook: { id } }: { hook: Hook }): ReactNode {
  const [range, setRange] = useState(DEFAULT_TIME_RANGE);
  const replay = (since: string): Promise<Queued> =>
    queueAll((cursor) => call('post', '/v1/hooks/{id}/replay', { params: { path: { id } }, body: { since, cursor } }));
  return (
    <FormButton
      label="Replay"
      icon={History}
      title="Replay past events"
      act={() => replay(timeRangeStart(range))}
      done={describeReplay}
    >
      <p>The hook gets every stored event that fits it, also those that it has had already.</p>
      <TimeRangeField range={range} onChange={setRange} />
    </FormButton>
  );
}
