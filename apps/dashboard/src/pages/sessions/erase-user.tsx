import { UserX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { erasureSummary } from '#contracts/display';
import type { Schemas } from '#sdk';
import { call } from '../../api/client.js';
import { useAction } from '../../api/queries.js';
import { Button, Dialog, DoneButton, Field, Form } from '../../ui/index.js';

type Erased = Schemas['UserErasure'];

export function EraseUser(): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={UserX} onClick={() => setOpen(true)}>
        Erase a user
      </Button>
      {open && <EraseUserDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function EraseUserDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [userId, setUserId] = useState('');
  const action = useAction(() => call('delete', '/v1/users/{userId}', { params: { path: { userId } } }), {
    quiet: true,
  });
  return (
    <Dialog title="Erase a user" onClose={onClose}>
      {action.data ? (
        <Outcome erased={action.data} onClose={onClose} />
      ) : (
        <Form action={action} submit="Erase" danger unsaved={false} onSubmit={() => action.mutate()} onCancel={onClose}>
          <p>
            Their events, approvals, deliveries, runs, messages and memories go, and so do the sessions that were only
            theirs. In a group, only their part goes. This cannot be undone.
          </p>
          <Field label="User id" path="userId" hint="The metadata.userId as it was sent, before any hook redacted it.">
            {(control) => (
              <input
                {...control}
                required
                autoComplete="off"
                spellCheck={false}
                value={userId}
                onChange={({ target }) => setUserId(target.value)}
              />
            )}
          </Field>
        </Form>
      )}
    </Dialog>
  );
}

function Outcome({ erased, onClose }: { erased: Erased; onClose: () => void }): ReactNode {
  return (
    <div className="stack">
      <output>{erasureSummary(erased)}</output>
      <h3>What this does not reach</h3>
      <ul>
        {erased.notErased.map((place) => (
          <li key={place}>{place}</li>
        ))}
      </ul>
      <DoneButton onClick={onClose} />
    </div>
  );
}
