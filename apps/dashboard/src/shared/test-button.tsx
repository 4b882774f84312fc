import { FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Schemas } from '#sdk';
import { useAction } from '../api/queries.js';
import { Button, Callout, Dialog, formatDuration, sentenceCase } from '../ui/index.js';

interface TestProps {
  name: string;
  small?: boolean;
  test: () => Promise<Schemas['ConnectionTest']>;
}

/** The result is a dialog and not a toast, since a failure comes with instructions. */
export function TestButton({ name, small, test }: TestProps): ReactNode {
  const { data, isPending, mutate, reset } = useAction(test);
  return (
    <>
      <Button small={small} icon={small ? undefined : FlaskConical} busy={isPending} onClick={() => mutate()}>
        Test
      </Button>
      {data && (
        <Dialog title={data.ok ? `${name} works` : `${name} does not work`} onClose={reset}>
          <Callout tone={data.ok ? 'success' : 'danger'}>{sentenceCase(data.detail)}</Callout>
          <p className="muted">The test took {formatDuration(data.durationMs)}.</p>
        </Dialog>
      )}
    </>
  );
}
