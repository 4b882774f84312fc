import { Activity, Pause, Play, SearchX } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { usePages } from '../../api/queries.js';
import { Can } from '../../shell/me.js';
import { pastedId, SearchBox } from '../../traffic/search-box.js';
import { useSessionKey, useSessionName } from '../../traffic/session-names.js';
import { type Event, summaryOf } from '../../traffic/summary.js';
import {
  Badge,
  Button,
  Callout,
  Card,
  ChoiceFilter,
  type Column,
  Empty,
  FilterBar,
  type Filters,
  List,
  Page,
  Status,
  TextFilter,
  Time,
  useFilters,
} from '../../ui/index.js';
import { SendEvent } from './send-event.js';
import { TimeFilter } from './time-filter.js';
import { TAIL_LENGTH, type TailQuery, useTail } from './use-tail.js';

const FILTERS = ['text', 'type', 'sessionKey', 'userId', 'verdict', 'since', 'until'] as const;
const VERDICTS = ['allow', 'mute', 'ask', 'block'];

const columnsOf = (nameOf: (sessionKey: string) => string): Column<Event>[] => [
  {
    title: 'Event',
    grow: true,
    cell: (event) => (
      <span className="event-line">
        <code>{event.type}</code>
        <span className="muted">{summaryOf(event)}</span>
      </span>
    ),
  },
  { title: 'Verdict', cell: ({ verdict }) => <Status value={verdict} /> },
  { title: 'Session', minor: true, cell: ({ sessionKey }) => nameOf(sessionKey ?? '') },
  { title: 'Received', right: true, cell: ({ receivedAt }) => <Time value={receivedAt} /> },
];

/** A type is found by its start. A pattern such as `tool.*` says the same. */
function prefixOf(typed?: string): string | undefined {
  return typed?.replace(/\*$/, '') || undefined;
}

export function EventList(): ReactNode {
  const filters = useFilters(...FILTERS);
  const view = useFilters('paused');
  const [restarts, setRestarts] = useState(0);
  const { text, userId, since, until } = filters.values;
  const sessionKey = useSessionKey(filters.values.sessionKey);
  const canFollow = !text && !userId && !until && !(Date.parse(since ?? '') > Date.now());
  const live = canFollow && !view.active;
  const browse = (): void => {
    view.set({ paused: '1' });
    setRestarts(restarts + 1);
  };
  const actions = (
    <>
      {canFollow && (
        <Button icon={live ? Pause : Play} onClick={() => view.set({ paused: live ? '1' : undefined })}>
          {live ? 'Pause' : 'Resume'}
        </Button>
      )}
      <Can scope="events">
        <SendEvent />
      </Can>
    </>
  );
  const badge = canFollow && <Badge tone={live ? 'success' : 'warning'}>{live ? 'live' : 'paused'}</Badge>;
  return (
    <Page title="Events" description="All that was posted or raised, newest first." badges={badge} actions={actions}>
      <FilterBar filters={filters}>
        <SearchBox filters={filters} label="Search, or paste an id" />
        <TextFilter filters={filters} name="type" label="Type, such as tool.*" />
        <TextFilter filters={filters} name="sessionKey" label="Session key" />
        <TextFilter filters={filters} name="userId" label="User id" />
        <ChoiceFilter filters={filters} name="verdict" label="Verdict" choices={VERDICTS} />
        <TimeFilter filters={filters} />
      </FilterBar>
      <Card flush>
        <Events
          key={`${restarts} ${sessionKey} ${JSON.stringify(filters.values)}`}
          filters={filters}
          sessionKey={sessionKey}
          live={live}
          onBrowse={browse}
        />
      </Card>
    </Page>
  );
}

interface EventsProps {
  filters: Filters<(typeof FILTERS)[number]>;
  sessionKey?: string;
  live: boolean;
  onBrowse: () => void;
}

function Events({ filters, sessionKey, live, onBrowse }: EventsProps): ReactNode {
  const { type, ...values } = filters.values;
  const query = { ...values, sessionKey, typePrefix: prefixOf(type) } as TailQuery;
  const nameOf = useSessionName();
  const tail = useTail(query, live);
  const pages = usePages('/v1/events', { query }, { enabled: tail.placed && !pastedId(values.text) });
  const items = useMemo(() => {
    if (tail.overflowed) return tail.events;
    const listed = new Set(pages.items?.map(({ id }) => id));
    return pages.items && [...tail.events.filter(({ id }) => !listed.has(id)), ...pages.items];
  }, [tail, pages.items]);
  const empty = filters.active ? (
    <Empty title={pages.more ? 'Nothing found so far' : 'No events match'} icon={SearchX}>
      {pages.more
        ? 'One search reads up to 5,000 events. Show more to search further back.'
        : 'Try fewer filters. Notices are listed only under their type, such as hookline.*.'}
    </Empty>
  ) : (
    <Empty title="No events yet" icon={Activity}>
      Post one to <code>/v1/events</code>, and it shows here at once.
    </Empty>
  );
  return (
    <>
      {live && tail.failing && !pages.error && (
        <Callout tone="warning">New events cannot be read. Trying again.</Callout>
      )}
      <List
        label="Events"
        pages={{ ...pages, items, more: tail.overflowed ? undefined : pages.more }}
        columns={columnsOf(nameOf)}
        to={({ id }) => `/events/${id}`}
        empty={empty}
      />
      {tail.overflowed && (
        <div className="more">
          <span className="muted">The live view keeps {TAIL_LENGTH} events, and skips some in a flood. </span>
          <Button onClick={onBrowse}>Pause and list all</Button>
        </div>
      )}
    </>
  );
}
