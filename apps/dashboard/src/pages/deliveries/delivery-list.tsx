import { SearchX, Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { useGet, usePages } from '../../api/queries.js';
import { Can } from '../../shell/me.js';
import { CREATED, type Delivery, LAST_ATTEMPT, RECEIVER, REFRESH_MS, STANDING } from '../../traffic/delivery-parts.js';
import { useChannels } from '../../traffic/session-names.js';
import {
  Card,
  type Choice,
  ChoiceFilter,
  type Column,
  Empty,
  FilterBar,
  LinkButton,
  List,
  Page,
  TextFilter,
  useFilters,
} from '../../ui/index.js';
import { RetryAll } from './retry-all.js';

const STATUSES = ['pending', 'held', 'delivered', 'failed', 'cancelled'];

const COLUMNS: Column<Delivery>[] = [
  RECEIVER,
  STANDING,
  { title: 'Event', minor: true, cell: ({ eventType }) => <code>{eventType}</code> },
  LAST_ATTEMPT,
  { title: 'Attempts', minor: true, right: true, cell: ({ attemptCount }) => attemptCount },
  CREATED,
];

/** The hooks that take deliveries, and the channels, whose own hooks are not listed. */
function useReceivers(chosen?: string): Exclude<Choice, string>[] {
  const hooks = useGet('/v1/hooks', { query: { limit: 1000 } }).data?.items ?? [];
  const channels = useChannels();
  const choices = [
    ...hooks
      .filter(({ id, mode }) => mode !== 'blocking' || id === chosen)
      .map(({ id, name }) => ({ value: id, label: name })),
    ...channels.map(({ hookId, name }) => ({ value: hookId, label: `Channel ${name}` })),
  ].toSorted((a, b) => a.label.localeCompare(b.label));
  return chosen && !choices.some(({ value }) => value === chosen)
    ? [...choices, { value: chosen, label: chosen }]
    : choices;
}

export function DeliveryList(): ReactNode {
  const filters = useFilters('hookId', 'eventId', 'status');
  const query = filters.values as Partial<Pick<Delivery, 'hookId' | 'eventId' | 'status'>>;
  const pages = usePages('/v1/deliveries', { query }, { everyMs: REFRESH_MS });
  const receivers = useReceivers(query.hookId);
  const empty = filters.active ? (
    <Empty title="No deliveries match" icon={SearchX}>
      {query.status === 'failed'
        ? 'None was given up. Those that will be tried again are pending.'
        : 'Try fewer filters.'}
    </Empty>
  ) : (
    <Empty
      title="No deliveries yet"
      icon={Send}
      action={
        <Can scope="manage">
          <LinkButton to="/hooks/new">New hook</LinkButton>
        </Can>
      }
    >
      Each event that an async or sync hook wants shows here, with every attempt.
    </Empty>
  );
  const retryAll = (pages.items?.length ?? 0) > 0 && (
    <Can scope="manage">
      <RetryAll {...query} receiver={receivers.find(({ value }) => value === query.hookId)?.label} />
    </Can>
  );
  return (
    <Page title="Deliveries" description="Each is one event owed to one hook." actions={retryAll}>
      <FilterBar filters={filters}>
        <ChoiceFilter filters={filters} name="status" label="Status" choices={STATUSES} />
        <ChoiceFilter filters={filters} name="hookId" label="Hook" choices={receivers} />
        <TextFilter filters={filters} name="eventId" label="Event id" />
      </FilterBar>
      <Card flush>
        <List label="Deliveries" pages={pages} columns={COLUMNS} to={({ id }) => `/deliveries/${id}`} empty={empty} />
      </Card>
    </Page>
  );
}
