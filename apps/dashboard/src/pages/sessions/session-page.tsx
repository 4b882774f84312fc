import { MessagesSquare } from 'lucide-react';
import { Fragment, type ReactNode, useMemo } from 'react';
import { Link } from 'react-router';
import { previewLine } from '#contracts/display';
import type { Schemas } from '#sdk';
import { MAX_PAGE, type Pages, useGet, usePages } from '../../api/queries.js';
import { CustomerLink } from '../../shared/customer-parts.js';
import { withCustomer } from '../../shared/customer-paths.js';
import { readStringField } from '../../shared/event-fields.js';
import { DeleteButton } from '../../shared/resource-actions.js';
import { useSessionName } from '../../shared/session-names.js';
import { usePathId } from '../../shared/use-path-id.js';
import {
  Button,
  Callout,
  Card,
  Empty,
  FactsCard,
  Id,
  LinkButton,
  Loaded,
  Page,
  Time,
  useFilters,
} from '../../ui/index.js';
import { type Entry, groupEntries } from './timeline.js';
import { TimelineRow } from './timeline-row.js';

const PAGE_SIZE = 100;
const REFRESH_MS = 3000;

export function SessionPage(): ReactNode {
  const id = usePathId();
  const { customerId } = useFilters('customerId').values;
  const query = useGet('/v1/sessions/{id}', { path: { id }, query: { customerId } });
  const nameOf = useSessionName();
  const session = query.data;
  const actions = session && (
    <>
      <LinkButton to={withCustomer(`/events?sessionKey=${encodeURIComponent(session.sessionKey)}`, session.customerId)}>
        List its events
      </LinkButton>
      <DeleteButton
        noun="session"
        name={session.customerId && `this session of ${session.customerId}`}
        path="/v1/sessions/{id}"
        id={session.id}
        verb="Erase"
        returnTo="/sessions"
      >
        Its messages, events and deliveries go, pending ones too, and so do the memories learnt in it. This cannot be
        undone.
      </DeleteButton>
    </>
  );
  return (
    <Page
      title={session ? nameOf(session.sessionKey) : 'Session'}
      back={{ to: '/sessions', label: 'Sessions' }}
      actions={actions}
    >
      <Loaded query={query}>{(found) => <SessionDetails session={found} />}</Loaded>
    </Page>
  );
}

function SessionDetails({ session }: { session: Schemas['Session'] }): ReactNode {
  const { id, sessionKey, customerId, createdAt, activeAt } = session;
  const pages = usePages(
    '/v1/sessions/{id}/timeline',
    { path: { id }, query: { limit: PAGE_SIZE } },
    { everyMs: REFRESH_MS },
  );
  /** The values that a field of the metadata has in the events that are loaded. */
  const valuesOf = (name: string): string[] => [
    ...new Set(pages.items?.flatMap(({ event }) => readStringField(event.metadata, name) || [])),
  ];
  const listOf = (name: string): string | undefined => previewLine(valuesOf(name).join(', ')) || undefined;
  const connections = valuesOf('connection');
  return (
    <div className="split">
      <Card flush title="Timeline">
        <Timeline pages={pages} />
      </Card>
      <FactsCard
        facts={{
          ID: <Id value={id} />,
          Key: <Id value={sessionKey} />,
          Customer: customerId && <CustomerLink id={customerId} />,
          Source: listOf('source'),
          Connection: connections.length > 0 && <ConnectionLinks names={connections} />,
          Model: listOf('model'),
          Began: <Time exact value={createdAt} />,
          'Last active': <Time exact value={activeAt} />,
        }}
      />
    </div>
  );
}

/** An event has the name that its connection had at the time, which may no longer lead anywhere. */
function ConnectionLinks({ names }: { names: string[] }): ReactNode {
  const connections = useGet('/v1/connections', MAX_PAGE).data?.items;
  return names.map((name, at) => {
    const id = connections?.find((each) => each.name === name)?.id;
    return (
      <Fragment key={name}>
        {at > 0 && ', '}
        {id ? <Link to={`/connections/${id}`}>{previewLine(name)}</Link> : previewLine(name)}
      </Fragment>
    );
  });
}

/** Shows the latest events, oldest at the top, like a chat. */
function Timeline({ pages }: { pages: Pages<Entry> }): ReactNode {
  const { items, more, isFetchingMore } = pages;
  const timeline = useMemo(() => items && groupEntries(items.toReversed()), [items]);
  return (
    <Loaded query={{ ...pages, data: timeline }}>
      {(shown) => (
        <>
          {items?.some(({ truncated }) => truncated) && (
            <Callout>There are too many deliveries to count here. Each event’s page has all of its own.</Callout>
          )}
          {more && (
            <div className="timeline-earlier">
              <Button busy={isFetchingMore} onClick={more}>
                Show earlier
              </Button>
            </div>
          )}
          {shown.length === 0 ? (
            <Empty title="No events are left" icon={MessagesSquare}>
              They are older than the tenant’s retention.
            </Empty>
          ) : (
            <ol className="stack timeline" aria-label="Timeline">
              {shown.map((item) => (
                <TimelineRow key={item.entries[0].event.id} item={item} />
              ))}
            </ol>
          )}
        </>
      )}
    </Loaded>
  );
}
