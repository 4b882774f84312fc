import {
  type ComponentProps,
  createContext,
  type FormEvent,
  type ReactNode,
  use,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { hasStatus } from '../api/client.js';
import { Button } from './button.js';
import { listFieldErrors, relabelError, isWithin } from './field-errors.js';
import { type Choice, SelectOptions } from './filters.js';
import { sentenceCase } from './format.js';
import { Callout } from './layout.js';
import { useUnsaved, withoutAsking } from './unsaved.js';

/** An unchanged form that is submitted again within this time counts as a double click. */
const DOUBLE_SUBMIT_MS = 700;
const TEXT_FIELD = 'textarea, input:not([type=checkbox], [type=radio], [type=search])';
const CONFLICT_MESSAGE =
  'This was changed elsewhere while you were editing, so nothing was saved. Your edits are still here. Check them, and save again to apply them to the newer version.';

const SubmitErrorContext = createContext<Error | null>(null);

/** The error of the enclosing form's last request. */
export function useSubmitError(): Error | null {
  return use(SubmitErrorContext);
}

interface FormProps {
  action: { error: Error | null; isPending: boolean };
  submit: string;
  danger?: boolean;
  /** The fields are still loading, so the form cannot be submitted. */
  loading?: boolean;
  onSubmit: () => void;
  onCancel?: () => void;
  /** Whether leaving would lose something. By default: whether text was typed since the last successful submit. */
  unsaved?: boolean;
  /** Further buttons. */
  extra?: ReactNode;
  children: ReactNode;
}

/** Shows each error of a failed request once: beside its field, or else above the buttons. */
export function Form(props: FormProps): ReactNode {
  const { action, submit, danger, loading, onSubmit, onCancel, unsaved, extra, children } = props;
  const { error, isPending } = action;
  const form = useRef<HTMLFormElement>(null);
  const sentAt = useRef(-Infinity);
  const [typing, setTyping] = useState<'none' | 'typed' | 'sent'>('none');
  if (isPending && typing === 'typed') setTyping('sent');
  useUnsaved(unsaved ?? (typing === 'typed' || (typing === 'sent' && (isPending || error !== null))));
  const [summary, setSummary] = useState('');
  // Runs after rendering, because only the DOM tells which errors the fields have shown.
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

/** The messages of a failed request that no field shows. */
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

/** `path` tells the form that errors for this path are already shown. */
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
  /** An error that the page has found itself. */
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

type ValueFieldProps = Omit<FieldProps, 'children'> & { value: string; onChange: (value: string) => void };

/** Further props go to the input. */
export function TextField(props: ValueFieldProps & Omit<ComponentProps<'input'>, 'onChange'>): ReactNode {
  const { label, path, hint, optional, error, onChange, ...input } = props;
  return (
    <Field label={label} path={path} hint={hint} optional={optional} error={error}>
      {(control) => <input {...control} {...input} onChange={({ target }) => onChange(target.value)} />}
    </Field>
  );
}

export function SelectField({
  value,
  onChange,
  choices,
  ...field
}: ValueFieldProps & { choices: Choice[] }): ReactNode {
  return (
    <Field {...field}>
      {(control) => (
        <select {...control} value={value} onChange={({ target }) => onChange(target.value)}>
          <SelectOptions choices={choices} />
        </select>
      )}
    </Field>
  );
}

interface SwitchProps {
  label: ReactNode;
  hint?: ReactNode;
  checked: boolean;
  onChange: (checked: boolean) => void;
}

export function Switch({ label, hint, checked, onChange }: SwitchProps): ReactNode {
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
