import { RotateCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useAction } from '../../api/queries.js';
import { retryAll, type RetryTarget, retryWords } from '../../traffic/retry.js';
import { Button, Dialog, Form } from '../../ui/index.js';
import { SpanField, startOf } from '../hooks/spans.js';

interface RetryAllProps extends RetryTarget {
  status?: string;
  receiver?: string;
}

const WHICH = { failed: 'were given up', pending: 'wait for a retry or for a failing hook' };

export function RetryAll({ status, receiver, ...target }: RetryAllProps): ReactNode {
  const [open, setOpen] = useState(false);
  const [span, setSpan] = useState('All that are stored');
  const statuses = (['pending', 'failed'] as const).filter((each) => (status ?? each) === each);
  const close = (): void => setOpen(false);
  const action = useAction(() => retryAll({ ...target, status: status ? statuses[0] : 'any', since: startOf(span) }), {
    quiet: true,
    done: retryWords,
    onDone: close,
  });
  if (statuses.length === 0) return null;
  return (
    <>
      <Button icon={RotateCw} onClick={() => (action.reset(), setOpen(true))}>
        Retry all
      </Button>
      {open && (
        <Dialog title="Retry all that match" onClose={close}>
          <Form action={action} submit="Retry all" onSubmit={() => action.mutate()} onCancel={close}>
            <p>
              This sends the deliveries {target.eventId && 'of this event '}to {receiver ?? 'any hook'} that{' '}
              {statuses.map((each) => WHICH[each]).join(' or ')}, also those not shown on the page.
            </p>
            <SpanField label="Failures from" span={span} onChange={setSpan} />
          </Form>
        </Dialog>
      )}
    </>
  );
}
