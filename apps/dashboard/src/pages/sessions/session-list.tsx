import { MessagesSquare, SearchX, UserX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { erasureSummary } from '#contracts/display';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { usePages } from '../../api/queries.js';
import { Can } from '../../shell/me.js';
import { customerColumn, CustomerFilter, useHasCustomers } from '../../shared/customer-parts.js';
import { withCustomer } from '../../shared/customer-paths.js';
import { SearchBox } from '../../shared/search-box.js';
import { useSessionName } from '../../shared/session-names.js';
import {
  type Column,
  Empty,
  FilterBar,
  FormButton,
  LinkButton,
  Page,
  Switch,
  TableCard,
  TextField,
  Time,
  useFilters,
} from '../../ui/index.js';
import { SessionLine } from './session-line.js';

const REFRESH_MS = 5000;

const buildColumns = (
  nameOf: (sessionKey: string) => string,
  items?: Schemas['Session'][],
): Column<Schemas['Session']>[] => [
  {
    title: 'Session',
    grow: true,
    cell: (session) => <SessionLine session={session} name={nameOf(session.sessionKey)} />,
  },
  ...customerColumn(items),
  { title: 'Began', secondary: true, cell: ({ createdAt }) => <Time exact value={createdAt} /> },
  { title: 'Last active', right: true, cell: ({ activeAt }) => <Time value={activeAt} /> },
];

export function SessionList(): ReactNode {
  const filters = useFilters('text', 'customerId');
  const nameOf = useSessionName();
  const { text, customerId } = filters.values;
  const pages = usePages('/v1/sessions', { query: { text, customerId } }, { everyMs: !text && REFRESH_MS });
  // A session that becomes active between two pages can be on both.
  const items = pages.items && [...new Map(pages.items.map((session) => [session.id, session])).values()];
  const empty = text ? (
    <Empty
      title={pages.more ? 'Nothing found so far' : 'No session has such a key'}
      icon={SearchX}
      action={
        <LinkButton to={withCustomer(`/events?text=${encodeURIComponent(text)}`, customerId)}>
          Search what was said
        </LinkButton>
      }
    >
      {pages.more && 'One search reads 5,000 sessions. Show more to search those that have been idle longer.'}
    </Empty>
  ) : (
    <Empty title={customerId ? 'This customer has no sessions' : 'No sessions yet'} icon={MessagesSquare}>
      A session begins with the first event or message that has a <code>sessionKey</code>.
    </Empty>
  );
  return (
    <Page
      title="Sessions"
      description="Conversations, the most lately active first."
      actions={
        <Can scope="manage">
          <EraseUser key={customerId} listedCustomer={customerId} />
        </Can>
      }
    >
      <FilterBar filters={filters}>
        <SearchBox filters={filters} label="Search keys, or paste an id" />
        <CustomerFilter filters={filters} />
      </FilterBar>
      <TableCard
        label="Sessions"
        pages={{ ...pages, items }}
        columns={buildColumns(nameOf, items)}
        to={({ id }) => `/sessions/${id}`}
        empty={empty}
      />
    </Page>
  );
}

function EraseUser({ listedCustomer = '' }: { listedCustomer?: string }): ReactNode {
  const [userId, setUserId] = useState('');
  const [customer, setCustomer] = useState(listedCustomer);
  const [everywhere, setEverywhere] = useState(false);
  const hasCustomers = useHasCustomers() || listedCustomer !== '';
  // The same id under two customers is two people, so all of them go only when that is asked for.
  const customerId = customer.trim();
  const query = everywhere ? {} : customerId ? { customerId } : { noCustomer: true };
  const reset = (): void => {
    setUserId('');
    setCustomer(listedCustomer);
    setEverywhere(false);
  };
  return (
    <FormButton
      danger
      label="Erase a user"
      icon={UserX}
      title="Erase a user"
      submit="Erase"
      act={() => call('delete', '/v1/users/{userId}', { params: { path: { userId }, query } })}
      result={renderErasure}
      onClose={reset}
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
      {hasCustomers && !everywhere && (
        <TextField
          label="Customer id"
          path="customerId"
          optional
          hint="Whose user it is. Empty: the user who has no customer."
          autoComplete="off"
          spellCheck={false}
          value={customer}
          onChange={setCustomer}
        />
      )}
      {hasCustomers && (
        <Switch
          label="Under every customer"
          hint="Only if that id means the same person everywhere."
          checked={everywhere}
          onChange={setEverywhere}
        />
      )}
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
