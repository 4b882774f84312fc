import { Pencil, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type ActionOptions, useAction } from '../api/queries.js';
import { Can } from '../shell/me.js';
import { askToConfirm, Button, Dialog, DoneButton, Form, Secret } from '../ui/index.js';
import { SchemaFields } from './schema-fields.js';
import { type SchemaFormOptions, type SchemaFormState, useSchemaForm } from './use-schema-form.js';

export interface SchemaFormProps<Result> extends SchemaFormOptions, Omit<ActionOptions<Result, never>, 'quiet'> {
  /** Sends the body, which fits any route: `(body) => call('post', '/v1/agents', { body })`. */
  save: (body: never) => Promise<Result>;
  /** On the button. By default "Save" when editing, else "Create". */
  submit?: string;
  onCancel?: () => void;
  /** Below the fields. */
  children?: ReactNode | ((form: SchemaFormState) => ReactNode);
}

/** A whole form. For another layout, put `useSchemaForm` and `SchemaFields` in a `Form` of your own. */
export function SchemaForm<Result>(props: SchemaFormProps<Result>): ReactNode {
  const {
    save,
    done,
    onDone,
    onCancel,
    children,
    confirmBeforeSave,
    stored,
    submit = stored ? 'Save' : 'Create',
  } = props;
  const form = useSchemaForm(props);
  const action = useAction(save, {
    done,
    quiet: true,
    onDone: (result, body) => (form.reset(), onDone?.(result, body)),
  });
  const send = (): void => {
    const body = form.body();
    if (body === undefined) return action.reset();
    const question = confirmBeforeSave?.(body);
    if (question) void askToConfirm(question).then((yes) => yes && action.mutate(body));
    else action.mutate(body);
  };
  return (
    <Form
      action={action}
      submit={submit}
      loading={!form.components.data}
      onSubmit={send}
      onCancel={onCancel}
      unsaved={form.isDirty}
    >
      <SchemaFields form={form} />
      {typeof children === 'function' ? children(form) : children}
    </Form>
  );
}

type SchemaDialogProps<Result> = SchemaFormProps<Result> & { title: string; wide?: boolean; onClose: () => void };

/** Creates, or with `stored` edits. Once saved it calls `onClose`, then `onDone`. */
export function SchemaDialog<Result>({ title, wide, onClose, onDone, ...form }: SchemaDialogProps<Result>): ReactNode {
  return (
    <Dialog title={title} wide={wide} onClose={onClose}>
      <SchemaForm {...form} onCancel={onClose} onDone={(result, body) => (onClose(), onDone?.(result, body))} />
    </Dialog>
  );
}

interface EditorProps<Result> extends SchemaFormProps<Result> {
  /** What the answer shows only once. */
  secret?: { label: string; of: (result: Result) => string | undefined };
}

/** `noun`: "connection". */
type AddProps<Result> = EditorProps<Result> & { noun: string };

/** Opens the form for a new one. A key that may not manage sees nothing. */
export function AddButton<Result>({ noun, secret, onDone, ...form }: AddProps<Result>): ReactNode {
  const [open, setOpen] = useState(false);
  const [shown, setShown] = useState<string>();
  return (
    <Can scope="manage">
      <Button variant="primary" icon={Plus} onClick={() => setOpen(true)}>
        New {noun}
      </Button>
      {open && (
        <SchemaDialog
          title={`New ${noun}`}
          done={`${noun} created`}
          {...form}
          onClose={() => setOpen(false)}
          onDone={(result, body) => (setShown(secret?.of(result)), onDone?.(result, body))}
        />
      )}
      {secret && shown && <NewSecretDialog label={secret.label} value={shown} onClose={() => setShown(undefined)} />}
    </Can>
  );
}

type EditProps<Result> = EditorProps<Result> & { stored: { name: string }; small?: boolean };

export function EditButton<Result>({ small, secret, onDone, ...form }: EditProps<Result>): ReactNode {
  const [shown, setShown] = useState<string>();
  const [open, setOpen] = useState(false);
  return (
    <Can scope="manage">
      <Button small={small} icon={small ? undefined : Pencil} onClick={() => setOpen(true)}>
        Edit
      </Button>
      {open && (
        <SchemaDialog
          title={`Edit ${form.stored.name}`}
          done="Saved"
          {...form}
          onClose={() => setOpen(false)}
          onDone={(result, body) => (setShown(secret?.of(result)), onDone?.(result, body))}
        />
      )}
      {secret && shown && <NewSecretDialog label={secret.label} value={shown} onClose={() => setShown(undefined)} />}
    </Can>
  );
}

interface NewSecretProps {
  label: string;
  title?: string;
  value: string;
  onClose: () => void;
}

export function NewSecretDialog({ label, title = `Your new ${label}`, value, onClose }: NewSecretProps): ReactNode {
  return (
    <Dialog title={title} onClose={onClose}>
      <Secret label={label} value={value} />
      <DoneButton onClick={onClose} />
    </Dialog>
  );
}
