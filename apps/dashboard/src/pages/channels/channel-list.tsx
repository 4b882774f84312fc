import { Hash } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { call } from '../../api/client.js';
import { usePages } from '../../api/queries.js';
import { AddButton } from '../../schema-form/index.js';
import { type Column, Empty, Page, TableCard } from '../../ui/index.js';
import { ChannelAgent, botName, type Channel, CHANNEL_FORM, ChannelStatus, REFRESH } from './channel-parts.js';
import { CHANNELS_PAGE } from './layout.js';

const COLUMNS: Column<Channel>[] = [
  { title: 'Name', cell: ({ name }) => name },
  { title: 'State', cell: (channel) => <ChannelStatus channel={channel} /> },
  { title: 'Platform', cell: ({ kind }) => kind },
  { title: 'Bot', secondary: true, cell: botName },
  { title: 'Agent', secondary: true, cell: (channel) => <ChannelAgent channel={channel} /> },
  {
    title: 'Last error',
    grow: true,
    secondary: true,
    cell: ({ state }) => <span className="muted">{state.lastError}</span>,
  },
];

export function ChannelList(): ReactNode {
  const navigate = useNavigate();
  const pages = usePages('/v1/channels', undefined, REFRESH);
  const add = (
    <AddButton
      noun="channel"
      {...CHANNEL_FORM}
      save={(body) => call('post', '/v1/channels', { body })}
      onDone={({ id }) => navigate(`/channels/${id}`)}
    />
  );
  const empty = (
    <Empty title="No channels yet" icon={Hash}>
      Add a bot's account on a chat platform. What users write to it then passes through your hooks, commands and agent.
    </Empty>
  );
  return (
    <Page {...CHANNELS_PAGE} actions={add}>
      <TableCard label="Channels" pages={pages} columns={COLUMNS} to={({ id }) => `/channels/${id}`} empty={empty} />
    </Page>
  );
}
