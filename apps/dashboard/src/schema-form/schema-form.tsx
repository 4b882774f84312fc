import type { ReactNode } from 'react';
import { type ActionOptions, useAction } from '../api/queries.js';
import { ask, Dialog, Form } from '../ui/index.js';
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
  const { save, done, onDone, onCancel, children, harm, stored, submit = stored ? 'Save' : 'Create' } = props;
  const form = useSchemaForm(props);
  const action = useAction(save, {
    done,
    quiet: true,
    onDone: (result, body) => (form.reset(), onDone?.(result, body)),
  });
  const send = (): void => {
    const body = form.body();
    if (body === undefined) return action.reset();
    const question = harm?.(body);
    if (question) void ask(question).then((yes) => yes && action.mutate(body));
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
