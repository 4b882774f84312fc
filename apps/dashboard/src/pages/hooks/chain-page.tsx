import { GripVertical } from 'lucide-react';
import { type KeyboardEvent, type PointerEvent, type ReactNode, useRef, useState } from 'react';
import { Link } from 'react-router';
import { basedOn, call, hasStatus } from '../../api/client.js';
import { MAX_PAGE, useAction, useGet } from '../../api/queries.js';
import { useCan } from '../../shell/me.js';
import { Button, Card, confirmDiscard, Form, Loaded, SelectField, useFilters } from '../../ui/index.js';
import { useEventTypes } from './event-picker.js';
import { HealthBadge, type Hook, type Mode, MODES, StateBadge } from './hook-parts.js';
import { HooksLayout } from './layout.js';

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
  const named = useGet('/v1/hooks', MAX_PAGE).data?.items.flatMap(({ events }) => events) ?? [];
  const choices = [...new Set([...types, ...named.filter((each) => !each.includes('*')), type])];
  return (
    <HooksLayout>
      <div className="row">
        <SelectField
          label="Event type"
          choices={choices}
          value={type}
          onChange={(value) => void confirmDiscard().then((may) => may && filters.set({ type: value }))}
        />
      </div>
      <Loaded query={chain}>
        {(stages) =>
          (Object.keys(MODES) as Mode[]).map((mode) => (
            <Card key={`${type} ${mode}`} flush title={TITLES[mode]} description={DESCRIPTIONS[mode]}>
              <HookOrderList type={type} mode={mode} hooks={stages[mode]} updatedAt={stages.updatedAt} />
            </Card>
          ))
        }
      </Loaded>
    </HooksLayout>
  );
}

const COMMENT_LINES = /^\s*\/\/.*$/gm;

interface HookOrderListProps {
  type: string;
  mode: Mode;
  hooks: Hook[];
  /** The chain's version. */
  updatedAt: string | null;
}

/** Reorders the hooks of one mode. Moves are saved together, so no event runs through a half-finished order. */
function HookOrderList({ type, mode, hooks, updatedAt }: HookOrderListProps): ReactNode {
  const movable = useCan('manage') && mode !== 'async' && hooks.length > 1;
  const [order, setOrder] = useState<string[]>([]);
  // The version on which the first move was made.
  const [base, setBase] = useState(updatedAt);
  const [dragged, setDragged] = useState<string>();
  const [announcement, setAnnouncement] = useState('');
  const list = useRef<HTMLOListElement>(null);
  const positionOf = ({ id }: Hook): number => (order.includes(id) ? order.indexOf(id) : order.length);
  const shown = hooks.toSorted((a, b) => positionOf(a) - positionOf(b));
  const isMoved = shown.some((hook, at) => hook !== hooks[at]);
  const ids = shown.map(({ id }) => id);
  const save = useAction(
    (wasRefused: boolean) =>
      call('put', '/v1/chain', { body: basedOn({ updatedAt: wasRefused ? updatedAt : base }, { type, hookIds: ids }) }),
    {
      quiet: true,
      done: 'Order saved',
      onDone: () => setOrder([]),
    },
  );
  const move = (hook: Hook, to: number): void => {
    const from = ids.indexOf(hook.id);
    if (to === from || to < 0 || to >= ids.length) return;
    if (!isMoved) setBase(updatedAt);
    setOrder(ids.toSpliced(from, 1).toSpliced(to, 0, hook.id));
    setAnnouncement(`${hook.name} is now ${to + 1} of ${ids.length}`);
  };
  const onKeyDown = (event: KeyboardEvent, hook: Hook, at: number): void => {
    const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: ids.length - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    move(hook, to);
  };
  // The list captures the pointer, because a row would lose the capture when it moves in the DOM.
  const grab = (event: PointerEvent, hook: Hook): void => {
    if (event.button !== 0) return;
    list.current?.setPointerCapture(event.pointerId);
    setDragged(hook.id);
  };
  const drag = ({ clientY, currentTarget }: PointerEvent): void => {
    const hook = shown.find(({ id }) => id === dragged);
    if (!hook) return;
    const others = [...currentTarget.children].filter((_, at) => ids[at] !== dragged);
    const boxes = others.map((row) => row.getBoundingClientRect());
    move(hook, boxes.filter(({ top, height }) => top + height / 2 < clientY).length);
  };

  if (hooks.length === 0) return <p className="card-body muted">No {mode} hook takes this type.</p>;
  return (
    <>
      <ol
        ref={list}
        className="divided stage"
        aria-label={`${mode} hooks`}
        onPointerMove={drag}
        onLostPointerCapture={({ target, currentTarget }) => target === currentTarget && setDragged(undefined)}
      >
        {shown.map((hook, at) => (
          <li key={hook.id} className="bar" data-dragged={hook.id === dragged}>
            {movable && (
              <Button
                variant="ghost"
                icon={GripVertical}
                aria-label={`Move ${hook.name}`}
                aria-describedby={`moving-${mode}`}
                onKeyDown={(event) => onKeyDown(event, hook, at)}
                onPointerDown={(event) => grab(event, hook)}
              />
            )}
            {mode !== 'async' && <span className="stage-place">{at + 1}</span>}
            <div>
              <Link to={`/hooks/${hook.id}`}>{hook.name}</Link> <span className="muted">{hook.kind}</span>
              {hook.filter && (
                <code className="truncate" title={hook.filter}>
                  if {hook.filter.replaceAll(COMMENT_LINES, '')}
                </code>
              )}
            </div>
            <StateBadge hook={hook} />
            <HealthBadge hook={hook} />
          </li>
        ))}
      </ol>
      <span className="hidden-visually" role="status">
        {announcement}
      </span>
      {movable && (
        <div className="row stage-foot">
          <p id={`moving-${mode}`} className="muted">
            Drag a handle, or press ↑ and ↓ on it. A move sets priorities, which hold for a hook's other types too.
          </p>
          {isMoved && (
            <Form
              unsaved
              action={save}
              submit="Save order"
              onSubmit={() => save.mutate(hasStatus(save.error, 412))}
              onCancel={() => setOrder([])}
            >
              {null}
            </Form>
          )}
        </div>
      )}
    </>
  );
}
