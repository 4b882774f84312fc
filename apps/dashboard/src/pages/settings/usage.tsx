import { ChartColumn } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Schemas } from '#sdk';
import { MAX_PAGE, useGet, usePages } from '../../api/queries.js';
import { Badge, type Column, Empty, Page, TableCard } from '../../ui/index.js';
import { SETTINGS_PAGE } from './layout.js';

type Row = Schemas['Usage'];

const SPENDERS = {
  hook: { list: '/v1/hooks', page: (id: string): string => `/hooks/${id}` },
  agent: { list: '/v1/agents', page: (id: string): string => `/agents/${id}` },
  key: { list: '/v1/keys', page: (): string => '/settings/keys' },
} as const;

interface Spender {
  kind: keyof typeof SPENDERS;
  id: string;
}

function spenderOf({ hookId, agentId, keyId }: Row): Spender {
  if (hookId) return { kind: 'hook', id: hookId };
  return agentId ? { kind: 'agent', id: agentId } : { kind: 'key', id: keyId ?? '' };
}

/** Every digit, since people compare these with a provider's bill. */
function countColumn(title: string, count: (row: Row) => number): Column<Row> {
  return { title, right: true, secondary: true, cell: (row) => count(row).toLocaleString('en') };
}

const COLUMNS: Column<Row>[] = [
  { title: 'Day', cell: ({ day }) => day },
  { title: 'Used by', grow: true, cell: (row) => <UsedBy row={row} /> },
  countColumn('Calls', ({ calls }) => calls),
  countColumn('Input', ({ inputTokens }) => inputTokens),
  countColumn('Of that cached', ({ cacheReadTokens }) => cacheReadTokens),
  countColumn('Output', ({ outputTokens }) => outputTokens),
  countColumn('Total', ({ totalTokens }) => totalTokens),
];

export function Usage(): ReactNode {
  const pages = usePages('/v1/usage');
  const budget = useGet('/v1/settings').data?.dailyTokenBudget;
  const against =
    typeof budget === 'number' ? ` The totals count against a daily budget of ${budget.toLocaleString('en')}.` : '';
  const empty = (
    <Empty title="No tokens used yet" icon={ChartColumn}>
      They are counted for each hook and agent that calls a model, and for each key that uses the proxy.
    </Empty>
  );
  return (
    <Page {...SETTINGS_PAGE}>
      <TableCard
        title="Model tokens"
        description={`By day in UTC.${against}`}
        label="Model tokens"
        pages={pages}
        columns={COLUMNS}
        keyOf={(row) => `${row.day} ${spenderOf(row).id}`}
        empty={empty}
      />
    </Page>
  );
}

/** Usage outlives its hook, agent or key, which is then shown by its id. The admin's key has the id `admin`. */
function UsedBy({ row }: { row: Row }): ReactNode {
  const { kind, id } = spenderOf(row);
  const { list, page } = SPENDERS[kind];
  const known: { id: string; name: string; hint?: string }[] = useGet(list, MAX_PAGE).data?.items ?? [];
  const found = known.find((each) => each.id === id);
  return (
    <div className="row">
      <Badge>{kind}</Badge>
      {found ? (
        <Link className="truncate" to={page(id)}>
          {found.name}
        </Link>
      ) : (
        <code className="truncate">{id}</code>
      )}
      {found?.hint && <code className="muted">…{found.hint}</code>}
      {row.estimatedCalls > 0 && <Badge tone="warning">{row.estimatedCalls} estimated</Badge>}
    </div>
  );
}
