import { Pencil, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Can } from '../shell/me.js';
import { Button, Dialog, DoneButton, Secret } from '../ui/index.js';
import { SchemaDialog, type SchemaFormProps } from './schema-form.js';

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
      {secret && shown && <NewSecret label={secret.label} value={shown} onClose={() => setShown(undefined)} />}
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
      {secret && shown && <NewSecret label={secret.label} value={shown} onClose={() => setShown(undefined)} />}
    </Can>
  );
}

interface NewSecretProps {
  label: string;
  title?: string;
  value: string;
  onClose: () => void;
}

export function NewSecret({ label, title = `Your new ${label}`, value, onClose }: NewSecretProps): ReactNode {
  return (
    <Dialog title={title} onClose={onClose}>
      <Secret label={label} value={value} />
      <DoneButton onClick={onClose} />
    </Dialog>
  );
}
