import { Circle, CircleCheck, CircleDot, CircleMinus, CircleX, ListChecks, Pencil } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { visible } from '#contracts/display';
import { call, hasStatus } from '../api/client.js';
import { useAction } from '../api/queries.js';
import { Button, Callout, sentence, toneOf } from '../ui/index.js';
import { draftOf, type PlanDraft, PlanEditor } from './plan-editor.js';
import type { Plan } from './transcript.js';
import { useKept } from './use-kept.js';

const ICONS = { pending: Circle, running: CircleDot, done: CircleCheck, skipped: CircleMinus, failed: CircleX };

interface PlanProps {
  runId: string;
  plan: Plan;
  /** The run is waiting for it to be confirmed. */
  awaited: boolean;
  canConfirm: boolean;
}

export function PlanBox({ runId, plan, awaited, canConfirm }: PlanProps): ReactNode {
  const [draft, setDraft] = useKept<PlanDraft>(`plan:${runId}`);
  const confirm = useAction(
    (body: Partial<Plan>) => call('post', '/v1/runs/{id}/plan', { params: { path: { id: runId } }, body }),
    { quiet: true },
  );
  const tooLate = hasStatus(confirm.error, 409);
  const open = awaited && !confirm.isSuccess && !tooLate;
  const isSettled = confirm.isSuccess || plan.steps.some(({ status = 'pending' }) => status !== 'pending');
  useEffect(() => {
    if (isSettled) setDraft(undefined);
  }, [isSettled, setDraft]);
  // The stream has an edited plan only once a worker has taken the run up again.
  const { goal, steps } = (awaited && confirm.data?.plan) || plan;
  const done = steps.filter(({ status }) => status === 'done').length;
  return (
    <div className="chat-box" role="group" aria-label="Plan" data-asking={open}>
      <div className="chat-box-head">
        <ListChecks />
        <strong>Plan</strong>
        {!open && (
          <span className="muted">
            {done} of {steps.length} done
          </span>
        )}
      </div>
      {open && draft ? (
        <PlanEditor
          draft={draft}
          onChange={setDraft}
          action={confirm}
          onCancel={() => (setDraft(undefined), confirm.reset())}
        />
      ) : (
        <>
          <p>{visible(goal)}</p>
          <ol className="chat-steps">
            {steps.map(({ title, description, status = 'pending' }, at) => {
              const Icon = ICONS[status];
              return (
                <li key={at} data-tone={status === 'pending' ? 'neutral' : toneOf(status)}>
                  <Icon role="img" aria-label={status} />
                  <div>
                    {visible(title)}
                    {description && <p className="muted">{visible(description)}</p>}
                  </div>
                </li>
              );
            })}
          </ol>
          {tooLate && (
            <Callout tone="warning">
              Your confirmation came too late. The plan was already confirmed, or its run had ended.
            </Callout>
          )}
          {open && confirm.error && <Callout tone="danger">{sentence(confirm.error.message)}</Callout>}
          {open && !canConfirm && (
            <p className="muted">
              The key that started the run, or one with the scope <code>approve</code>, must confirm it.
            </p>
          )}
          {open && canConfirm && (
            <div className="row form-buttons">
              <Button icon={Pencil} onClick={() => setDraft(draftOf(plan))}>
                Edit
              </Button>
              <Button variant="primary" busy={confirm.isPending} onClick={() => confirm.mutate({})}>
                Confirm plan
              </Button>
            </div>
          )}
        </>
      )}
    </div>
  );
}
