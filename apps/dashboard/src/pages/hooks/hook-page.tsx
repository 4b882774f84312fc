import { Eye, EyeOff, KeyRound, type LucideIcon, Pause, Play, Power, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Navigate, Route, Routes, useNavigate, useParams } from 'react-router';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { useAction, useGet } from '../../api/queries.js';
import { useCan } from '../../shell/me.js';
import {
  Button,
  Card,
  ConfirmButton,
  Dialog,
  DoneButton,
  Form,
  Loaded,
  Page,
  Secret,
  Switch,
  Tabs,
  Time,
} from '../../ui/index.js';
import { Backtest } from './backtest.js';
import { HookForm } from './hook-form.js';
import { HookOverview } from './hook-overview.js';
import { HookTest } from './hook-test.js';
import {
  HealthBadge,
  type Hook,
  type Kind,
  REFRESH_MS,
  StateBadge,
  summarizeHook,
  useHookOptions,
} from './hook-parts.js';
import { HooksOffWarning } from './layout.js';

const BACK = { to: '/hooks', label: 'Hooks' };

export function HookPage(): ReactNode {
  const { id = '' } = useParams();
  const query = useGet('/v1/hooks/{id}', { path: { id } }, { everyMs: REFRESH_MS });
  const options = useHookOptions();
  const canManage = useCan('manage');
  const hook = query.data;
  const kind = options.data?.kinds.find(({ name }) => name === hook?.kind);
  return (
    <Page
      title={hook?.name ?? 'Hook'}
      back={BACK}
      description={hook && <code className="hook-summary">{summarizeHook(hook)}</code>}
      badges={
        hook && (
          <>
            <StateBadge hook={hook} />
            <HealthBadge hook={hook} />
          </>
        )
      }
      actions={canManage && hook && kind && <HookActions hook={hook} kind={kind} />}
    >
      <HooksOffWarning />
      <Loaded query={query}>
        {(loaded) =>
          canManage ? (
            <Loaded query={options}>{() => kind && <HookTabs key={id} hook={loaded} kind={kind} />}</Loaded>
          ) : (
            <HookOverview hook={loaded} />
          )
        }
      </Loaded>
    </Page>
  );
}

function HookTabs({ hook, kind }: { hook: Hook; kind: Kind }): ReactNode {
  const home = `/hooks/${hook.id}`;
  const tabs = ['Edit', 'Test', 'Backtest'].map((label) => ({ label, to: `${home}/${label.toLowerCase()}` }));
  const backtest = (
    <Card title="Backtest" description="What the hook would have done with past events.">
      <Backtest subject={{ hookId: hook.id }} kind={kind} mode={hook.mode} />
    </Card>
  );
  return (
    <>
      <Tabs label="This hook" tabs={[{ label: 'Overview', to: home }, ...tabs]} />
      <Routes>
        <Route index element={<HookOverview hook={hook} />} />
        <Route path="edit" element={<HookForm kind={kind} stored={hook} />} />
        <Route path="test" element={<HookTest hook={hook} />} />
        <Route path="backtest" element={backtest} />
        <Route path="*" element={<Navigate to={home} replace />} />
      </Routes>
    </>
  );
}

interface ActionsProps {
  hook: Hook;
  kind: Kind;
}

function HookActions({ hook, kind }: ActionsProps): ReactNode {
  const navigate = useNavigate();
  const params = { path: { id: hook.id } };
  const patch = (body: Schemas['UpdateHook']): Promise<unknown> => call('patch', '/v1/hooks/{id}', { params, body });
  const blocking = hook.mode === 'blocking';
  const [label, icon, done] = describeToggle(hook);
  const toggle = useAction(() => patch(blocking ? { shadow: !hook.shadow } : { paused: !hook.paused }), { done });
  const enable = useAction(() => patch({ enabled: true }), { done: 'Hook enabled' });
  return (
    <>
      <Button icon={icon} busy={toggle.isPending} onClick={() => toggle.mutate()}>
        {label}
      </Button>
      {hook.enabled ? (
        <ConfirmButton
          label="Disable"
          icon={Power}
          title={`Disable ${hook.name}?`}
          act={() => patch({ enabled: false })}
          done="Hook disabled"
        >
          {blocking
            ? 'Events will pass without it.'
            : 'It will miss the events that come meanwhile. To keep them for later, pause it instead.'}
        </ConfirmButton>
      ) : (
        <Button icon={Power} busy={enable.isPending} onClick={() => enable.mutate()}>
          Enable
        </Button>
      )}
      {kind.signs && <RotateSecret hook={hook} />}
      <ConfirmButton
        label="Delete"
        icon={Trash2}
        title={`Delete ${hook.name}?`}
        act={() => call('delete', '/v1/hooks/{id}', { params })}
        done="Hook deleted"
        onDone={() => navigate('/hooks', { replace: true })}
      >
        {blocking ? 'Events will pass without it.' : 'Its waiting deliveries are cancelled.'} This cannot be undone.
      </ConfirmButton>
    </>
  );
}

function describeToggle({ mode, shadow, paused }: Hook): [label: string, icon: LucideIcon, done: string] {
  if (mode !== 'blocking') return paused ? ['Resume', Play, 'Hook resumed'] : ['Pause', Pause, 'Hook paused'];
  return shadow ? ['Enforce', Eye, 'Its answers count now'] : ['Shadow', EyeOff, 'Its answers are only traced now'];
}

function RotateSecret({ hook: { id } }: { hook: Hook }): ReactNode {
  const [open, setOpen] = useState(false);
  const [leaked, setLeaked] = useState(false);
  const rotate = useAction(
    () =>
      call('post', '/v1/hooks/{id}/rotate-secret', { params: { path: { id } }, body: leaked ? { overlapMs: 0 } : {} }),
    { quiet: true },
  );
  const close = (): void => {
    setOpen(false);
    setLeaked(false);
    rotate.reset();
  };
  return (
    <>
      <Button icon={KeyRound} onClick={() => setOpen(true)}>
        Rotate secret
      </Button>
      {open && (
        <Dialog title="Rotate the signing secret" onClose={close}>
          {rotate.data ? (
            <>
              <Secret label="signing secret" value={rotate.data.secret} />
              <p>
                The old one signs until <Time exact value={rotate.data.previousExpiresAt} />.
              </p>
              <DoneButton onClick={close} />
            </>
          ) : (
            <Form action={rotate} submit="Rotate" onSubmit={() => rotate.mutate()} onCancel={close}>
              <p>For 24 hours both secrets sign, so that you can update the receiver without losing an event.</p>
              <Switch
                label="End the old secret now"
                hint="For one that has leaked."
                checked={leaked}
                onChange={setLeaked}
              />
            </Form>
          )}
        </Dialog>
      )}
    </>
  );
}
