import type { UseMutationResult } from '@tanstack/react-query';
import { ArrowDown, ArrowUp, Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, Field, Form } from '../ui/index.js';
import type { Plan } from './transcript.js';

const MAX_STEPS = 50;
const MAX_LENGTH = 2000;

/** A plan as it stands in the editor. A step's key follows it when it is moved. */
export interface PlanDraft {
  goal: string;
  steps: { key: number; title: string; description: string }[];
}

export function draftOf({ goal, steps }: Plan): PlanDraft {
  return { goal, steps: steps.map(({ title, description = '' }, key) => ({ key, title, description })) };
}

interface PlanEditorProps {
  draft: PlanDraft;
  onChange: (draft: PlanDraft) => void;
  action: Pick<UseMutationResult<unknown, Error, Partial<Plan>>, 'error' | 'isPending' | 'mutate'>;
  onCancel: () => void;
}

export function PlanEditor({ draft: { goal, steps }, onChange, action, onCancel }: PlanEditorProps): ReactNode {
  const setGoal = (next: string): void => onChange({ goal: next, steps });
  const setSteps = (next: PlanDraft['steps']): void => onChange({ goal, steps: next });
  const nextKey = Math.max(...steps.map(({ key }) => key)) + 1;
  const swap = (one: number, other: number): void => setSteps(steps.with(one, steps[other]!).with(other, steps[one]!));
  const submit = (): void =>
    action.mutate({ goal, steps: steps.map(({ title, description }) => ({ title, description })) });
  return (
    <Form action={action} unsaved={false} submit="Confirm plan" onSubmit={submit} onCancel={onCancel}>
      <Field label="Goal" path="goal">
        {(control) => (
          <input {...control} maxLength={MAX_LENGTH} value={goal} onChange={({ target }) => setGoal(target.value)} />
        )}
      </Field>
      {steps.map((step, at) => {
        const name = `step ${at + 1}`;
        const change = (changes: object): void => setSteps(steps.with(at, { ...step, ...changes }));
        const look = { small: true, variant: 'ghost' } as const;
        return (
          <div key={step.key} className="chat-step-editor">
            <Field label={`Step ${at + 1}`} path={`steps[${at}].title`}>
              {(control) => (
                <input
                  {...control}
                  required
                  maxLength={MAX_LENGTH}
                  value={step.title}
                  onChange={({ target }) => change({ title: target.value })}
                />
              )}
            </Field>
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
