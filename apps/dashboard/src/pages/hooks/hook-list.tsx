import { SearchX, Webhook } from 'lucide-react';
import type { ReactNode } from 'react';
import { wordsMatcher } from '#contracts/display';
import { MAX_PAGE, usePages } from '../../api/queries.js';
import { ChoiceFilter, type Column, Empty, FilterBar, TableCard, TextFilter, useFilters } from '../../ui/index.js';
import {
  formatBacklog,
  HealthBadge,
  type Hook,
  hookState,
  MODES,
  REFRESH_MS,
  StateBadge,
  STATES,
  summarizeHook,
  useBacklogs,
  useHookOptions,
} from './hook-parts.js';
import { HooksLayout, NewHookButton } from './layout.js';

function isFailing({ health }: Hook): boolean {
  return health.status === 'failing' || health.status === 'down';
}

function matchesFilters(hook: Hook, { kind, mode, state, text = '' }: Record<string, string | undefined>): boolean {
  return (
    (!kind || hook.kind === kind) &&
    (!mode || hook.mode === mode) &&
    (!state || (state === 'failing' ? isFailing(hook) : hookState(hook) === state)) &&
    wordsMatcher(text)([hook.id, hook.name, summarizeHook(hook), hook.kind, hook.mode, hook.filter].join('\n'))
  );
}

export function HookList(): ReactNode {
  const filters = useFilters('text', 'kind', 'mode', 'state');
  // By default a tenant has no more hooks than fit on this page, so the filters can run in the browser.
  const pages = usePages('/v1/hooks', MAX_PAGE, { everyMs: REFRESH_MS });
  const backlogs = useBacklogs();
  const kinds = useHookOptions().data?.kinds.map(({ name }) => name) ?? [];
  const columns: Column<Hook>[] = [
    { title: 'Name', cell: ({ name }) => name },
    {
      title: 'Events',
      grow: true,
      secondary: true,
      cell: (hook) => <code className="muted">{summarizeHook(hook)}</code>,
    },
    { title: 'Kind', secondary: true, cell: ({ kind }) => kind },
    { title: 'Mode', secondary: true, cell: ({ mode }) => mode },
    { title: 'State', cell: (hook) => <StateBadge hook={hook} /> },
    { title: 'Health', cell: (hook) => <HealthBadge hook={hook} /> },
    {
      title: 'Backlog',
      right: true,
      secondary: true,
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
    <HooksLayout>
      <FilterBar filters={filters}>
        <TextFilter filters={filters} name="text" label="Name, event or URL" />
        <ChoiceFilter filters={filters} name="kind" label="Kind" choices={kinds} />
        <ChoiceFilter filters={filters} name="mode" label="Mode" choices={Object.keys(MODES)} />
        <ChoiceFilter filters={filters} name="state" label="State" choices={[...STATES, 'failing']} />
      </FilterBar>
      <TableCard
        label="Hooks"
        pages={{ ...pages, items: pages.items?.filter((hook) => matchesFilters(hook, filters.values)) }}
        columns={columns}
        to={({ id }) => `/hooks/${id}`}
        empty={empty}
      />
    </HooksLayout>
  );
}
