import { createContext, type ReactNode, use, useId } from 'react';
import { ApiError } from '../api/client.js';
import { Button } from './button.js';
import { sentence } from './format.js';
import { Callout } from './layout.js';

const Refusal = createContext<Error | null>(null);

/** Why the enclosing form's last request failed. */
export function useRefusal(): Error | null {
  return use(Refusal);
}

interface FormProps {
  action: { error: Error | null; isPending: boolean };
  submit: string;
  danger?: boolean;
  onSubmit: () => void;
  onCancel?: () => void;
  /** Further buttons. */
  extra?: ReactNode;
  children: ReactNode;
}

/** Shows a refusal above its buttons, and again under each field that the refusal names. */
export function Form({ action, submit, danger, onSubmit, onCancel, extra, children }: FormProps): ReactNode {
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        if (!action.isPending) onSubmit();
      }}
    >
      <Refusal value={action.error}>{children}</Refusal>
      {action.error && <Callout tone="danger">{sentence(action.error.message)}</Callout>}
      <div className="row form-buttons">
        {extra}
        {onCancel && <Button onClick={onCancel}>Cancel</Button>}
        <Button type="submit" variant={danger ? 'danger' : 'primary'} busy={action.isPending}>
          {submit}
        </Button>
      </div>
    </form>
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
  const refusal = use(Refusal);
  const faults = path && refusal instanceof ApiError ? refusal.problem.errors : undefined;
  const message = error ?? faults?.find((fault) => fault.path === path || fault.path.startsWith(`${path}[`))?.message;
  return (
    <div className="field">
      <div>
        <label htmlFor={id}>{label}</label>
        {optional && <span className="muted"> optional</span>}
      </div>
      {children({ id, 'aria-describedby': `${id}-notes`, 'aria-invalid': message !== undefined })}
      <div id={`${id}-notes`} className="field-notes">
        {message && <p className="field-error">{message}</p>}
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
