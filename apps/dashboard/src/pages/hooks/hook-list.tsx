import { SearchX, Webhook } from 'lucide-react';
import type { ReactNode } from 'react';
import { wordsMatcher } from '#contracts/display';
import { usePages } from '../../api/queries.js';
import { Card, ChoiceFilter, type Column, Empty, FilterBar, List, TextFilter, useFilters } from '../../ui/index.js';
import {
  formatBacklog,
  Health,
  type Hook,
  MODES,
  REFRESH_MS,
  State,
  stateOf,
  STATES,
  summaryOf,
  useBacklogs,
  useOptions,
} from './hook.js';
import { HooksPage, NewHookButton } from './hooks-page.js';

/** As many as a tenant has by default, so the filters can work on the whole list. */
const ALL = { query: { limit: 1000 } };

function isFailing({ health }: Hook): boolean {
  return health.status === 'failing' || health.status === 'down';
}

function fits(hook: Hook, { kind, mode, state, text = '' }: Record<string, string | undefined>): boolean {
  return (
    (!kind || hook.kind === kind) &&
    (!mode || hook.mode === mode) &&
    (!state || (state === 'failing' ? isFailing(hook) : stateOf(hook) === state)) &&
    wordsMatcher(text)([hook.id, hook.name, summaryOf(hook), hook.kind, hook.mode, hook.filter].join('\n'))
  );
}

export function HookList(): ReactNode {
  const filters = useFilters('text', 'kind', 'mode', 'state');
  const pages = usePages('/v1/hooks', ALL, { everyMs: REFRESH_MS });
  const backlogs = useBacklogs();
  const kinds = useOptions().data?.kinds.map(({ name }) => name) ?? [];
  const columns: Column<Hook>[] = [
    { title: 'Name', cell: ({ name }) => name },
    { title: 'Events', grow: true, minor: true, cell: (hook) => <code className="muted">{summaryOf(hook)}</code> },
    { title: 'Kind', minor: true, cell: ({ kind }) => kind },
    { title: 'Mode', minor: true, cell: ({ mode }) => mode },
    { title: 'State', cell: (hook) => <State hook={hook} /> },
    { title: 'Health', cell: (hook) => <Health hook={hook} /> },
    {
      title: 'Backlog',
      right: true,
      minor: true,
      cell: ({ id, mode }) => (mode === 'blocking' || !backlogs ? '–' : formatBacklog(backlogs.get(id)?.pending)),
    },
  ];
  const empty = pages.items?.length ? (
    <Empty title="No hook fits these filters" icon={SearchX} />
  ) : (
    <Empty title="No hooks yet" icon={Webhook} action={<NewHookButton />}>
      A hook sends events to your service, or checks them before they count. Start from a template.
    </Empty>
  );
  return (
    <HooksPage>
      <FilterBar filters={filters}>
        <TextFilter filters={filters} name="text" label="Name, event or URL" />
        <ChoiceFilter filters={filters} name="kind" label="Kind" choices={kinds} />
        <ChoiceFilter filters={filters} name="mode" label="Mode" choices={Object.keys(MODES)} />
        <ChoiceFilter filters={filters} name="state" label="State" choices={[...STATES, 'failing']} />
      </FilterBar>
      <Card flush>
        <List
          label="Hooks"
          pages={{ ...pages, items: pages.items?.filter((hook) => fits(hook, filters.values)) }}
          columns={columns}
          to={({ id }) => `/hooks/${id}`}
          empty={empty}
        />
      </Card>
    </HooksPage>
  );
}
