import type { ReactNode } from 'react';
import type { Schemas } from '#sdk';
import { useGet } from '../../api/queries.js';
import { useSessionName } from '../../traffic/session-names.js';
import { Badge, Card, Countdown, LinkButton, sentence, Table, Time } from '../../ui/index.js';

const SHOWN = 3;
const EVERY_MS = 5000;

export function FailingHooks({ hooks }: { hooks: Schemas['FailingHook'][] }): ReactNode {
  if (hooks.length === 0) return null;
  return (
    <Card flush title="Failing hooks">
      <Table
        label="Failing hooks"
        items={hooks}
        to={({ id }) => `/hooks/${id}`}
        columns={[
          { title: 'Hook', cell: ({ name }) => <span className="attention-name">{name}</span> },
          { title: 'Status', cell: ({ status }) => <Badge tone="danger">{status}</Badge> },
          {
            title: 'Last error',
            grow: true,
            cell: ({ error }) => <span title={error ?? undefined}>{error && sentence(error)}</span>,
          },
          { title: 'Since', minor: true, cell: ({ failingSince }) => failingSince && <Time value={failingSince} /> },
        ]}
      />
    </Card>
  );
}

export function Waiting(): ReactNode {
  const { data } = useGet('/v1/approvals', { query: { status: 'pending', limit: SHOWN } }, { everyMs: EVERY_MS });
  const nameOf = useSessionName();
  if (!data?.items.length) return null;
  const all = (
    <LinkButton small to="/approvals">
      {data.nextCursor ? 'See the rest' : 'Open the inbox'}
    </LinkButton>
  );
  return (
    <Card flush title="Waiting for a person" actions={all}>
      <Table
        label="Waiting for a person"
        items={data.items}
        to={({ id }) => `/approvals?id=${id}`}
        columns={[
          { title: 'Question', grow: true, cell: ({ question, eventType }) => question ?? eventType },
          { title: 'Event', minor: true, cell: ({ eventType }) => <code>{eventType}</code> },
          {
            title: 'Session',
            minor: true,
            cell: ({ sessionKey }) => <span className="attention-name">{nameOf(sessionKey ?? '')}</span>,
          },
          { title: 'Time left', right: true, cell: ({ expiresAt }) => <Countdown until={expiresAt} /> },
        ]}
      />
    </Card>
  );
}
