import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import { hasStatus } from '../api/client.js';
import { faultsOf, isWithin, Loaded, useRefusal } from '../ui/index.js';
import type { Faults } from './drafts.js';
import { MemberField } from './member-field.js';
import type { Slot } from './request.js';
import type { SchemaFormState } from './use-schema-form.js';
import './schema-form.css';

interface SchemaFieldsProps {
  form: SchemaFormState;
  /** Draws just these paths, in this order and with nothing folded away: for a form in several cards. */
  only?: readonly string[];
}

/** Goes inside a `Form`, whose refusal it shows under the fields that it names. */
export function SchemaFields({ form, only }: SchemaFieldsProps): ReactNode {
  const { fields = {}, omit = [], order = [], stored } = form.options;
  const refusal = useRefusal();
  const root = useRef<HTMLDivElement>(null);
  const rebase = useEffectEvent(form.rebase);
  useEffect(() => {
    if (hasStatus(refusal, 412)) rebase();
  }, [refusal]);
  useEffect(() => {
    for (const error of root.current?.querySelectorAll('.field-error, .field-newer') ?? [])
      error.closest('details')?.setAttribute('open', '');
    root.current?.closest('form')?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus();
  }, [refusal, form.tries, form.overtaken]);

  const refused = faultsOf(refusal);
  const labels = new Map(form.slots.map(({ path, label }) => [path, fields[path]?.label ?? label]));
  const faults: Faults = { ...Object.fromEntries(refused.map(({ path, message }) => [path, message])), ...form.faults };
  const isFixed = ({ path }: Slot): boolean => stored !== undefined && path === 'kind';
  const slots = form.slots.filter((slot) => !isFixed(slot) && !omit.some((path) => isWithin(slot.path, path)));
  const configIsFree = !slots.some(({ inConfig, required }) => inConfig && required);
  const isMain = ({ path, required, inConfig, start }: Slot): boolean =>
    fields[path]?.main ?? (required || order.includes(path) || (inConfig && (configIsFree || start.length !== 0)));
  const draw = (slot: Slot): ReactNode => (
    <MemberField
      key={slot.inConfig ? `${form.kind}.${slot.path}` : slot.path}
      member={slot}
      path={slot.path}
      draft={form.draft(slot.path)}
      start={slot.start}
      faults={faults}
      labels={labels}
      newer={form.overtaken.includes(slot.path) ? slot.start : undefined}
      override={fields[slot.path]}
      onChange={(draft) => form.setDraft(slot.path, draft)}
    />
  );
  const main = only ? picked(slots, only) : [...new Set([...picked(slots, order), ...slots])].filter(isMain);
  const more = only ? [] : slots.filter((slot) => !isMain(slot));
  return (
    <Loaded query={form.components}>
      {() => (
        <div ref={root} className="stack">
          {main.map(draw)}
          {more.length > 0 && (
            <details className="more-options">
              <summary>More options</summary>
              <div className="stack">{more.map(draw)}</div>
            </details>
          )}
        </div>
      )}
    </Loaded>
  );
}

function picked(slots: Slot[], paths: readonly string[]): Slot[] {
  return [...new Set(paths.flatMap((path) => slots.filter((slot) => isWithin(slot.path, path))))];
}
