import { createContext, type FormEvent, type ReactNode, use, useId, useLayoutEffect, useRef, useState } from 'react';
import { hasStatus } from '../api/client.js';
import { Button } from './button.js';
import { listFieldErrors, relabelError, isWithin } from './field-errors.js';
import { sentenceCase } from './format.js';
import { Callout } from './layout.js';
import { useUnsaved, withoutAsking } from './unsaved.js';

/** A form that is sent again unchanged within this time was clicked twice. */
const DOUBLE_SUBMIT_MS = 700;
const TEXT_FIELD = 'textarea, input:not([type=checkbox], [type=radio], [type=search])';
const CONFLICT_MESSAGE =
  'This was changed elsewhere while you were editing, so nothing was saved. Your edits are still here. Check them, and save again to apply them to the newer version.';

const SubmitErrorContext = createContext<Error | null>(null);

/** Why the enclosing form's last request failed. */
export function useSubmitError(): Error | null {
  return use(SubmitErrorContext);
}

interface FormProps {
  action: { error: Error | null; isPending: boolean };
  submit: string;
  danger?: boolean;
  /** The fields are not there yet, so there is nothing to send. */
  loading?: boolean;
  onSubmit: () => void;
  onCancel?: () => void;
  /** Whether leaving would lose something. Unset: whether text was typed since it was last sent. */
  unsaved?: boolean;
  /** Further buttons. */
  extra?: ReactNode;
  children: ReactNode;
}

/** Shows each fault of a refusal once: beside its field, or else above the buttons. */
export function Form(props: FormProps): ReactNode {
  const { action, submit, danger, loading, onSubmit, onCancel, unsaved, extra, children } = props;
  const { error, isPending } = action;
  const form = useRef<HTMLFormElement>(null);
  const sentAt = useRef(-Infinity);
  const [typing, setTyping] = useState<'none' | 'typed' | 'sent'>('none');
  if (isPending && typing === 'typed') setTyping('sent');
  useUnsaved(unsaved ?? (typing === 'typed' || (typing === 'sent' && (isPending || error !== null))));
  const [summary, setSummary] = useState('');
  // Only the drawn form knows which fields it has.
  useLayoutEffect(() => setSummary(summarizeUnshownErrors(error, form.current)), [error, children]);
  useLayoutEffect(() => {
    if (isPending) sentAt.current = performance.now();
  }, [isPending]);
  const send = (event: FormEvent): void => {
    event.preventDefault();
    event.stopPropagation();
    if (!isPending && (error || performance.now() - sentAt.current > DOUBLE_SUBMIT_MS)) onSubmit();
  };
  const note = ({ target }: FormEvent): void => {
    sentAt.current = -Infinity;
    if ((target as Element).matches(TEXT_FIELD)) setTyping('typed');
  };
  return (
    <form ref={form} className="stack" onSubmit={send} onChange={note}>
      <SubmitErrorContext value={error}>{children}</SubmitErrorContext>
      {summary && <Callout tone="danger">{sentenceCase(summary)}</Callout>}
      <div className="row form-buttons">
        {extra}
        {onCancel && <Button onClick={() => withoutAsking(onCancel)}>Cancel</Button>}
        <Button type="submit" variant={danger ? 'danger' : 'primary'} busy={isPending} disabled={loading}>
          {submit}
        </Button>
      </div>
    </form>
  );
}

/** What a refusal says that no field of the form shows. */
function summarizeUnshownErrors(submitError: Error | null, form: HTMLElement | null): string {
  if (hasStatus(submitError, 412)) return CONFLICT_MESSAGE;
  const fieldErrors = listFieldErrors(submitError);
  if (fieldErrors.length === 0) return submitError?.message ?? '';
  const marked = [...(form?.querySelectorAll<HTMLElement>('.field-error[data-path]') ?? [])];
  return fieldErrors
    .filter(({ path }) => !marked.some(({ dataset }) => isWithin(path, dataset.path as string)))
    .map(({ message }) => message)
    .join('; ');
}

/** `path` tells the form which faults are shown here. */
export function FieldError({ path, children }: { path?: string; children: string }): ReactNode {
  return (
    <p className="field-notes field-error" role="alert" data-path={path}>
      {sentenceCase(children)}
    </p>
  );
}

export interface ControlProps {
  id: string;
  'aria-describedby': string;
  'aria-invalid': boolean;
}

interface FieldProps {
  label: string;
  /** Where the value sits in the request: `config.url`. */
  path?: string;
  hint?: ReactNode;
  optional?: boolean;
  /** What the page itself finds wrong with it. */
  error?: string;
  children: (control: ControlProps) => ReactNode;
}

export function Field({ label, path, hint, optional, error, children }: FieldProps): ReactNode {
  const id = useId();
  const submitError = use(SubmitErrorContext);
  const fieldError = listFieldErrors(submitError).find((each) => path && isWithin(each.path, path));
  const message = error ?? (fieldError && relabelError(fieldError, { path: path as string, label }));
  return (
    <div className="field">
      <div>
        <label htmlFor={id}>{label}</label>
        {optional && <span className="muted"> optional</span>}
      </div>
      {children({ id, 'aria-describedby': `${id}-notes`, 'aria-invalid': message !== undefined })}
      <div id={`${id}-notes`} className="field-notes">
        {message && <FieldError path={path}>{message}</FieldError>}
        {hint && <p className="muted">{hint}</p>}
      </div>
    </div>
  );
}

interface SwitchProps {
  label: ReactNode;
  hint?: ReactNode;
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
}

export function Switch({ label, hint, checked, disabled, onChange }: SwitchProps): ReactNode {
  const id = useId();
  return (
    <div className="switch">
      <input
        id={id}
        type="checkbox"
        role="switch"
        aria-checked={checked}
        aria-describedby={hint ? `${id}-hint` : undefined}
        checked={checked}
        disabled={disabled}
        onChange={({ target }) => onChange(target.checked)}
      />
      <div>
        <label htmlFor={id}>{label}</label>
        {hint && (
          <p id={`${id}-hint`} className="muted">
            {hint}
          </p>
        )}
      </div>
    </div>
  );
}
