import { MessagesSquare, SearchX, UserX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { erasureSummary } from '#contracts/display';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { usePages } from '../../api/queries.js';
import { Can } from '../../shell/me.js';
import { SearchBox } from '../../shared/search-box.js';
import { useSessionName } from '../../shared/session-names.js';
import {
  type Column,
  Empty,
  FilterBar,
  FormButton,
  LinkButton,
  Page,
  TableCard,
  TextField,
  Time,
  useFilters,
} from '../../ui/index.js';

const REFRESH_MS = 5000;

const buildColumns = (nameOf: (sessionKey: string) => string): Column<Schemas['Session']>[] => [
  { title: 'Session', grow: true, cell: ({ sessionKey }) => nameOf(sessionKey) },
  { title: 'Began', secondary: true, cell: ({ createdAt }) => <Time exact value={createdAt} /> },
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
      <TableCard
        label="Sessions"
        pages={{ ...pages, items }}
        columns={buildColumns(nameOf)}
        to={({ id }) => `/sessions/${id}`}
        empty={empty}
      />
    </Page>
  );
}

function EraseUser(): ReactNode {
  const [userId, setUserId] = useState('');
  return (
    <FormButton
      danger
      label="Erase a user"
      icon={UserX}
      title="Erase a user"
      submit="Erase"
      act={() => call('delete', '/v1/users/{userId}', { params: { path: { userId } } })}
      result={renderErasure}
      onClose={() => setUserId('')}
    >
      <p>
        Their events, approvals, deliveries, runs, messages and memories go, and so do the sessions that were only
        theirs. In a group, only their part goes. This cannot be undone.
      </p>
      <TextField
        label="User id"
        path="userId"
        hint="The metadata.userId as it was sent, before any hook redacted it."
        required
        autoComplete="off"
        spellCheck={false}
        value={userId}
        onChange={setUserId}
      />
    </FormButton>
  );
}

function renderErasure(erased: Schemas['UserErasure']): ReactNode {
  return (
    <>
      <output>{erasureSummary(erased)}</output>
      <h3>What this does not reach</h3>
      <ul>
        {erased.notErased.map((place) => (
          <li key={place}>{place}</li>
        ))}
      </ul>
    </>
  );
}
