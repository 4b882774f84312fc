import { MessagesSquare, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Schemas } from '#sdk';
import { usePages } from '../../api/queries.js';
import { Can } from '../../shell/me.js';
import { SearchBox } from '../../traffic/search-box.js';
import { useSessionName } from '../../traffic/session-names.js';
import { Card, type Column, Empty, FilterBar, LinkButton, List, Page, Time, useFilters } from '../../ui/index.js';
import { EraseUser } from './erase-user.js';

const REFRESH_MS = 5000;

const columnsOf = (nameOf: (sessionKey: string) => string): Column<Schemas['Session']>[] => [
  { title: 'Session', grow: true, cell: ({ sessionKey }) => nameOf(sessionKey) },
  { title: 'Began', minor: true, cell: ({ createdAt }) => <Time exact value={createdAt} /> },
  { title: 'Last active', right: true, cell: ({ activeAt }) => <Time value={activeAt} /> },
];

export function SessionList(): ReactNode {
  const filters = useFilters('text');
  const nameOf = useSessionName();
  const { text } = filters.values;
  const pages = usePages('/v1/sessions', { query: { text } }, { everyMs: !text && REFRESH_MS });
  // A session that becomes active between two pages can be on both.
  const items = pages.items && [...new Map(pages.items.map((session) => [session.id, session])).values()];
  const empty = text ? (
    <Empty
      title={pages.more ? 'Nothing found so far' : 'No session has such a key'}
      icon={SearchX}
      action={<LinkButton to={`/events?text=${encodeURIComponent(text)}`}>Search what was said</LinkButton>}
    >
      {pages.more && 'One search reads 5,000 sessions. Show more to search those that have been idle longer.'}
    </Empty>
  ) : (
    <Empty title="No sessions yet" icon={MessagesSquare}>
      A session begins with the first event or message that has a <code>sessionKey</code>.
    </Empty>
  );
  return (
    <Page
      title="Sessions"
      description="Conversations, the most lately active first."
      actions={
        <Can scope="manage">
          <EraseUser />
        </Can>
      }
    >
      <FilterBar filters={filters}>
        <SearchBox filters={filters} label="Search keys, or paste an id" />
      </FilterBar>
      <Card flush>
        <List
          label="Sessions"
          pages={{ ...pages, items }}
          columns={columnsOf(nameOf)}
          to={({ id }) => `/sessions/${id}`}
          empty={empty}
        />
      </Card>
    </Page>
  );
}
