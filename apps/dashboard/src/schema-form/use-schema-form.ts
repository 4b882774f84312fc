import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { type ReactNode, useMemo, useState } from 'react';
import { basedOn, call } from '../api/client.js';
import { type Choice, type ControlProps, type Harm, isWithin } from '../ui/index.js';
import { type Draft, draftOf, type Drafts, type Faults, valueOf } from './drafts.js';
import { change, creation, type Request, type Slot, slotsOf } from './request.js';
import type { Components } from './shapes.js';

export interface Override {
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
  fields?: Record<string, Override>;
  /** These paths come first, and are shown at once. `config` stands for the kind's main fields. */
  order?: readonly string[];
  /** These are not drawn. What `initial` or `set` gives them is still sent. */
  omit?: readonly string[];
  /** By path: what an emptied field goes back to, where that depends on other fields. */
  defaults?: (draft: (path: string) => Draft) => object | undefined;
  /** What saving this edit would destroy. The form asks first. */
  harm?: (body: Record<string, unknown>) => Harm | undefined;
}

export interface SchemaFormState {
  options: SchemaFormOptions;
  components: UseQueryResult<Components>;
  slots: Slot[];
  kind: string;
  /** What `body` found wrong. */
  faults: Faults;
  /** How often `body` was asked for. */
  tries: number;
  /** It differs from what it started with. */
  isDirty: boolean;
  /** The paths that were changed elsewhere while it was being edited. Known once a save has been refused for that. */
  overtaken: string[];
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
  peek: () => Request;
  reset: () => void;
}

const read = call as (method: 'get', path: string) => Promise<{ components: { schemas: Components } }>;

/** The schemas of the running gateway, so that a kind that it gains has a form at once. */
export function useComponents(): UseQueryResult<Components> {
  return useQuery({
    queryKey: ['/openapi.json'],
    queryFn: async () => (await read('get', '/openapi.json')).components.schemas,
    staleTime: 'static',
    gcTime: Infinity,
  });
}

export function useSchemaForm(options: SchemaFormOptions): SchemaFormState {
  const { schema, stored: latest, initial, fields } = options;
  const components = useComponents();
  const { data } = components;
  const [edits, setEdits] = useState<Drafts>({});
  const [faults, setFaults] = useState<Faults>({});
  const [tries, setTries] = useState(0);
  // The form follows the server until the first edit. From then on it is an edit of that version.
  const [base, setBase] = useState<{ stored?: object; isRefused?: boolean }>();
  const [overtaken, setOvertaken] = useState<string[]>([]);
  const stored = base?.stored ?? latest;
  const start = stored ?? initial;
  const kind = (edits.kind as string | undefined) ?? (start as { kind?: string } | undefined)?.kind ?? '';
  const offered = useMemo(() => (data ? slotsOf(data, schema, start ?? {}, kind) : []), [data, schema, start, kind]);
  const slots = offered.filter(({ path }) => (fields?.[path]?.onlyFor ?? kind) === kind);
  const slotAt = (path: string): Slot | undefined => slots.find((slot) => slot.path === path);
  const draft = (path: string): Draft => edits[path] ?? slotAt(path)?.start ?? '';
  const setDraft = (path: string, next: Draft): void => {
    setBase((before) => before ?? { stored });
    const outdated = path === 'kind' ? 'config' : path;
    setEdits((all) => ({ ...without(all, outdated), [path]: next }));
    setFaults((all) => without(without(all, outdated), path));
  };
  const edited = slots.filter(({ path, start: was }) => !isSame(edits[path] ?? was, was));
  if (base?.isRefused && data && latest && versionOf(latest) !== versionOf(stored)) {
    const newer = slotsOf(data, schema, latest, kind).filter(({ path }) => slotAt(path));
    setOvertaken(newer.filter((slot) => !isSame(slot.start, slotAt(slot.path)?.start)).map(({ path }) => path));
    setEdits(Object.fromEntries(edited.map(({ path }) => [path, draft(path)])));
    setBase({ stored: latest });
  }
  const canUnset = Boolean(data?.[schema.replace(/^Create/, 'Update')]?.properties?.unset);
  const defaults = (options.defaults?.(draft) ?? {}) as Record<string, unknown>;
  const withDefault = (slot: Slot): Slot => ({ ...slot, usual: defaults[slot.path] ?? slot.usual });
  const peek = (): Request => (stored ? change(slots.map(withDefault), edits, canUnset) : creation(slots, edits));
  return {
    options,
    components,
    slots,
    kind,
    faults,
    tries,
    isDirty: edited.length > 0,
    overtaken,
    rebase: () => setBase({ stored, isRefused: true }),
    draft,
    setDraft,
    peek,
    value(path) {
      const slot = slotAt(path);
      return slot && valueOf(slot, draft(path), path, {});
    },
    set(path, value) {
      const slot = slotAt(path);
      if (slot) setDraft(path, draftOf(slot.shape, { value }, 'value'));
    },
    body() {
      const request = peek();
      setFaults(request.faults);
      setTries(tries + 1);
      if (!data || Object.keys(request.faults).length > 0) return undefined;
      return (stored ? basedOn(stored, request.body) : request.body) as never;
    },
    reset() {
      setEdits({});
      setBase(undefined);
      setOvertaken([]);
      setFaults({});
    },
  };
}

function isSame(one: Draft, other: Draft | undefined): boolean {
  // A list from which the last row was removed is as empty as one that never had any.
  return (one.length === 0 && other?.length === 0) || JSON.stringify(one) === JSON.stringify(other);
}

function versionOf(stored: object | undefined): unknown {
  return (stored as { updatedAt?: string } | undefined)?.updatedAt;
}

function without<Value>(all: Record<string, Value>, parent: string): Record<string, Value> {
  return Object.fromEntries(Object.entries(all).filter(([path]) => !isWithin(path, parent)));
}
