import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Schemas } from '#sdk';
import { usePages } from '../../api/queries.js';
import { labelOf } from '../../schema-form/index.js';
import { Badge, Card, type Column, Empty, List, Time, type Tone } from '../../ui/index.js';
import { Frame } from './frame.js';

type Notice = Schemas['Event'];

interface Change {
  resource: string;
  action: string;
  id: string;
  name?: string;
  fields?: string[];
}

const TONES: Record<string, Tone> = { created: 'success', updated: 'info', deleted: 'danger' };

const changeOf = ({ data }: Notice): Change => data as Change;

function subjectOf(notice: Notice): string {
  const { resource, name, id } = changeOf(notice);
  return `${labelOf(resource)} ${name ?? id}`;
}

const COLUMNS: Column<Notice>[] = [
  { title: 'What', cell: subjectOf },
  { title: 'Change', cell: (notice) => <Badge tone={TONES[changeOf(notice).action]}>{changeOf(notice).action}</Badge> },
  { title: 'Fields', grow: true, minor: true, cell: (notice) => <code>{changeOf(notice).fields?.join(', ')}</code> },
  { title: 'By', minor: true, cell: ({ actor }) => actor.name },
  { title: 'When', right: true, cell: ({ receivedAt }) => <Time value={receivedAt} /> },
];

export function Changes(): ReactNode {
  const pages = usePages('/v1/events', { query: { type: 'hookline.config.changed' } });
  const empty = (
    <Empty title="No changes yet" icon={History}>
      Each change to a hook, key or setting is listed here for as long as history is kept.
    </Empty>
  );
  return (
    <Frame>
      <Card flush>
        <List label="Changes" pages={pages} columns={COLUMNS} to={({ id }) => `/events/${id}`} empty={empty} />
      </Card>
    </Frame>
  );
}
