import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Schemas } from '#sdk';
import { usePages } from '../../api/queries.js';
import { toLabel } from '../../schema-form/index.js';
import { Badge, type Column, Empty, Page, TableCard, Time, type Tone } from '../../ui/index.js';
import { SETTINGS_PAGE } from './layout.js';

type Notice = Schemas['Event'];

interface Change {
  resource: string;
  action: string;
  id: string;
  name?: string;
  fields?: string[];
}

const TONES: Record<string, Tone> = { created: 'success', updated: 'info', deleted: 'danger' };

const readChange = ({ data }: Notice): Change => data as Change;

function describeResource(notice: Notice): string {
  const { resource, name, id } = readChange(notice);
  return `${toLabel(resource)} ${name ?? id}`;
}

const COLUMNS: Column<Notice>[] = [
  { title: 'What', cell: describeResource },
  {
    title: 'Change',
    cell: (notice) => <Badge tone={TONES[readChange(notice).action]}>{readChange(notice).action}</Badge>,
  },
  {
    title: 'Fields',
    grow: true,
    secondary: true,
    cell: (notice) => <code>{readChange(notice).fields?.join(', ')}</code>,
  },
  { title: 'By', secondary: true, cell: ({ actor }) => actor.name },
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
    <Page {...SETTINGS_PAGE}>
      <TableCard label="Changes" pages={pages} columns={COLUMNS} to={({ id }) => `/events/${id}`} empty={empty} />
    </Page>
  );
}
