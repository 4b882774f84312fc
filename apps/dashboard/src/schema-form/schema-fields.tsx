import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import { hasStatus } from '../api/client.js';
import { listFieldErrors, isWithin, Loaded, useSubmitError } from '../ui/index.js';
import type { FieldErrors } from './drafts.js';
import { PropertyField } from './property-field.js';
import type { FormField } from './request.js';
import type { SchemaFormState } from './use-schema-form.js';
import './schema-form.css';

interface SchemaFieldsProps {
  form: SchemaFormState;
  /** Renders only these paths, in this order and with none collapsed. For a form that spans several cards. */
  only?: readonly string[];
}

/** Must be inside a `Form`. Shows the API's validation errors under the fields that they name. */
export function SchemaFields({ form, only }: SchemaFieldsProps): ReactNode {
  const { fields = {}, omit = [], order = [], stored } = form.options;
  const submitError = useSubmitError();
  const root = useRef<HTMLDivElement>(null);
  const rebase = useEffectEvent(form.rebase);
  useEffect(() => {
    if (hasStatus(submitError, 412)) rebase();
  }, [submitError]);
  useEffect(() => {
    for (const error of root.current?.querySelectorAll('.field-error, .field-newer') ?? [])
      error.closest('details')?.setAttribute('open', '');
    root.current?.closest('form')?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus();
  }, [submitError, form.submitCount, form.conflicts]);

  const refused = listFieldErrors(submitError);
  const labels = new Map(form.formFields.map(({ path, label }) => [path, fields[path]?.label ?? label]));
  const errors: FieldErrors = {
    ...Object.fromEntries(refused.map(({ path, message }) => [path, message])),
    ...form.errors,
  };
  const isFixed = ({ path }: FormField): boolean => stored !== undefined && path === 'kind';
  const formFields = form.formFields.filter(
    (field) => !isFixed(field) && !omit.some((path) => isWithin(field.path, path)),
  );
  const configIsFree = !formFields.some(({ inConfig, required }) => inConfig && required);
  const isMain = ({ path, required, inConfig, start }: FormField): boolean =>
    fields[path]?.main ?? (required || order.includes(path) || (inConfig && (configIsFree || start.length !== 0)));
  const renderField = (field: FormField): ReactNode => (
    <PropertyField
      key={field.inConfig ? `${form.kind}.${field.path}` : field.path}
      property={field}
      path={field.path}
      draft={form.draft(field.path)}
      start={field.start}
      errors={errors}
      labels={labels}
      changedElsewhere={form.conflicts.includes(field.path) ? field.start : undefined}
      override={fields[field.path]}
      onChange={(draft) => form.setDraft(field.path, draft)}
    />
  );
  const main = only
    ? pickFields(formFields, only)
    : [...new Set([...pickFields(formFields, order), ...formFields])].filter(isMain);
  const more = only ? [] : formFields.filter((field) => !isMain(field));
  return (
    <Loaded query={form.components}>
      {() => (
        <div ref={root} className="stack">
          {main.map(renderField)}
          {more.length > 0 && (
            <details className="more-options">
              <summary>More options</summary>
              <div className="stack">{more.map(renderField)}</div>
            </details>
          )}
        </div>
      )}
    </Loaded>
  );
}

function pickFields(formFields: FormField[], paths: readonly string[]): FormField[] {
  return [...new Set(paths.flatMap((path) => formFields.filter((field) => isWithin(field.path, path))))];
}
