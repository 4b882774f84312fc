import { History, RotateCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { useAction } from '../../api/queries.js';
import { type Retried, retryAll, retryWords } from '../../traffic/retry.js';
import { Button, counted, Dialog, Form } from '../../ui/index.js';
import type { Hook } from './hook.js';
import { DEFAULT_SPAN, SpanField, startOf } from './spans.js';

async function queueAll(request: (cursor?: string) => Promise<Schemas['Queued']>): Promise<number> {
  let [total, cursor]: [number, string | undefined] = [0, undefined];
  do {
    const { queued, nextCursor }: Schemas['Queued'] = await request(cursor);
    [total, cursor] = [total + queued, nextCursor ?? undefined];
  } while (cursor);
  return total;
}

/** Those that were given up, and those whose next try may be hours away. */
async function retryFailed({ id: hookId, enabled, createdAt: since }: Hook): Promise<Retried> {
  if (!enabled) await call('patch', '/v1/hooks/{id}', { params: { path: { id: hookId } }, body: { enabled: true } });
  return retryAll({ hookId }, ['pending', 'failed'], since);
}

export function RetryFailed({ hook }: { hook: Hook }): ReactNode {
  const retry = useAction(() => retryFailed(hook), { done: retryWords });
  return (
    <Button icon={RotateCw} busy={retry.isPending} onClick={() => retry.mutate()}>
      {hook.enabled ? 'Retry failed' : 'Enable and retry failed'}
    </Button>
  );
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
    { quiet: true, done: (count) => `Replaying ${counted(count, 'event')}`, onDone: close },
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
