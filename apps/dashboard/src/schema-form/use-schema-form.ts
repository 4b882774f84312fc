import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { type ReactNode, useMemo, useState } from 'react';
import { basedOn, call } from '../api/client.js';
import { type Choice, type ControlProps, type Confirmation, isWithin } from '../ui/index.js';
import { type Draft, toDraft, type Drafts, type FieldErrors, parseDraft } from './drafts.js';
import { buildUpdateRequest, buildCreateRequest, type FormRequest, type FormField, listFormFields } from './request.js';
import type { Components } from './shapes.js';

export interface FieldOverride {
  label?: string;
  hint?: ReactNode;
  placeholder?: string;
  /** Whether it is labelled as optional, where the schema cannot tell. */
  required?: boolean;
  /** What the page itself finds wrong with it. */
  error?: string;
  /** True: shown at once. False: under "More options". */
  main?: boolean;
  /** The only kind that has this field. For any other it is neither drawn nor sent. */
  onlyFor?: string;
  /** In place of an enum's values, or of free text. */
  choices?: readonly Choice[];
  /** Your own control, for a field whose draft is text. A list's is its items with commas between. */
  render?: (field: { text: string; onChange: (text: string) => void; control: ControlProps }) => ReactNode;
}

export interface SchemaFormOptions {
  /** A component of /openapi.json. Name the one for creation also when editing: it knows what is required. */
  schema: string;
  /** What is being edited, as the API gave it. The body then has only what changed. */
  stored?: object;
  /** What a new one starts with. */
  initial?: object;
  /** By path: `name`, `config.url`. */
  fields?: Record<string, FieldOverride>;
  /** These paths come first, and are shown at once. `config` stands for the kind's main fields. */
  order?: readonly string[];
  /** These are not drawn. What `initial` or `set` gives them is still sent. */
  omit?: readonly string[];
  /** By path: what an emptied field goes back to, where that depends on other fields. */
  defaults?: (draft: (path: string) => Draft) => object | undefined;
  /** What saving this edit would destroy. The form asks first. */
  confirmBeforeSave?: (body: Record<string, unknown>) => Confirmation | undefined;
}

export interface SchemaFormState {
  options: SchemaFormOptions;
  components: UseQueryResult<Components>;
  formFields: FormField[];
  kind: string;
  /** What `body` found wrong. */
  errors: FieldErrors;
  /** How often `body` was asked for. */
  submitCount: number;
  /** It differs from what it started with. */
  isDirty: boolean;
  /** The paths that were changed elsewhere while it was being edited. Known once a save has been refused for that. */
  conflicts: string[];
  /** After such a refusal: keeps the edits, and takes all else from the newer version. */
  rebase: () => void;
  draft: (path: string) => Draft;
  setDraft: (path: string, draft: Draft) => void;
  /** As it would be sent: a number or JSON is a `RawJson`. Undefined while it is empty or mistyped. */
  value: (path: string) => unknown;
  set: (path: string, value: unknown) => void;
  /** The request's body. If a field is wrong, it is marked and there is none. */
  body: <Body = never>() => Body | undefined;
  /** The body as it stands, without marking anything. */
  buildRequest: () => FormRequest;
  reset: () => void;
}

const read = call as (method: 'get', path: string) => Promise<{ components: { schemas: Components } }>;

/** The schemas of the running gateway, so that a kind that it gains has a form at once. */
export function useApiSchemas(): UseQueryResult<Components> {
  return useQuery({
    queryKey: ['/openapi.json'],
    queryFn: async () => (await read('get', '/openapi.json')).components.schemas,
    staleTime: 'static',
    gcTime: Infinity,
  });
}

export function useSchemaForm(options: SchemaFormOptions): SchemaFormState {
  const { schema, stored: latest, initial, fields } = options;
  const components = useApiSchemas();
  const { data } = components;
  const [edits, setEdits] = useState<Drafts>({});
  const [errors, setErrors] = useState<FieldErrors>({});
  const [submitCount, setSubmitCount] = useState(0);
  // The form follows the server until the first edit. From then on it is an edit of that version.
  const [base, setBase] = useState<{ stored?: object; isRefused?: boolean }>();
  const [conflicts, setConflicts] = useState<string[]>([]);
  const stored = base?.stored ?? latest;
  const start = stored ?? initial;
  const kind = (edits.kind as string | undefined) ?? (start as { kind?: string } | undefined)?.kind ?? '';
  const offered = useMemo(
    () => (data ? listFormFields(data, schema, start ?? {}, kind) : []),
    [data, schema, start, kind],
  );
  const formFields = offered.filter(({ path }) => (fields?.[path]?.onlyFor ?? kind) === kind);
  const fieldAt = (path: string): FormField | undefined => formFields.find((field) => field.path === path);
  const draft = (path: string): Draft => edits[path] ?? fieldAt(path)?.start ?? '';
  const setDraft = (path: string, next: Draft): void => {
    setBase((before) => before ?? { stored });
    const outdated = path === 'kind' ? 'config' : path;
    setEdits((all) => ({ ...omitPath(all, outdated), [path]: next }));
    setErrors((all) => omitPath(omitPath(all, outdated), path));
  };
  const edited = formFields.filter(({ path, start: was }) => !isSame(edits[path] ?? was, was));
  if (base?.isRefused && data && latest && readVersion(latest) !== readVersion(stored)) {
    const changedElsewhere = listFormFields(data, schema, latest, kind).filter(({ path }) => fieldAt(path));
    setConflicts(
      changedElsewhere.filter((field) => !isSame(field.start, fieldAt(field.path)?.start)).map(({ path }) => path),
    );
    setEdits(Object.fromEntries(edited.map(({ path }) => [path, draft(path)])));
    setBase({ stored: latest });
  }
  const canUnset = Boolean(data?.[schema.replace(/^Create/, 'Update')]?.properties?.unset);
  const defaults = (options.defaults?.(draft) ?? {}) as Record<string, unknown>;
  const withDefault = (field: FormField): FormField => ({
    ...field,
    defaultValue: defaults[field.path] ?? field.defaultValue,
  });
  const buildRequest = (): FormRequest =>
    stored ? buildUpdateRequest(formFields.map(withDefault), edits, canUnset) : buildCreateRequest(formFields, edits);
  return {
    options,
    components,
    formFields,
    kind,
    errors,
    submitCount,
    isDirty: edited.length > 0,
    conflicts,
    rebase: () => setBase({ stored, isRefused: true }),
    draft,
    setDraft,
    buildRequest,
    value(path) {
      const field = fieldAt(path);
      return field && parseDraft(field, draft(path), path, {});
    },
    set(path, value) {
      const field = fieldAt(path);
      if (field) setDraft(path, toDraft(field.shape, { value }, 'value'));
    },
    body() {
      const request = buildRequest();
      setErrors(request.errors);
      setSubmitCount(submitCount + 1);
      if (!data || Object.keys(request.errors).length > 0) return undefined;
      return (stored ? basedOn(stored, request.body) : request.body) as never;
    },
    reset() {
      setEdits({});
      setBase(undefined);
      setConflicts([]);
      setErrors({});
    },
  };
}

function isSame(one: Draft, other: Draft | undefined): boolean {
  // A list from which the last row was removed is as empty as one that never had any.
  return (one.length === 0 && other?.length === 0) || JSON.stringify(one) === JSON.stringify(other);
}

function readVersion(stored: object | undefined): unknown {
  return (stored as { updatedAt?: string } | undefined)?.updatedAt;
}

function omitPath<Value>(all: Record<string, Value>, parent: string): Record<string, Value> {
  return Object.fromEntries(Object.entries(all).filter(([path]) => !isWithin(path, parent)));
}
