import { Pencil, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type ActionOptions, useAction } from '../api/queries.js';
import { Can } from '../shell/me.js';
import { askToConfirm, Button, type ButtonStyle, Dialog, DoneButton, Form, Secret } from '../ui/index.js';
import { SchemaFields } from './schema-fields.js';
import { type SchemaFormOptions, useSchemaForm } from './use-schema-form.js';

interface SchemaFormProps<Result> extends SchemaFormOptions, Omit<ActionOptions<Result, never>, 'quiet'> {
  /**
   * Sends the request. The body is typed `never` to fit any route: `(body) => call('post', '/v1/agents', { body })`.
   */
  save: (body: never) => Promise<Result>;
  /** The button's label. By default "Save" when editing, else "Create". */
  submit?: string;
  onCancel?: () => void;
  /** Below the fields. */
  children?: ReactNode;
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
      {children}
    </Form>
  );
}

type SchemaDialogProps<Result> = SchemaFormProps<Result> & { title: string; onClose: () => void };

/** Creates a resource, or edits `stored`. After saving it calls `onClose`, then `onDone`. */
export function SchemaDialog<Result>({ title, onClose, onDone, ...form }: SchemaDialogProps<Result>): ReactNode {
  return (
    <Dialog title={title} onClose={onClose}>
      <SchemaForm {...form} onCancel={onClose} onDone={(result, body) => (onClose(), onDone?.(result, body))} />
    </Dialog>
  );
}

export interface EditorOptions<Result> extends SchemaFormOptions {
  /** A secret in the response that the API returns only once. */
  secret?: { label: string; of: (result: Result) => string | undefined };
}

type EditorProps<Result> = SchemaFormProps<Result> & EditorOptions<Result>;

type SchemaButtonProps<Result> = EditorProps<Result> & ButtonStyle & { label: string; title?: string };

/** A button that opens a form, and shows a secret in the response. The dialog's title defaults to `label`. */
export function SchemaButton<Result>(props: SchemaButtonProps<Result>): ReactNode {
  const { label, title = label, variant, icon, small, secret, onDone, ...form } = props;
  const [open, setOpen] = useState(false);
  const [newSecret, setNewSecret] = useState<string>();
  return (
    <>
      <Button variant={variant} icon={icon} small={small} onClick={() => setOpen(true)}>
        {label}
      </Button>
      {open && (
        <SchemaDialog
          {...form}
          title={title}
          onClose={() => setOpen(false)}
          onDone={(result, body) => (setNewSecret(secret?.of(result)), onDone?.(result, body))}
        />
      )}
      {secret && newSecret && (
        <NewSecretDialog label={secret.label} value={newSecret} onClose={() => setNewSecret(undefined)} />
      )}
    </>
  );
}

/** Hidden without the scope `manage`. */
export function AddButton<Result>({ noun, ...editor }: EditorProps<Result> & { noun: string }): ReactNode {
  return (
    <Can scope="manage">
      <SchemaButton label={`New ${noun}`} variant="primary" icon={Plus} done={`${noun} created`} {...editor} />
    </Can>
  );
}

type EditButtonProps<Result> = EditorProps<Result> & { stored: { name: string }; small?: boolean };

export function EditButton<Result>(editor: EditButtonProps<Result>): ReactNode {
  const icon = editor.small ? undefined : Pencil;
  return <SchemaButton label="Edit" icon={icon} title={`Edit ${editor.stored.name}`} done="Saved" {...editor} />;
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
