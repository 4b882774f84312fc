import { MessagesSquare, Trash2 } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { useNavigate } from 'react-router';
import { call } from '../../api/client.js';
import { useGet, usePages } from '../../api/queries.js';
import { Can } from '../../shell/me.js';
import { usePathId } from '../../traffic/path-id.js';
import { useSessionName } from '../../traffic/session-names.js';
import { Button, Callout, Card, Confirm, Empty, Facts, Id, LinkButton, Loaded, Page, Time } from '../../ui/index.js';
import { momentsOf } from './conversation.js';
import { MomentView } from './moment.js';

const PAGE = 100;
const REFRESH_MS = 3000;

export function SessionPage(): ReactNode {
  const id = usePathId();
  const navigate = useNavigate();
  const query = useGet('/v1/sessions/{id}', { path: { id } });
  const nameOf = useSessionName();
  const session = query.data;
  const actions = session && (
    <>
      <LinkButton to={`/events?sessionKey=${encodeURIComponent(session.sessionKey)}`}>List its events</LinkButton>
      <Can scope="manage">
        <Confirm
          label="Erase"
          title="Erase this session?"
          icon={Trash2}
          act={() => call('delete', '/v1/sessions/{id}', { params: { path: { id: session.id } } })}
          done="Session erased"
          onDone={() => navigate('/sessions', { replace: true })}
        >
          Its messages, events and deliveries go, pending ones too, and so do the memories learnt in it. This cannot be
          undone.
        </Confirm>
      </Can>
    </>
  );
  return (
    <Page
      title={session ? nameOf(session.sessionKey) : 'Session'}
      back={{ to: '/sessions', label: 'Sessions' }}
      actions={actions}
    >
      <Loaded query={query}>
        {(found) => (
          <div className="split">
            <Card flush title="Timeline">
              <Timeline id={found.id} />
            </Card>
            <Card title="Details">
              <Facts
                facts={{
                  ID: <Id value={found.id} />,
                  Key: <Id value={found.sessionKey} />,
                  Began: <Time exact value={found.createdAt} />,
                  'Last active': <Time exact value={found.activeAt} />,
                }}
              />
            </Card>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

/** Opens on the latest events, and reads downwards as a chat does. */
function Timeline({ id }: { id: string }): ReactNode {
  const pages = usePages(
    '/v1/sessions/{id}/timeline',
    { path: { id }, query: { limit: PAGE } },
    { everyMs: REFRESH_MS },
  );
  const { items, more, isFetchingMore } = pages;
  const moments = useMemo(() => items && momentsOf(items.toReversed()), [items]);
  return (
    <Loaded query={{ ...pages, data: moments }}>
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
            <ol className="timeline" aria-label="Timeline">
              {shown.map((moment) => (
                <MomentView key={moment.entries[0].event.id} moment={moment} />
              ))}
            </ol>
          )}
        </>
      )}
    </Loaded>
  );
}
