import { History, RotateCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call } from '../../api/client.js';
import { useAction } from '../../api/queries.js';
import { haltedWords, queueAll, type Queued, retryAll, retryWords } from '../../traffic/retry.js';
import { Button, counted, Dialog, Form } from '../../ui/index.js';
import type { Hook } from './hook.js';
import { DEFAULT_SPAN, SpanField, startOf } from './spans.js';

/** Those that were given up, and those whose next try may be hours away. */
async function retryFailed({ id: hookId, enabled, createdAt: since }: Hook): Promise<Queued> {
  if (!enabled) await call('patch', '/v1/hooks/{id}', { params: { path: { id: hookId } }, body: { enabled: true } });
  return retryAll({ hookId, status: 'any', since });
}

export function RetryFailed({ hook }: { hook: Hook }): ReactNode {
  const retry = useAction(() => retryFailed(hook), { done: retryWords });
  return (
    <Button icon={RotateCw} busy={retry.isPending} onClick={() => retry.mutate()}>
      {hook.enabled ? 'Retry failed' : 'Enable and retry failed'}
    </Button>
  );
}

function replayWords({ queued, halted }: Queued): string {
  if (queued === 0) return 'No stored event of that time fits the hook';
  return halted > 0 ? haltedWords(halted) : `Replaying ${counted(queued, 'event')}`;
}

export function Replay({ hook: { id } }: { hook: Hook }): ReactNode {
  const [open, setOpen] = useState(false);
  const [span, setSpan] = useState(DEFAULT_SPAN);
  const close = (): void => setOpen(false);
  const replay = useAction(
    (since: string) =>
      queueAll((cursor) =>
        call('post', '/v1/hooks/{id}/replay', { params: { path: { id } }, body: { since, cursor } }),
      ),
    { quiet: true, done: replayWords, onDone: close },
  );
  return (
    <>
      <Button icon={History} onClick={() => (replay.reset(), setOpen(true))}>
        Replay
      </Button>
      {open && (
        <Dialog title="Replay past events" onClose={close}>
          <Form action={replay} submit="Replay" onSubmit={() => replay.mutate(startOf(span))} onCancel={close}>
            <p>The hook gets every stored event that fits it, also those that it has had already.</p>
            <SpanField span={span} onChange={setSpan} />
          </Form>
        </Dialog>
      )}
    </>
  );
}
