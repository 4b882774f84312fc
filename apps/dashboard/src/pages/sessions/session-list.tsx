import { MessagesSquare, SearchX, UserX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { erasureSummary } from '#contracts/display';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { useAction, usePages } from '../../api/queries.js';
import { Can } from '../../shell/me.js';
import { SearchBox } from '../../shared/search-box.js';
import { useSessionName } from '../../shared/session-names.js';
import {
  Button,
  Card,
  type Column,
  Dialog,
  DoneButton,
  Empty,
  Field,
  FilterBar,
  Form,
  LinkButton,
  Page,
  PagedTable,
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
      <Card flush>
        <PagedTable
          label="Sessions"
          pages={{ ...pages, items }}
          columns={buildColumns(nameOf)}
          to={({ id }) => `/sessions/${id}`}
          empty={empty}
        />
      </Card>
    </Page>
  );
}

type Erased = Schemas['UserErasure'];

function EraseUser(): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={UserX} onClick={() => setOpen(true)}>
        Erase a user
      </Button>
      {open && <EraseUserDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function EraseUserDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [userId, setUserId] = useState('');
  const action = useAction(() => call('delete', '/v1/users/{userId}', { params: { path: { userId } } }), {
    quiet: true,
  });
  return (
    <Dialog title="Erase a user" onClose={onClose}>
      {action.data ? (
        <Outcome erased={action.data} onClose={onClose} />
      ) : (
        <Form action={action} submit="Erase" danger unsaved={false} onSubmit={() => action.mutate()} onCancel={onClose}>
          <p>
            Their events, approvals, deliveries, runs, messages and memories go, and so do the sessions that were only
            theirs. In a group, only their part goes. This cannot be undone.
          </p>
          <Field label="User id" path="userId" hint="The metadata.userId as it was sent, before any hook redacted it.">
            {(control) => (
              <input
                {...control}
                required
                autoComplete="off"
                spellCheck={false}
                value={userId}
                onChange={({ target }) => setUserId(target.value)}
              />
            )}
          </Field>
        </Form>
      )}
    </Dialog>
  );
}

function Outcome({ erased, onClose }: { erased: Erased; onClose: () => void }): ReactNode {
  return (
    <div className="stack">
      <output>{erasureSummary(erased)}</output>
      <h3>What this does not reach</h3>
      <ul>
        {erased.notErased.map((place) => (
          <li key={place}>{place}</li>
        ))}
      </ul>
      <DoneButton onClick={onClose} />
    </div>
  );
}
