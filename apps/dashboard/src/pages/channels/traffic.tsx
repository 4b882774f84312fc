import { MessagesSquare, Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Schemas } from '#sdk';
import { usePages } from '../../api/queries.js';
import { STANDING } from '../../traffic/delivery-parts.js';
import { sessionPath } from '../../traffic/summary.js';
import { Badge, Card, type Column, Empty, LinkButton, List, Status, Time } from '../../ui/index.js';
import { type Channel, REFRESH } from './channel-parts.js';

type Message = Schemas['MessageSummary'];

const SHOWN = 10;

const MESSAGE_COLUMNS: Column<Message>[] = [
  // The key is `<channel>:<user or group>:<id>`.
  { title: 'Chat', grow: true, cell: ({ sessionKey }) => sessionKey.split(':').slice(1).join(' ') },
  {
    title: 'Status',
    cell: ({ status }) => (status === 'completed' ? <Badge tone="success">{status}</Badge> : <Status value={status} />),
  },
  {
    title: 'Links',
    untitled: true,
    minor: true,
    cell: ({ runId, approvalId }) => (
      <div className="row">
        {runId && <Link to={`/agents/runs/${runId}`}>Run</Link>}
        {approvalId && <Link to={`/approvals?id=${approvalId}`}>Approval</Link>}
      </div>
    ),
  },
  { title: 'Received', right: true, cell: ({ createdAt }) => <Time value={createdAt} /> },
];

const DELIVERY_COLUMNS: Column<Schemas['Delivery']>[] = [
  { title: 'Delivery', grow: true, cell: ({ id }) => <code>{id}</code> },
  STANDING,
  { title: 'Attempts', minor: true, right: true, cell: ({ attemptCount }) => attemptCount },
  { title: 'Queued', right: true, cell: ({ createdAt }) => <Time value={createdAt} /> },
];

export function Incoming({ channel }: { channel: Channel }): ReactNode {
  const pages = usePages('/v1/messages', { query: { channelId: channel.id, limit: SHOWN } }, REFRESH);
  const empty = (
    <Empty title="No messages yet" icon={MessagesSquare}>
      Write <code>/help</code> to the bot, and it shows here.
    </Empty>
  );
  const toSession = ({ sessionKey }: Message): string => sessionPath(sessionKey);
  return (
    <Card flush title="Recent messages" description="Open one to read its session.">
      <List label="Recent messages" pages={pages} columns={MESSAGE_COLUMNS} to={toSession} empty={empty} />
    </Card>
  );
}

export function Outgoing({ channel: { hookId } }: { channel: Channel }): ReactNode {
  const pages = usePages('/v1/deliveries', { query: { hookId, limit: SHOWN } }, REFRESH);
  const empty = (
    <Empty title="Nothing sent yet" icon={Send}>
      Replies show here once a hook, a command or the agent answers.
    </Empty>
  );
  const failed = (
    <LinkButton small to={`/deliveries?hookId=${hookId}&status=failed`}>
      Show failed
    </LinkButton>
  );
  return (
    <Card flush title="Outgoing deliveries" description="One for each part of a reply." actions={failed}>
      <List
        label="Outgoing deliveries"
        pages={pages}
        columns={DELIVERY_COLUMNS}
        to={({ id }) => `/deliveries/${id}`}
        empty={empty}
      />
    </Card>
  );
}
