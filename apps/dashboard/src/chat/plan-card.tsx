import type { UseMutationResult } from '@tanstack/react-query';
import {
  ArrowDown,
  ArrowUp,
  Circle,
  CircleCheck,
  CircleDot,
  CircleMinus,
  CircleX,
  ListChecks,
  Pencil,
  Plus,
  X,
} from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { escapeInvisible } from '#contracts/display';
import { call, hasStatus } from '../api/client.js';
import { useAction } from '../api/queries.js';
import { Button, Callout, Form, sentenceCase, statusTone, TextField } from '../ui/index.js';
import type { Plan } from './transcript.js';
import { useSessionState } from './use-session-state.js';

const ICONS = { pending: Circle, running: CircleDot, done: CircleCheck, skipped: CircleMinus, failed: CircleX };

interface PlanProps {
  runId: string;
  plan: Plan;
  awaitsConfirmation: boolean;
  canConfirm: boolean;
}

export function PlanCard({ runId, plan, awaitsConfirmation, canConfirm }: PlanProps): ReactNode {
  const [draft, setDraft] = useSessionState<PlanDraft>(`plan:${runId}`);
  const confirm = useAction(
    (body: Partial<Plan>) => call('post', '/v1/runs/{id}/plan', { params: { path: { id: runId } }, body }),
    { quiet: true },
  );
  const tooLate = hasStatus(confirm.error, 409);
  const open = awaitsConfirmation && !confirm.isSuccess && !tooLate;
  const isSettled = confirm.isSuccess || plan.steps.some(({ status = 'pending' }) => status !== 'pending');
  useEffect(() => {
    if (isSettled) setDraft(undefined);
  }, [isSettled, setDraft]);
  // The stream reports an edited plan only after a worker has resumed the run.
  const { goal, steps } = (awaitsConfirmation && confirm.data?.plan) || plan;
  const done = steps.filter(({ status }) => status === 'done').length;
  return (
    <div className="chat-box" role="group" aria-label="Plan" data-asking={open}>
      <div className="bar box-head">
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
          <p>{escapeInvisible(goal)}</p>
          <ol className="chat-steps">
            {steps.map(({ title, description, status = 'pending' }, at) => {
              const Icon = ICONS[status];
              return (
                <li key={at} data-tone={status === 'pending' ? 'neutral' : statusTone(status)}>
                  <Icon role="img" aria-label={status} />
                  <div>
                    {escapeInvisible(title)}
                    {description && <p className="muted">{escapeInvisible(description)}</p>}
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
          {open && confirm.error && <Callout tone="danger">{sentenceCase(confirm.error.message)}</Callout>}
          {open && !canConfirm && (
            <p className="muted">
              The key that started the run, or one with the scope <code>approve</code>, must confirm it.
            </p>
          )}
          {open && canConfirm && (
            <div className="row form-buttons">
              <Button icon={Pencil} onClick={() => setDraft(toPlanDraft(plan))}>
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

const MAX_STEPS = 50;
const MAX_LENGTH = 2000;

/** A plan being edited. A step keeps its React key when it is moved. */
interface PlanDraft {
  goal: string;
  steps: { key: number; title: string; description: string }[];
}

function toPlanDraft({ goal, steps }: Plan): PlanDraft {
  return { goal, steps: steps.map(({ title, description = '' }, key) => ({ key, title, description })) };
}

interface PlanEditorProps {
  draft: PlanDraft;
  onChange: (draft: PlanDraft) => void;
  action: Pick<UseMutationResult<unknown, Error, Partial<Plan>>, 'error' | 'isPending' | 'mutate'>;
  onCancel: () => void;
}

function PlanEditor({ draft: { goal, steps }, onChange, action, onCancel }: PlanEditorProps): ReactNode {
  const setGoal = (next: string): void => onChange({ goal: next, steps });
  const setSteps = (next: PlanDraft['steps']): void => onChange({ goal, steps: next });
  const nextKey = Math.max(...steps.map(({ key }) => key)) + 1;
  const swap = (one: number, other: number): void => setSteps(steps.with(one, steps[other]!).with(other, steps[one]!));
  const submit = (): void =>
    action.mutate({ goal, steps: steps.map(({ title, description }) => ({ title, description })) });
  return (
    <Form action={action} unsaved={false} submit="Confirm plan" onSubmit={submit} onCancel={onCancel}>
      <TextField label="Goal" path="goal" maxLength={MAX_LENGTH} value={goal} onChange={setGoal} />
      {steps.map((step, at) => {
        const name = `step ${at + 1}`;
        const change = (changes: object): void => setSteps(steps.with(at, { ...step, ...changes }));
        const look = { small: true, variant: 'ghost' } as const;
        return (
          <div key={step.key} className="stack chat-step-editor">
            <TextField
              label={`Step ${at + 1}`}
              path={`steps[${at}].title`}
              required
              maxLength={MAX_LENGTH}
              value={step.title}
              onChange={(title) => change({ title })}
            />
            <textarea
              aria-label={`How to do ${name}`}
              placeholder="How (optional)"
              rows={1}
              maxLength={MAX_LENGTH}
              value={step.description}
              onChange={({ target }) => change({ description: target.value })}
            />
            <div className="chat-step-buttons">
              {at > 0 && (
                <Button {...look} icon={ArrowUp} aria-label={`Move ${name} up`} onClick={() => swap(at, at - 1)} />
              )}
              {at < steps.length - 1 && (
                <Button {...look} icon={ArrowDown} aria-label={`Move ${name} down`} onClick={() => swap(at, at + 1)} />
              )}
              {steps.length > 1 && (
                <Button
                  {...look}
                  icon={X}
                  aria-label={`Remove ${name}`}
                  onClick={() => setSteps(steps.toSpliced(at, 1))}
                />
              )}
            </div>
          </div>
        );
      })}
      {steps.length < MAX_STEPS && (
        <div className="row">
          <Button small icon={Plus} onClick={() => setSteps([...steps, { key: nextKey, title: '', description: '' }])}>
            Add a step
          </Button>
        </div>
      )}
    </Form>
  );
}
