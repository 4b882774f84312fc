import { Activity, CalendarClock, Pause, Play, SearchX, Send } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { useNavigate } from 'react-router';
import { call } from '../../api/client.js';
import { usePages } from '../../api/queries.js';
import { SchemaButton } from '../../schema-form/index.js';
import { Can } from '../../shell/me.js';
import { customerColumn, CustomerFilter, useHasCustomers } from '../../shared/customer-parts.js';
import { OtherWaysIn } from '../../shared/other-ways-in.js';
import { parsePastedId, SearchBox } from '../../shared/search-box.js';
import { useSessionKey, useSessionName } from '../../shared/session-names.js';
import { type Event, summarizeEvent } from '../../shared/event-fields.js';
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
  Page,
  PagedTable,
  Status,
  TextFilter,
  Time,
  useFilters,
} from '../../ui/index.js';
import { TAIL_LENGTH, type TailQuery, useTail } from './use-tail.js';

const FILTERS = ['text', 'type', 'customerId', 'sessionKey', 'userId', 'verdict', 'since', 'until'] as const;
const VERDICTS = ['allow', 'mute', 'ask', 'block'];

const buildColumns = (nameOf: (sessionKey: string) => string, items?: Event[]): Column<Event>[] => [
  {
    title: 'Event',
    grow: true,
    cell: (event) => (
      <span className="event-line">
        <code>{event.type}</code>
        <span className="muted">{summarizeEvent(event)}</span>
      </span>
    ),
  },
  { title: 'Verdict', cell: ({ verdict }) => <Status value={verdict} /> },
  ...customerColumn(items),
  { title: 'Session', secondary: true, cell: ({ sessionKey }) => nameOf(sessionKey ?? '') },
  { title: 'Received', right: true, cell: ({ receivedAt }) => <Time value={receivedAt} /> },
];

/** The type filter matches by prefix, so the `*` of a pattern such as `tool.*` is dropped. */
function toTypePrefix(typed?: string): string | undefined {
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
        <CustomerFilter filters={filters} />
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
  const query = { ...values, sessionKey, typePrefix: toTypePrefix(type) } as TailQuery;
  const nameOf = useSessionName();
  const hasCustomers = useHasCustomers();
  const tail = useTail(query, live);
  const pages = usePages('/v1/events', { query }, { enabled: tail.hasCursor && !parsePastedId(values.text) });
  const items = useMemo(() => {
    if (tail.overflowed) return tail.events;
    const listed = new Set(pages.items?.map(({ id }) => id));
    return pages.items && [...tail.events.filter(({ id }) => !listed.has(id)), ...pages.items];
  }, [tail, pages.items]);
  const empty = filters.active ? (
    <Empty title={pages.more ? 'Nothing found so far' : 'No events match'} icon={SearchX}>
      {pages.more
        ? 'One search reads up to 5,000 events. Show more to search further back.'
        : (values.sessionKey ?? values.userId) && hasCustomers && !values.customerId
          ? "Try fewer filters. A customer's session or user is found only together with the customer's id."
          : 'Try fewer filters. Notices are listed only under their type, such as hookline.*.'}
    </Empty>
  ) : (
    <Empty title="No events yet" icon={Activity}>
      Post one to <code>/v1/events</code>, and it shows here at once. <OtherWaysIn />
    </Empty>
  );
  return (
    <>
      {live && tail.failing && !pages.error && (
        <Callout tone="warning">New events cannot be read. Trying again.</Callout>
      )}
      <PagedTable
        label="Events"
        pages={{ ...pages, items, more: tail.overflowed ? undefined : pages.more }}
        columns={buildColumns(nameOf, items)}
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

const BOUNDS = [
  ['since', 'From'],
  ['until', 'Before'],
] as const;

/** The URL has UTC, so that a link means the same to everybody. The field has local time. */
function toLocalTime(time = ''): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return '';
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

function TimeFilter({ filters }: { filters: Filters<'since' | 'until'> }): ReactNode {
  const [asked, setAsked] = useState(false);
  if (!asked && !filters.values.since && !filters.values.until) {
    return (
      <Button icon={CalendarClock} onClick={() => setAsked(true)}>
        Time
      </Button>
    );
  }
  const fields = BOUNDS.map(([name, label]) => (
    <label key={name} className="time-filter">
      <span className="muted">{label}</span>
      <input
        type="datetime-local"
        max="9999-12-31T23:59"
        ref={(input) => {
          // Leave a focused field alone: a half-typed time has no value, and would be wiped.
          if (input && input !== document.activeElement) input.value = toLocalTime(filters.values[name]);
        }}
        onChange={({ target }) => {
          setAsked(true);
          filters.set({ [name]: target.value >= '1970' ? new Date(target.value).toISOString() : undefined });
        }}
      />
    </label>
  ));
  return <div className="row">{fields}</div>;
}

const SAMPLE = { type: 'message.generate', sessionKey: 'test', data: { role: 'user', content: 'hello' } };

function SendEvent(): ReactNode {
  const navigate = useNavigate();
  return (
    <SchemaButton
      label="Send a test event"
      variant="primary"
      icon={Send}
      schema="PostEvent"
      initial={SAMPLE}
      order={['type', 'sessionKey', 'data']}
      submit="Send"
      save={(body) => call('post', '/v1/events', { body })}
      onDone={({ id }) => navigate(`/events/${id}`)}
    >
      <p className="muted">It is a real event: your hooks run, and it is stored and delivered.</p>
    </SchemaButton>
  );
}
