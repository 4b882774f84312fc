import type { ReactNode } from 'react';
import { wordsMatcher } from '#contracts/display';
import type { Schemas } from '#sdk';
import { useGet } from '../../api/queries.js';
import {
  Badge,
  Callout,
  Card,
  ChoiceFilter,
  type Column,
  Empty,
  FilterBar,
  Loaded,
  Page,
  Table,
  TextFilter,
  useFilters,
} from '../../ui/index.js';
import { CONNECTIONS_PAGE } from './layout.js';

type Tool = Schemas['CatalogTool'];

const SOURCES: Record<string, string> = { server: 'Hookline', http: 'HTTP', mcp: 'MCP' };
const SOURCE_CHOICES = Object.entries(SOURCES).map(([value, label]) => ({ value, label }));

function sourceLabel({ source, connection }: Tool): string {
  return [SOURCES[source] ?? source, connection].filter(Boolean).join(': ');
}

const COLUMNS: Column<Tool>[] = [
  { title: 'Name', cell: ({ name }) => <code>{name}</code> },
  {
    title: 'Description',
    grow: true,
    secondary: true,
    cell: ({ description }) => <span title={description}>{description}</span>,
  },
  {
    title: 'Source',
    cell: sourceLabel,
  },
  { title: 'Access', cell: ({ readOnly }) => <AccessBadge readOnly={readOnly} /> },
];

export function AccessBadge({ readOnly }: { readOnly: boolean }): ReactNode {
  return readOnly ? <Badge tone="success">read only</Badge> : <Badge tone="warning">side effects</Badge>;
}

export function Catalog(): ReactNode {
  const catalog = useGet('/v1/tool-catalog');
  const filters = useFilters('search', 'source');
  const { search = '', source } = filters.values;
  const matches = (tool: Tool): boolean =>
    (source ?? tool.source) === tool.source &&
    wordsMatcher(search)(`${tool.name} ${tool.description} ${sourceLabel(tool)}`);
  return (
    <Page {...CONNECTIONS_PAGE}>
      <FilterBar filters={filters}>
        <TextFilter filters={filters} name="search" label="Search tools" />
        <ChoiceFilter filters={filters} name="source" label="Source" choices={SOURCE_CHOICES} />
      </FilterBar>
      {catalog.data?.unreachable.map(({ connection, detail }) => (
        <Callout key={connection} tone="warning">
          The tools of <strong>{connection}</strong> are missing here: {detail}
        </Callout>
      ))}
      <Card flush>
        <Loaded query={catalog}>
          {({ items }) =>
            items.some(matches) ? (
              <Table label="Tool catalog" items={items.filter(matches)} columns={COLUMNS} keyOf={({ name }) => name} />
            ) : (
              <Empty title="No tool matches">Clear the filters, or add an HTTP tool or an MCP connection.</Empty>
            )
          }
        </Loaded>
      </Card>
    </Page>
  );
}
