import type { ReactNode } from 'react';
import { useGet } from '../../api/queries.js';
import { Card, Choices, Field, Loaded, mayDiscard, useFilters } from '../../ui/index.js';
import { useEventTypes } from './event-picker.js';
import { type Mode, MODES } from './hook.js';
import { HooksPage } from './hooks-page.js';
import { Stage } from './stage.js';

const TITLES: Record<Mode, string> = { blocking: '1. Blocking', sync: '2. Sync', async: '3. Async' };
const DESCRIPTIONS: Record<Mode, string> = {
  blocking:
    'One after another, each on the changes of those before it. A block stops the chain. From priority 100 up, a hook that calls out gets redacted text, even ahead of the rule.',
  sync: 'One after another, once the event is stored, while the caller waits.',
  async: 'Side by side in the background, so they have no order.',
};

export function ChainPage(): ReactNode {
  const filters = useFilters('type');
  const { type = 'message.receive' } = filters.values;
  const chain = useGet('/v1/chain', { query: { type } });
  const types = useEventTypes();
  const named = useGet('/v1/hooks', { query: { limit: 1000 } }).data?.items.flatMap(({ events }) => events) ?? [];
  const choices = [...new Set([...types, ...named.filter((each) => !each.includes('*')), type])];
  return (
    <HooksPage>
      <div className="row">
        <Field label="Event type">
          {(control) => (
            <select
              {...control}
              value={type}
              onChange={({ target: { value } }) => void mayDiscard().then((may) => may && filters.set({ type: value }))}
            >
              <Choices choices={choices} />
            </select>
          )}
        </Field>
      </div>
      <Loaded query={chain}>
        {(stages) =>
          (Object.keys(MODES) as Mode[]).map((mode) => (
            <Card key={`${type} ${mode}`} flush title={TITLES[mode]} description={DESCRIPTIONS[mode]}>
              <Stage type={type} mode={mode} hooks={stages[mode]} updatedAt={stages.updatedAt} />
            </Card>
          ))
        }
      </Loaded>
    </HooksPage>
  );
}
