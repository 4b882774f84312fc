import { Eye, EyeOff, KeyRound, type LucideIcon, Pause, Play, Power, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { useAction } from '../../api/queries.js';
import { Button, Confirm, Dialog, DoneButton, Form, Secret, Switch, Time } from '../../ui/index.js';
import type { Hook, Kind } from './hook.js';

interface ActionsProps {
  hook: Hook;
  kind: Kind;
}

export function HookActions({ hook, kind }: ActionsProps): ReactNode {
  const navigate = useNavigate();
  const params = { path: { id: hook.id } };
  const patch = (body: Schemas['UpdateHook']): Promise<unknown> => call('patch', '/v1/hooks/{id}', { params, body });
  const blocking = hook.mode === 'blocking';
  const [label, icon, done] = toggleOf(hook);
  const toggle = useAction(() => patch(blocking ? { shadow: !hook.shadow } : { paused: !hook.paused }), { done });
  const enable = useAction(() => patch({ enabled: true }), { done: 'Hook enabled' });
  return (
    <>
      <Button icon={icon} busy={toggle.isPending} onClick={() => toggle.mutate()}>
        {label}
      </Button>
      {hook.enabled ? (
        <Confirm
          label="Disable"
          icon={Power}
          title={`Disable ${hook.name}?`}
          act={() => patch({ enabled: false })}
          done="Hook disabled"
        >
          {blocking
            ? 'Events will pass without it.'
            : 'It will miss the events that come meanwhile. To keep them for later, pause it instead.'}
        </Confirm>
      ) : (
        <Button icon={Power} busy={enable.isPending} onClick={() => enable.mutate()}>
          Enable
        </Button>
      )}
      {kind.signs && <Rotate hook={hook} />}
      <Confirm
        label="Delete"
        icon={Trash2}
        title={`Delete ${hook.name}?`}
        act={() => call('delete', '/v1/hooks/{id}', { params })}
        done="Hook deleted"
        onDone={() => navigate('/hooks', { replace: true })}
      >
        {blocking ? 'Events will pass without it.' : 'Its waiting deliveries are cancelled.'} This cannot be undone.
      </Confirm>
    </>
  );
}

function toggleOf({ mode, shadow, paused }: Hook): [label: string, icon: LucideIcon, done: string] {
  if (mode !== 'blocking') return paused ? ['Resume', Play, 'Hook resumed'] : ['Pause', Pause, 'Hook paused'];
  return shadow ? ['Enforce', Eye, 'Its answers count now'] : ['Shadow', EyeOff, 'Its answers are only traced now'];
}

function Rotate({ hook: { id } }: { hook: Hook }): ReactNode {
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
